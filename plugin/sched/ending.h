/* ending.h - turn a job that ends into a run to learn from. */
#pragma once

#include "plugin/compat/compat.h"

/* The job_ended hook; data is the state_t. */
void ending_report(job_record_t *job, void *data);
