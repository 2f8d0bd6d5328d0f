/* accounts.h - turn Slurm's records of jobs, in any format, into a workload. */
#pragma once

#include "driver/workload/reader.h"
#include "driver/workload/spelling.h"

/* As sacct names and spells them, unless a comment says otherwise. */
typedef enum {
	FIELD_JOB_ID,
	FIELD_JOB_ID_RAW,
	FIELD_JOB_NAME,
	FIELD_USER,
	FIELD_STATE,
	FIELD_RESTARTS,
	FIELD_SUBMIT,
	FIELD_ELIGIBLE,
	FIELD_START,
	FIELD_END,
	FIELD_ELAPSED,
	FIELD_ELAPSED_RAW,
	FIELD_SUSPENDED,
	FIELD_TIMELIMIT,     /* a plain number is minutes */
	FIELD_LIMIT_SECONDS, /* in published tables */
	FIELD_PARTITION,
	FIELD_CONSTRAINTS,
	FIELD_NODE_LIST,
	FIELD_REQ_NODES,
	FIELD_ALLOC_NODES,
	FIELD_REQ_CPUS,
	FIELD_ALLOC_CPUS,
	FIELD_REQ_GPUS, /* in published tables */
	FIELD_REQ_MEM,
	FIELD_REQ_GRES,
	FIELD_REQ_TRES,
	FIELD_ALLOC_TRES,
	FIELD_COMMENT,
	FIELD_SUBMIT_LINE,
	FIELD_COUNT,
} field_t;

typedef struct {
	const char *fields[FIELD_COUNT]; /* NULL for those the file lacks */
	size_t line;
} account_t;

/* Begin with workload and input, and zeroes. */
typedef struct {
	workload_t *workload;
	input_t *input;
	calendar_t calendar;
	bool has_steps;
} accounts_t;

/* Add the job, or count it as skipped. A date in doubt fails the input. */
void accounts_add(accounts_t *accounts, const account_t *account);

/* Weed out repeated records. False if the input has failed. */
bool accounts_finish(accounts_t *accounts);

/* "" for a field that the file lacks. */
static inline const char *account_text(const account_t *account, field_t field)
{
	return account->fields[field] ?: "";
}

/* Fill in the request, and the sizes in meta. Returns why not, or NULL. */
const char *account_size(motley_request_t *request, motley_job_meta_t *meta,
			 const account_t *account);
