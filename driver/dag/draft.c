#include "driver/dag/draft.h"

#include <math.h>
#include <string.h>

#include "driver/dag/cycle.h"
#include "driver/dag/transfers.h"
#include "driver/decimal.h"

#define UNSTATED UINT32_MAX
#define LARGEST_AMOUNT 1e24

/* Numbers names as they are first met. */
typedef struct {
	GHashTable *numbers; /* each plus 1 */
	GPtrArray *names;
} names_t;

typedef struct {
	uint32_t id;
	uint32_t line;
	double seconds; /* NAN until stated */
} task_t;

struct draft {
	input_t *input;
	GStringChunk *strings;
	names_t ids, files;
	GArray *task_of_id;
	GArray *tasks;
	GArray *uses;
	GArray *edges; /* between ids until they are resolved, then tasks */
	GArray *edge_lines;
};

static names_t names_create(void)
{
	return (names_t){ g_hash_table_new(g_str_hash, g_str_equal),
			  g_ptr_array_new() };
}

static void names_clear(names_t *names)
{
	g_hash_table_unref(names->numbers);
	g_ptr_array_unref(names->names);
}

static uint32_t number_of(draft_t *draft, names_t *names, const char *name)
{
	uint32_t known =
		GPOINTER_TO_UINT(g_hash_table_lookup(names->numbers, name));
	char *copy;

	if (known)
		return known - 1;
	copy = g_string_chunk_insert(draft->strings, name);
	g_ptr_array_add(names->names, copy);
	g_hash_table_insert(names->numbers, copy,
			    GUINT_TO_POINTER(names->names->len));
	return names->names->len - 1;
}

static uint32_t id_number(draft_t *draft, const char *id)
{
	uint32_t number = number_of(draft, &draft->ids, id);
	uint32_t unstated = UNSTATED;

	if (number == draft->task_of_id->len)
		g_array_append_val(draft->task_of_id, unstated);
	return number;
}

static task_t *task_at(const draft_t *draft, uint32_t task)
{
	return &g_array_index(draft->tasks, task_t, task);
}

static const char *task_name(const draft_t *draft, uint32_t task)
{
	return draft->ids.names->pdata[task_at(draft, task)->id];
}

draft_t *draft_create(input_t *input)
{
	draft_t *draft = g_new(draft_t, 1);

	*draft = (draft_t){
		.input = input,
		.strings = g_string_chunk_new(1 << 16),
		.ids = names_create(),
		.files = names_create(),
		.task_of_id = g_array_new(FALSE, FALSE, sizeof(uint32_t)),
		.tasks = g_array_new(FALSE, FALSE, sizeof(task_t)),
		.uses = g_array_new(FALSE, FALSE, sizeof(file_use_t)),
		.edges = g_array_new(FALSE, FALSE, sizeof(motley_edge_t)),
		.edge_lines = g_array_new(FALSE, FALSE, sizeof(uint32_t)),
	};
	return draft;
}

static bool has_room(draft_t *draft, const GArray *items, uint32_t most,
		     const char *what, size_t line)
{
	return items->len < most ||
	       input_fail_at(draft->input, line, "more than the limit of %u %s",
			     most, what);
}

/* What is wrong with a time or size, or NULL. */
static const char *parse_amount(double *out, const char *text)
{
	size_t length;

	text += strspn(text, " \t\n");
	for (length = strlen(text);
	     length && g_ascii_isspace(text[length - 1]);)
		length--;
	if (!decimal_parse(out, text, length, '.'))
		return "is not a number";
	if (*out < 0)
		return "is negative";
	*out = fabs(*out);
	return *out > LARGEST_AMOUNT ? "is too large" : NULL;
}

bool draft_task(draft_t *draft, const char *id, size_t line)
{
	task_t task = { id_number(draft, id), line, NAN };
	uint32_t *index = &g_array_index(draft->task_of_id, uint32_t, task.id);

	if (*index != UNSTATED)
		return input_fail_at(draft->input, line,
				     "two tasks have the id '%.100s'", id);
	*index = draft->tasks->len;
	if (!has_room(draft, draft->tasks, GRAPH_MOST_TASKS, "tasks", line))
		return false;
	g_array_append_val(draft->tasks, task);
	return true;
}

bool draft_time(draft_t *draft, const char *text, double per_second,
		size_t line)
{
	uint32_t task = draft->tasks->len - 1;
	double amount;
	const char *fault = parse_amount(&amount, text);

	if (fault)
		return input_fail_at(draft->input, line,
				     "the time of task '%.100s' %s: '%.40s'",
				     task_name(draft, task), fault, text);
	task_at(draft, task)->seconds = amount / per_second;
	return true;
}

bool draft_use(draft_t *draft, const char *file, const char *size, bool writes,
	       size_t line)
{
	file_use_t use = { number_of(draft, &draft->files, file),
			   draft->tasks->len - 1, writes, NAN };
	const char *fault = size ? parse_amount(&use.bytes, size) : NULL;

	if (fault)
		return input_fail_at(
			draft->input, line,
			"the size of file '%.100s' of task '%.100s' %s: '%.40s'",
			file, task_name(draft, use.task), fault, size);
	if (!has_room(draft, draft->uses, GRAPH_MOST_EDGES, "uses of files",
		      line))
		return false;
	g_array_append_val(draft->uses, use);
	return true;
}

bool draft_edge(draft_t *draft, const char *parent, const char *child,
		const char *size, size_t line)
{
	motley_edge_t edge = { .parent = id_number(draft, parent) };
	const char *fault = size ? parse_amount(&edge.bytes, size) : NULL;
	uint32_t short_line = line;

	if (fault)
		return input_fail_at(
			draft->input, line,
			"the size of the edge from '%.100s' to '%.100s' %s: '%.40s'",
			parent, child, fault, size);
	if (!has_room(draft, draft->edges, GRAPH_MOST_EDGES, "edges", line))
		return false;
	edge.child = id_number(draft, child);
	g_array_append_val(draft->edges, edge);
	g_array_append_val(draft->edge_lines, short_line);
	return true;
}

static bool resolve_edges(draft_t *draft)
{
	const uint32_t *task_of_id = (void *) draft->task_of_id->data;
	char **ids = (char **) draft->ids.names->pdata;

	for (uint32_t e = 0; e < draft->edges->len; e++) {
		motley_edge_t *edge =
			&g_array_index(draft->edges, motley_edge_t, e);
		uint32_t line = g_array_index(draft->edge_lines, uint32_t, e);

		if (task_of_id[edge->child] == UNSTATED)
			return input_fail_at(
				draft->input, line,
				"task '%.100s' has the unknown child '%.100s'",
				ids[edge->parent], ids[edge->child]);
		if (task_of_id[edge->parent] == UNSTATED)
			return input_fail_at(
				draft->input, line,
				"task '%.100s' has the unknown parent '%.100s'",
				ids[edge->child], ids[edge->parent]);
		edge->parent = task_of_id[edge->parent];
		edge->child = task_of_id[edge->child];
	}
	return true;
}

/* A default beside real times would give a schedule that only looks right. */
static bool take_tasks(graph_file_t *out, draft_t *draft)
{
	uint32_t count = draft->tasks->len;
	double *seconds = g_new(double, count);

	out->graph.task_count = count;
	out->graph.seconds = seconds;
	out->tasks = g_new(const char *, count);
	out->untimed = true;
	for (uint32_t t = 0; t < count; t++)
		out->untimed &= isnan(task_at(draft, t)->seconds) != 0;
	for (uint32_t t = 0; t < count; t++) {
		out->tasks[t] = task_name(draft, t);
		seconds[t] = out->untimed ? 1 : task_at(draft, t)->seconds;
		if (isnan(seconds[t]))
			return input_fail_at(
				draft->input, task_at(draft, t)->line,
				"task '%.100s' has no time, though others have",
				out->tasks[t]);
	}
	return true;
}

bool draft_finish(graph_file_t *out, draft_t *draft)
{
	g_autofree char *cycle = NULL;
	uint32_t task;

	if (!draft->tasks->len)
		return input_fail_at(draft->input, 0, "the graph has no tasks");
	if (!resolve_edges(draft) || !take_tasks(out, draft))
		return false;
	transfers_settle(draft->edges, draft->uses, draft->tasks->len);
	out->strings = g_steal_pointer(&draft->strings);
	out->graph.edge_count = draft->edges->len;
	out->graph.edges = g_array_steal(draft->edges, NULL);
	cycle = cycle_describe(&task, &out->graph, out->tasks);
	return !cycle || input_fail_at(draft->input, task_at(draft, task)->line,
				       "%s", cycle);
}

void draft_destroy(draft_t *draft)
{
	if (!draft)
		return;
	g_clear_pointer(&draft->strings, g_string_chunk_free);
	names_clear(&draft->ids);
	names_clear(&draft->files);
	g_array_unref(draft->task_of_id);
	g_array_unref(draft->tasks);
	g_array_unref(draft->uses);
	g_array_unref(draft->edges);
	g_array_unref(draft->edge_lines);
	g_free(draft);
}
