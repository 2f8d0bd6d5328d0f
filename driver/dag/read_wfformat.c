/* read_wfformat.c - WfCommons' JSON, versions 1.0 to 1.5. */
#include <json-c/json.h>
#include <stdio.h>
#include <string.h>

#include "driver/dag/formats.h"

enum {
	/* json-c needs up to a kilobyte for an object, however short. */
	MOST_OBJECTS = 4000000,
	MOST_VALUES = 30000000,
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_object, json_object_put)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_tokener, json_tokener_free)

typedef struct {
	draft_t *draft;
	input_t *input;
	const char *id_key; /* the member by which tasks refer to each other */
	GHashTable *files;  /* from 1.5, these stand apart, by id */
	GHashTable *runs;
} workflow_t;

static size_t count_of(char c, const char *text, size_t length)
{
	size_t count = 0;

	for (const char *at = text; (at = memchr(at, c, text + length - at));
	     at++)
		count++;
	return count;
}

static bool within_limits(input_t *input, const GString *text)
{
	size_t objects = count_of('{', text->str, text->len) +
			 count_of('[', text->str, text->len);

	return (objects <= MOST_OBJECTS &&
		count_of(',', text->str, text->len) <= MOST_VALUES) ||
	       input_fail_at(
		       input, 0,
		       "more than the limit of %d JSON objects and lists, or %d values",
		       MOST_OBJECTS, MOST_VALUES);
}

static json_object *parse(input_t *input)
{
	size_t first_line = input_line_number(input) + 1, end;
	g_autoptr(GString) text = whole_text(input);
	g_autoptr(json_tokener) tokener = json_tokener_new();
	g_autoptr(json_object) top = NULL;

	if (!text || !within_limits(input, text))
		return NULL;
	top = json_tokener_parse_ex(tokener, text->str, (int) text->len + 1);
	end = MIN(json_tokener_get_parse_end(tokener), text->len);
	if (top && end == text->len)
		return g_steal_pointer(&top);
	input_fail_at(
		input,
		first_line + count_of('\n', text->str, MIN(end, text->len - 1)),
		"bad JSON: %s",
		top ? "text follows the end of the document"
		    : json_tokener_error_desc(json_tokener_get_error(tokener)));
	return NULL;
}

static json_object *member(json_object *object, const char *key)
{
	return json_object_object_get(object, key);
}

/* A number too is given as text. NULL if absent. */
static const char *text_of(json_object *object, const char *key)
{
	return json_object_get_string(member(object, key));
}

static const char *either_text(json_object *object, const char *key,
			       const char *older_key)
{
	const char *text = text_of(object, key);

	return text ? text : text_of(object, older_key);
}

typedef struct {
	json_object **items;
	size_t count;
} list_t;

/* An absent list is empty. So is a faulty one, once the fault is recorded. */
static list_t list_of(workflow_t *flow, json_object *object, const char *key)
{
	json_object *list = member(object, key);
	const char *owner;

	if (json_object_is_type(list, json_type_array))
		return (list_t){
			(json_object **) json_object_get_array(list)->array,
			json_object_array_length(list)
		};
	owner = list ? either_text(object, "id", "name") : NULL;
	if (list)
		input_fail_at(flow->input, 0, "'%s' of '%.100s' is not a list",
			      key, owner ? owner : "workflow");
	return (list_t){ 0 };
}

/* An item that names a task or a file. */
static const char *name_at(list_t list, size_t index)
{
	return list.items[index] ? json_object_get_string(list.items[index])
				 : "null";
}

static GHashTable *index_by_id(workflow_t *flow, json_object *object,
			       const char *key, const char *amount_key)
{
	GHashTable *amounts = g_hash_table_new(g_str_hash, g_str_equal);
	list_t list = list_of(flow, object, key);

	for (size_t i = 0; i < list.count; i++) {
		const char *id = text_of(list.items[i], "id");
		const char *amount = text_of(list.items[i], amount_key);
		const char *known =
			id ? g_hash_table_lookup(amounts, id) : NULL;

		if (known && g_strcmp0(known, amount))
			input_fail_at(flow->input, 0,
				      "two %s have the id '%.100s'", key, id);
		if (id)
			g_hash_table_insert(amounts, (char *) id,
					    (char *) amount);
	}
	return amounts;
}

static void read_file_ids(workflow_t *flow, json_object *task, bool writes)
{
	list_t ids = list_of(flow, task, writes ? "outputFiles" : "inputFiles");

	for (size_t i = 0; i < ids.count; i++) {
		const char *id = name_at(ids, i);
		const char *size = g_hash_table_lookup(flow->files, id);

		if (!size && g_hash_table_size(flow->files))
			input_fail_at(
				flow->input, 0,
				"task '%.100s' uses the file '%.100s', which has no sizeInBytes in 'files'",
				text_of(task, flow->id_key), id);
		if (!draft_use(flow->draft, id, size, writes, 0))
			return;
	}
}

/*
 * Up to 1.3 the schema calls 'size' kilobytes, but the published instances
 * hold the same numbers there as they do in 1.4's 'sizeInBytes'.
 */
static void read_own_files(workflow_t *flow, json_object *task)
{
	list_t files = list_of(flow, task, "files");

	for (size_t i = 0; i < files.count; i++) {
		json_object *file = files.items[i];
		const char *name = either_text(file, "name", "id");
		const char *link = text_of(file, "link");
		bool writes = link && !g_ascii_strcasecmp(link, "output");

		if (!name || !link ||
		    (!writes && g_ascii_strcasecmp(link, "input"))) {
			input_fail_at(
				flow->input, 0,
				"a file of task '%.100s' needs a name, and 'input' or 'output' as its link",
				text_of(task, flow->id_key));
			return;
		}
		draft_use(flow->draft, name,
			  either_text(file, "sizeInBytes", "size"), writes, 0);
	}
}

static void read_task(workflow_t *flow, json_object *task, size_t index)
{
	const char *id = text_of(task, flow->id_key);
	const char *time = either_text(task, "runtimeInSeconds", "runtime");
	list_t parents = list_of(flow, task, "parents");
	list_t children = list_of(flow, task, "children");
	char unnamed[24];

	if (!json_object_is_type(task, json_type_object)) {
		input_fail_at(flow->input, 0,
			      "task number %zu is not an object", index + 1);
		return;
	}
	if (!id) {
		snprintf(unnamed, sizeof(unnamed), "t%zu", index + 1);
		json_object_object_add(task, flow->id_key,
				       json_object_new_string(unnamed));
		id = unnamed;
	}
	if (!draft_task(flow->draft, id, 0))
		return;
	if (time || (time = g_hash_table_lookup(flow->runs, id)))
		draft_time(flow->draft, time, 1, 0);
	for (size_t i = 0; i < parents.count; i++)
		draft_edge(flow->draft, name_at(parents, i), id, NULL, 0);
	for (size_t i = 0; i < children.count; i++)
		draft_edge(flow->draft, id, name_at(children, i), NULL, 0);
	read_own_files(flow, task);
	read_file_ids(flow, task, false);
	read_file_ids(flow, task, true);
}

/* Before 1.5 a task may have a name and an id, and parents use either. */
static const char *older_id_key(workflow_t *flow, list_t tasks)
{
	list_t parents = { 0 };

	for (size_t i = 0; i < tasks.count && !parents.count; i++)
		parents = list_of(flow, tasks.items[i], "parents");
	for (size_t i = 0; i < tasks.count && parents.count; i++) {
		const char *parent = name_at(parents, 0);

		if (!g_strcmp0(text_of(tasks.items[i], "name"), parent))
			return "name";
		if (!g_strcmp0(text_of(tasks.items[i], "id"), parent))
			return "id";
	}
	return tasks.count && !member(tasks.items[0], "name") ? "id" : "name";
}

bool read_wfformat(draft_t *draft, input_t *input)
{
	g_autoptr(json_object) top = parse(input);
	json_object *workflow = member(top, "workflow");
	json_object *specification = member(workflow, "specification");
	workflow_t flow = { .draft = draft, .input = input };
	list_t tasks;

	if (!workflow)
		return input_fail_at(
			input, 0, "JSON without a 'workflow' is not WfFormat");
	tasks = list_of(&flow, specification ? specification : workflow,
			member(workflow, "jobs") ? "jobs" : "tasks");
	flow.id_key = specification ? "id" : older_id_key(&flow, tasks);
	flow.files = index_by_id(&flow, specification, "files", "sizeInBytes");
	flow.runs = index_by_id(&flow, member(workflow, "execution"), "tasks",
				"runtimeInSeconds");
	for (size_t i = 0; i < tasks.count && !input_failed(input); i++)
		read_task(&flow, tasks.items[i], i);
	g_hash_table_unref(flow.files);
	g_hash_table_unref(flow.runs);
	return !input_failed(input);
}
