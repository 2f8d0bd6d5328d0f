/* shadow.h - Mode=shadow: Slurm places the job, and motley takes a note. */
#pragma once

#include "plugin/hooks.h"
#include "plugin/sched/state.h"

/* For a test that would start the job. entry may be NULL. */
int shadow_test_job(const job_test_t *test, state_t *state, entry_t *entry);
