/*
 * sacct_json.c - the output of sacct --json.
 *
 * A year's jobs would not fit in memory as one json-c document, so each member
 * of "jobs" is parsed alone.
 */
#include <json-c/json.h>
#include <string.h>

#include "driver/workload/accounts.h"

typedef struct {
	accounts_t accounts;
	json_tokener *tokener;
	size_t depth;
	bool under_jobs; /* the last key of the outermost object was "jobs" */
	size_t job_line; /* 0 between jobs */
} reader_t;

static const struct {
	field_t field;
	const char *key, *inner;
} places[] = {
	{ FIELD_JOB_ID_RAW, "job_id", NULL },
	{ FIELD_JOB_NAME, "name", NULL },
	{ FIELD_USER, "user", NULL },
	{ FIELD_STATE, "state", "current" },
	{ FIELD_RESTARTS, "restart_cnt", NULL },
	{ FIELD_SUBMIT, "time", "submission" },
	{ FIELD_ELIGIBLE, "time", "eligible" },
	{ FIELD_START, "time", "start" },
	{ FIELD_END, "time", "end" },
	{ FIELD_ELAPSED_RAW, "time", "elapsed" },
	{ FIELD_TIMELIMIT, "time", "limit" },
	{ FIELD_PARTITION, "partition", NULL },
	{ FIELD_CONSTRAINTS, "constraints", NULL },
	{ FIELD_NODE_LIST, "nodes", NULL },
	{ FIELD_ALLOC_NODES, "allocation_nodes", NULL },
	{ FIELD_REQ_CPUS, "required", "CPUs" },
	{ FIELD_COMMENT, "comment", "job" },
	{ FIELD_SUBMIT_LINE, "submit_line", NULL },
};

bool sacct_json_recognise(input_t *input)
{
	span_t line;

	while (input_line_number(input) < OPENING_LINES &&
	       input_line(input, &line))
		if (strspn(line.text, " \t") < line.length)
			return line.text[strspn(line.text, " \t")] == '{';
	return false;
}

static json_object *member(json_object *object, const char *key)
{
	return key ? json_object_object_get(object, key) : object;
}

/* Later releases wrap numbers in objects, and states in arrays. */
static const char *text_at(json_object *object, const char *key,
			   const char *inner)
{
	json_object *value = member(member(object, key), inner);

	if (json_object_is_type(value, json_type_array))
		value = json_object_array_get_idx(value, 0);
	if (json_object_is_type(value, json_type_object))
		value = json_object_get_boolean(member(value, "set"))
				? member(value, "number")
				: NULL;
	return json_object_get_string(value) ?: "";
}

static char *tres_text(json_object *job, const char *which)
{
	json_object *list = member(member(job, "tres"), which);
	size_t count = json_object_is_type(list, json_type_array)
			       ? json_object_array_length(list)
			       : 0;
	GString *text = g_string_new(NULL);

	for (size_t i = 0; i < count; i++) {
		json_object *tres = json_object_array_get_idx(list, i);
		const char *name = text_at(tres, "name", NULL);

		g_string_append_printf(
			text, "%s%s%s=%s,", text_at(tres, "type", NULL),
			*name ? "/" : "", name, text_at(tres, "count", NULL));
	}
	return g_string_free(text, FALSE);
}

/* As sacct would print it; NULL for a plain job. */
static char *compound_id(json_object *job)
{
	const char *array = text_at(job, "array", "job_id");
	const char *het = text_at(job, "het", "job_id");

	if (g_ascii_strtoull(array, NULL, 10))
		return g_strjoin("_", array, text_at(job, "array", "task_id"),
				 NULL);
	if (g_ascii_strtoull(het, NULL, 10))
		return g_strjoin("+", het, text_at(job, "het", "job_offset"),
				 NULL);
	return NULL;
}

static void add_job(reader_t *reader, json_object *job)
{
	g_autofree char *requested = tres_text(job, "requested");
	g_autofree char *allocated = tres_text(job, "allocated");
	g_autofree char *id = compound_id(job);
	account_t account = { .fields = { [FIELD_JOB_ID] = id,
					  [FIELD_REQ_TRES] = requested,
					  [FIELD_ALLOC_TRES] = allocated },
			      .line = reader->job_line };

	for (size_t i = 0; i < G_N_ELEMENTS(places); i++)
		account.fields[places[i].field] =
			text_at(job, places[i].key, places[i].inner);
	accounts_add(&reader->accounts, &account);
}

/* Like the next, this returns how much of text it has used. */
static size_t parse_job(reader_t *reader, const char *text, size_t length)
{
	json_object *job =
		json_tokener_parse_ex(reader->tokener, text, (int) length);
	enum json_tokener_error error = json_tokener_get_error(reader->tokener);

	if (!job) {
		if (error != json_tokener_continue)
			input_fail(reader->accounts.input, "not JSON: %s",
				   json_tokener_error_desc(error));
		return length;
	}
	add_job(reader, job);
	json_object_put(job);
	reader->job_line = 0;
	return json_tokener_get_parse_end(reader->tokener);
}

static size_t pass_over(reader_t *reader, const char *text, size_t length)
{
	size_t used = 1;

	if (*text == '"') {
		while (used < length && text[used] != '"')
			used += text[used] == '\\' ? 2 : 1;
		if (reader->depth == 1)
			reader->under_jobs = !strncmp(text, "\"jobs\"", 6);
		used++;
	} else if (*text == '{' && reader->depth == 2 && reader->under_jobs) {
		reader->job_line = input_line_number(reader->accounts.input);
		used = 0;
	} else if (*text == '{' || *text == '[') {
		reader->depth++;
	} else if ((*text == '}' || *text == ']') && reader->depth) {
		reader->depth--;
	}
	return used;
}

bool sacct_json_read(workload_t *workload, input_t *input)
{
	reader_t reader = { .accounts = { .workload = workload,
					  .input = input },
			    .tokener = json_tokener_new() };
	span_t line;

	input_stop_keeping(input);
	while (input_line(input, &line))
		for (size_t at = 0; at < line.length;)
			at += (reader.job_line ? parse_job : pass_over)(
				&reader, line.text + at, line.length - at);
	if (reader.depth)
		input_fail(input, "the JSON is cut short");
	json_tokener_free(reader.tokener);
	return accounts_finish(&reader.accounts);
}
