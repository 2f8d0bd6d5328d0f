/* job_record.h - read Slurm's record of a job, under the job read lock. */
#pragma once

#include "plugin/compat/compat.h"

#include "core/estimate/job_class.h"
#include "core/model/request.h"

/* Whether the planner understands all that this waiting job asks for. */
bool job_is_plannable(const job_record_t *job);

/* Whether only a lack of room keeps it waiting, as far as Slurm last saw. */
bool job_is_ready(job_record_t *job, time_t now);

/* Seconds, or INFINITY; the partition's if the job sets none. */
double job_limit_seconds(const job_record_t *job);

motley_request_t job_request(const job_record_t *job);

/* How many tasks of this record may start: 1, unless it is an array. */
uint32_t job_waiting_tasks(const job_record_t *job);

/* Release the result with motley_job_class_clear(). */
motley_job_class_t job_classify(const job_record_t *job);

/* Changes when job_classify() might. */
uint64_t job_class_digest(const job_record_t *job);
