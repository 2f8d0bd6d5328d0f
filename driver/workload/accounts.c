#include "driver/workload/accounts.h"

#include <math.h>
#include <string.h>

#include "core/compare.h"
#include "driver/decimal.h"

#define YEAR_SECONDS (365 * 86400.0)
#define MOST_RUN_SECONDS (10 * YEAR_SECONDS)
#define NEVER_STARTED "never started"
#define STILL_RUNNING "still running"

static const struct {
	const char *name;
	motley_outcome_t outcome;
	const char *unusable;
} states[] = {
	{ "COMPLETED", MOTLEY_RUN_COMPLETED, NULL },
	{ "CANCELLED", MOTLEY_RUN_CANCELLED, NULL },
	{ "FAILED", MOTLEY_RUN_CRASHED, NULL },
	{ "TIMEOUT", MOTLEY_RUN_TIMEOUT, NULL },
	{ "OUT_OF_ME", MOTLEY_RUN_CRASHED, NULL },
	{ "NODE_FAIL", MOTLEY_RUN_NODE_FAILED, NULL },
	{ "BOOT_FAIL", MOTLEY_RUN_NODE_FAILED, NULL },
	{ "PREEMPTED", MOTLEY_RUN_CANCELLED, NULL },
	{ "REQUEUE", MOTLEY_RUN_CANCELLED, NULL },
	{ "RESIZING", MOTLEY_RUN_CANCELLED, NULL },
	{ "DEADLINE", MOTLEY_RUN_CANCELLED, NULL },
	{ "SPECIAL_E", MOTLEY_RUN_CANCELLED, NULL },
	{ "PENDING", .unusable = NEVER_STARTED },
	{ "REVOKED", .unusable = NEVER_STARTED },
	{ "RUNNING", .unusable = STILL_RUNNING },
	{ "SUSPENDED", .unusable = STILL_RUNNING },
	{ "COMPLETING", .unusable = STILL_RUNNING },
};

/* Like the next few, this returns why the record is unusable, or NULL. */
static const char *read_state(workload_job_t *job, const account_t *account)
{
	const char *state = account_text(account, FIELD_STATE);

	for (size_t i = 0; i < G_N_ELEMENTS(states); i++) {
		if (g_ascii_strncasecmp(state, states[i].name,
					strlen(states[i].name)))
			continue;
		job->outcome = states[i].outcome;
		return states[i].unusable;
	}
	return "unknown state";
}

static const char *read_id(workload_job_t *job, motley_job_meta_t *meta,
			   const account_t *account, uint32_t position)
{
	const char *raw_text = account_text(account, FIELD_JOB_ID_RAW);
	guint64 raw = g_ascii_strtoull(raw_text, NULL, 10);
	guint64 first;
	char *rest;

	job->id = account->fields[FIELD_JOB_ID] ?: raw_text;
	first = g_ascii_strtoull(job->id, &rest, 10);
	if (rest == job->id || !strchr("_+", *rest) ||
	    raw_text[strspn(raw_text, "0123456789")] ||
	    MAX(first, raw) > UINT32_MAX)
		return "unreadable job id";
	meta->array_id = *rest == '_' ? (uint32_t) first : 0;
	job->heterogeneous = *rest == '+';
	/* In published tables, the tasks of an array share one id. */
	if (account->fields[FIELD_LIMIT_SECONDS])
		job->number = WORKLOAD_MADE_UP_NUMBER | position;
	else if (raw || !*rest)
		job->number = (uint32_t) (raw ?: first);
	else
		job->number = WORKLOAD_MADE_UP_NUMBER | g_str_hash(job->id);
	return NULL;
}

/* NAN if the field is not set. */
static double read_date(accounts_t *accounts, const account_t *account,
			field_t field)
{
	const char *text = account_text(account, field);
	g_autofree char *shown = NULL;
	date_result_t result;
	double date;

	if (is_unset(text) || !strcmp(text, "0"))
		return NAN;
	result = date_parse(&date, &accounts->calendar, text);
	if (result == DATE_READ)
		return date;
	shown = motley_printable(text);
	input_fail_at(
		accounts->input, account->line,
		"'%.40s' %s; write dates as 2024-01-31T23:59:00, as sacct does with SLURM_TIME_FORMAT=standard",
		shown,
		result == DATE_AMBIGUOUS
			? "may have the day or the month first"
			: "is not a date with a four-digit year and a time");
	return NAN;
}

static bool read_plain_number(double *out, const char *text)
{
	return decimal_parse(out, text, strlen(text), '.') && *out >= 0;
}

static const char *read_seconds(workload_job_t *job, accounts_t *accounts,
				const account_t *account)
{
	const char *elapsed = account_text(account, FIELD_ELAPSED);
	double suspended;

	if (read_plain_number(&job->seconds,
			      account_text(account, FIELD_ELAPSED_RAW)) ||
	    duration_parse(&job->seconds, elapsed))
		return NULL;
	if (!duration_parse(&suspended, account_text(account, FIELD_SUSPENDED)))
		suspended = 0;
	job->seconds = read_date(accounts, account, FIELD_END) - job->start -
		       suspended;
	if (isnan(job->seconds))
		return is_unset(elapsed) ? "no run time"
					 : "unreadable run time";
	return job->seconds < 0 ? "ends before it starts" : NULL;
}

static const char *read_times(workload_job_t *job, motley_job_meta_t *meta,
			      accounts_t *accounts, const account_t *account)
{
	const char *cause;

	job->nodes = account_text(account, FIELD_NODE_LIST);
	if (*job->nodes && is_unset(job->nodes))
		return NEVER_STARTED;
	meta->submit = read_date(accounts, account, FIELD_SUBMIT);
	job->start = read_date(accounts, account, FIELD_START);
	if (isnan(job->start) && account->fields[FIELD_START])
		return NEVER_STARTED;
	if (isnan(meta->submit))
		return "no submit time";
	job->eligible = fmax(
		meta->submit,
		MIN(job->start, read_date(accounts, account, FIELD_ELIGIBLE)));
	cause = read_seconds(job, accounts, account);
	if (cause)
		return cause;
	if (job->seconds == 0 && job->outcome == MOTLEY_RUN_CANCELLED &&
	    !*job->nodes)
		return NEVER_STARTED;
	return job->seconds > MOST_RUN_SECONDS ? "absurd values" : NULL;
}

static const char *read_limit(workload_job_t *job, motley_job_meta_t *meta,
			      const account_t *account)
{
	const char *text =
		account->fields[FIELD_TIMELIMIT]
			?: account_text(account, FIELD_LIMIT_SECONDS);
	double seconds = 0;

	job->has_partition_limit = !g_ascii_strncasecmp(text, "Partition", 9);
	if (read_plain_number(&seconds, text))
		seconds *= account->fields[FIELD_TIMELIMIT] ? 60 : 1;
	else if (job->has_partition_limit || is_unset(text) ||
		 !g_ascii_strcasecmp(text, "UNLIMITED"))
		seconds = 0;
	else if (!duration_parse(&seconds, text))
		return "unreadable time limit";
	/* Backfill writes a year for "no limit". */
	meta->time_limit =
		seconds > 0 && seconds < YEAR_SECONDS ? seconds : INFINITY;
	return NULL;
}

/* Like the plugin: a restarted job may have gone on from a checkpoint. */
static void mark_restarted(workload_job_t *job)
{
	if (job->outcome == MOTLEY_RUN_COMPLETED)
		job->outcome = MOTLEY_RUN_CANCELLED;
}

static bool is_step(const account_t *account)
{
	return strchr(account_text(account, FIELD_JOB_ID), '.') ||
	       strchr(account_text(account, FIELD_JOB_ID_RAW), '.');
}

void accounts_add(accounts_t *accounts, const account_t *account)
{
	workload_t *workload = accounts->workload;
	workload_job_t job = { .line = account->line };
	motley_job_meta_t meta = {
		.user = account_text(account, FIELD_USER),
		.name = account->fields[FIELD_JOB_NAME],
		.comment = account->fields[FIELD_COMMENT],
		.submit_line = account->fields[FIELD_SUBMIT_LINE],
	};
	const char *cause;

	if (is_step(account)) {
		accounts->has_steps = true;
		return;
	}
	cause = read_state(&job, account)
		?: read_id(&job, &meta, account, workload->jobs->len)
		?: read_times(&job, &meta, accounts, account)
		?: read_limit(&job, &meta, account)
		?: account_size(&job.request, &meta, account);
	if (cause) {
		workload_skip(workload, cause, account->line);
		return;
	}
	if (g_ascii_strtoull(account_text(account, FIELD_RESTARTS), NULL, 10))
		mark_restarted(&job);
	job.id = g_string_chunk_insert(workload->strings, job.id);
	job.job_class = workload_classify(workload, &meta);
	job.nodes = workload_keep(workload, job.nodes);
	job.partition =
		workload_keep(workload, account->fields[FIELD_PARTITION]);
	job.constraint =
		workload_keep(workload, account->fields[FIELD_CONSTRAINTS]);
	g_array_append_val(workload->jobs, job);
}

static double began(const workload_job_t *job)
{
	return isnan(job->start) ? job->job_class.submit : job->start;
}

static int by_job_then_start(const void *a, const void *b)
{
	const workload_job_t *x = *(workload_job_t *const *) a;
	const workload_job_t *y = *(workload_job_t *const *) b;

	MOTLEY_ORDER_BY(x->number, y->number);
	MOTLEY_ORDER_BY(began(x), began(y));
	return 0;
}

/* Dumps of adjoining periods both hold the jobs that span the boundary. */
static void compare_runs(workload_job_t *job, const workload_job_t *before)
{
	/* Kept strings are equal only if they are the same string. */
	if (job->number != before->number ||
	    job->job_class.user != before->job_class.user ||
	    job->job_class.program != before->job_class.program)
		return;
	if (began(job) == began(before) && job->seconds == before->seconds &&
	    !strcmp(job->id, before->id))
		job->id = NULL;
	else if (before->outcome != MOTLEY_RUN_COMPLETED)
		mark_restarted(job);
}

static const char *why_repeated(const workload_job_t *job)
{
	return job->id ? NULL : "repeated record";
}

bool accounts_finish(accounts_t *accounts)
{
	GArray *jobs = accounts->workload->jobs;
	g_autoptr(GPtrArray) order = g_ptr_array_sized_new(jobs->len);
	const workload_job_t *before = NULL;

	calendar_clear(&accounts->calendar);
	for (guint j = 0; j < jobs->len; j++)
		g_ptr_array_add(order, &g_array_index(jobs, workload_job_t, j));
	g_ptr_array_sort(order, by_job_then_start);
	for (guint j = 0; j < order->len; j++) {
		workload_job_t *job = order->pdata[j];

		if (before)
			compare_runs(job, before);
		if (job->id)
			before = job;
	}
	workload_weed(accounts->workload, why_repeated);
	if (accounts->has_steps && !jobs->len &&
	    !accounts->workload->skipped->len)
		input_fail_at(
			accounts->input, 0,
			"every job id has a '.', which marks a step and not a job");
	return !input_failed(accounts->input);
}
