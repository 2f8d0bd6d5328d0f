/* swf.c - the Standard Workload Format of the Parallel Workloads Archive. */
#include <math.h>
#include <string.h>

#include "driver/decimal.h"
#include "driver/workload/reader.h"

enum {
	JOB = 0,
	SUBMIT = 1,
	WAIT = 2,
	RUN = 3,
	ALLOCATED = 4,
	REQUESTED = 7,
	LIMIT = 8,
	STATUS = 10,
	USER = 11,
	EXECUTABLE = 13,
	FIELDS = 18,
};

enum {
	FAILED = 0,
	COMPLETED = 1,
	CANCELLED = 5
};

typedef struct {
	span_t text[FIELDS];
	double value[FIELDS];
} record_t;

typedef struct {
	workload_t *workload;
	uint32_t max_procs, max_nodes;
	size_t completed, unlimited;
} reader_t;

static bool is_blank(char c)
{
	return c == ' ' || c == '\t';
}

static bool is_remark(span_t line)
{
	size_t indent = strspn(line.text, " \t");

	return indent >= line.length || strchr(";#", line.text[indent]);
}

/* Returns how many numbers the line begins with, up to FIELDS. */
static size_t parse_record(record_t *record, span_t line)
{
	const char *at = line.text, *end = at + line.length;

	for (size_t f = 0; f < FIELDS; f++) {
		const char *start;

		while (at < end && is_blank(*at))
			at++;
		for (start = at; at < end && !is_blank(*at);)
			at++;
		record->text[f] = (span_t){ start, at - start };
		if (!decimal_parse(&record->value[f], start, at - start, '.'))
			return f;
	}
	return FIELDS;
}

bool swf_recognise(input_t *input)
{
	size_t tried = 0;
	record_t record;
	span_t line;

	while (tried < OPENING_LINES && input_line(input, &line)) {
		if (is_remark(line))
			continue;
		if (parse_record(&record, line) > STATUS)
			return true;
		tried++;
	}
	return false;
}

static void read_size(uint32_t *size, span_t line, const char *label)
{
	const char *at = line.text + strspn(line.text, "; \t");
	gint64 value;

	if (g_ascii_strncasecmp(at, label, strlen(label)))
		return;
	at += strlen(label);
	at += strspn(at, ": \t");
	value = g_ascii_isdigit(*at) ? g_ascii_strtoll(at, NULL, 10) : 0;
	*size = (uint32_t) MIN(value, MOST_COUNT);
}

static double processors(const double *value)
{
	return value[REQUESTED] >= 1 ? value[REQUESTED] : value[ALLOCATED];
}

static const char *why_unusable(const double *value)
{
	if (value[STATUS] > COMPLETED && value[STATUS] < CANCELLED)
		return "part of a checkpointed job";
	if (value[SUBMIT] < 0)
		return "no submit time";
	if (value[RUN] <= 0)
		return "no run time";
	if (processors(value) < 1)
		return "no processors";
	if (processors(value) > MOST_COUNT || value[SUBMIT] > MOST_SECONDS ||
	    value[WAIT] > MOST_SECONDS || value[RUN] > MOST_SECONDS)
		return "absurd values";
	return NULL;
}

static motley_outcome_t outcome_of(const double *value, double limit)
{
	if (value[RUN] >= limit)
		return MOTLEY_RUN_TIMEOUT;
	if (value[STATUS] == FAILED)
		return MOTLEY_RUN_CRASHED;
	return value[STATUS] == CANCELLED ? MOTLEY_RUN_CANCELLED
					  : MOTLEY_RUN_COMPLETED;
}

static char *keep_name(workload_t *workload, const record_t *record,
		       size_t field, const char *unknown)
{
	char name[32] = "";

	memcpy(name, record->text[field].text,
	       MIN(record->text[field].length, sizeof(name) - 1));
	return g_string_chunk_insert_const(
		workload->strings, record->value[field] < 0 ? unknown : name);
}

static void add_job(reader_t *reader, const record_t *record, size_t line)
{
	workload_t *workload = reader->workload;
	const double *value = record->value;
	double limit = value[LIMIT] > 0 && value[LIMIT] <= MOST_SECONDS
			       ? value[LIMIT]
			       : INFINITY;
	uint32_t cpus = (uint32_t) processors(value);
	workload_job_t job = {
		.id = g_string_chunk_insert_len(
			workload->strings, record->text[JOB].text,
			(gssize) record->text[JOB].length),
		.number = workload->jobs->len + 1,
		.line = line,
		/* As a job name, the executable would lose its digits. */
		.job_class = { .user = keep_name(workload, record, USER,
						 "unknown"),
			       .program = keep_name(workload, record,
						    EXECUTABLE, "unnamed"),
			       .nodes = 1,
			       .cpus = cpus,
			       .time_limit = limit,
			       .submit = value[SUBMIT] },
		.eligible = value[SUBMIT],
		.request = { .min_nodes = 1,
			     .max_nodes = UINT32_MAX,
			     .cpus = (int32_t) cpus,
			     .cpus_per_task = 1,
			     .per_node.cpus = 1 },
		.start = value[WAIT] < 0 ? NAN : value[SUBMIT] + value[WAIT],
		.seconds = MIN(value[RUN], limit),
		.outcome = outcome_of(value, limit),
	};

	g_array_append_val(workload->jobs, job);
	reader->completed += job.outcome == MOTLEY_RUN_COMPLETED;
	reader->unlimited += limit == INFINITY;
}

static const char *why_unlimited(const workload_job_t *job)
{
	return isinf(job->job_class.time_limit) ? "no requested time" : NULL;
}

/* What a field means depends on whether the site filled it in as a rule. */
static void judge_as_a_whole(const reader_t *reader)
{
	GArray *jobs = reader->workload->jobs;
	bool has_statuses = 10 * reader->completed >= jobs->len;

	for (guint j = 0; !has_statuses && j < jobs->len; j++) {
		workload_job_t *job = &g_array_index(jobs, workload_job_t, j);

		if (job->outcome == MOTLEY_RUN_CRASHED)
			job->outcome = MOTLEY_RUN_COMPLETED;
	}
	if (reader->unlimited && 100 * reader->unlimited < jobs->len)
		workload_weed(reader->workload, why_unlimited);
}

bool swf_read(workload_t *workload, input_t *input)
{
	reader_t reader = { .workload = workload };
	bool begun = false;
	record_t record;
	span_t line;

	input_stop_keeping(input);
	while (input_line(input, &line)) {
		const char *cause;
		size_t numbers;

		if (is_remark(line)) {
			read_size(&reader.max_procs, line, "MaxProcs");
			read_size(&reader.max_nodes, line, "MaxNodes");
			continue;
		}
		numbers = parse_record(&record, line);
		if (!numbers && !begun)
			continue; /* a title */
		if (numbers < FIELDS)
			return input_fail(
				input,
				"field %zu is %s; an SWF record has %d numbers",
				numbers + 1,
				record.text[numbers].length ? "not a number"
							    : "missing",
				FIELDS);
		begun = true;
		cause = why_unusable(record.value);
		if (cause)
			workload_skip(workload, cause,
				      input_line_number(input));
		else
			add_job(&reader, &record, input_line_number(input));
	}
	judge_as_a_whole(&reader);
	workload->processors = reader.max_procs ?: reader.max_nodes;
	return !input_failed(input);
}
