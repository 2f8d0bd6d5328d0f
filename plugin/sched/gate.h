/* gate.h - hold Slurm's own schedulers to the plan. */
#pragma once

#include "plugin/hooks.h"

/* The test_job hook; data is the state_t. */
int gate_test_job(const job_test_t *test, void *data);
