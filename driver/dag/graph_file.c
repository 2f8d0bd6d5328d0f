#include "driver/dag/graph_file.h"

#include <string.h>

#include "driver/dag/formats.h"

enum {
	MOST_MEBIBYTES = 512,
	MOST_TITLE_LINES = 10000,
};

typedef bool reader_t(draft_t *draft, input_t *input);

GString *whole_text(input_t *input)
{
	g_autoptr(GString) text = g_string_new(NULL);
	span_t line;

	while (input_line(input, &line)) {
		g_string_append_len(text, line.text, (gssize) line.length);
		g_string_append_c(text, '\n');
	}
	return input_failed(input) ? NULL : g_steal_pointer(&text);
}

/* NULL if the line says nothing: it is empty, a comment or a title. */
static reader_t *reader_for_line(const char *start, const char *end)
{
	static const char *const dot_openings[] = { "digraph", "strict",
						    "graph {", "graph{", "/*" };
	size_t digits = strspn(start, "0123456789");

	if (*start == '{')
		return read_wfformat;
	if (*start == '<')
		return read_dax;
	if (digits && start + digits + strspn(start + digits, " \t") == end)
		return read_stg;
	for (size_t i = 0; i < G_N_ELEMENTS(dot_openings); i++)
		if (!g_ascii_strncasecmp(start, dot_openings[i],
					 strlen(dot_openings[i])))
			return read_dot;
	return g_str_has_prefix(start, "graph ") && end[-1] == '{' ? read_dot
								   : NULL;
}

/* Leaves the input at its first line, and the graph's own in *first. */
static reader_t *recognise(size_t *first, input_t *input)
{
	reader_t *reader = NULL;
	bool empty = true;
	span_t line;

	while (!reader && input_line_number(input) < MOST_TITLE_LINES &&
	       input_line(input, &line)) {
		const char *start = line.text + strspn(line.text, " \t");

		empty &= start == line.text + line.length;
		reader = reader_for_line(start, line.text + line.length);
	}
	if (!reader) {
		input_fail_at(
			input, 0, "%s",
			empty ? "the file is empty"
			      : "not a task graph in WfFormat, DAX, STG or DOT");
		return NULL;
	}
	*first = input_line_number(input);
	input_rewind(input);
	input_stop_keeping(input);
	return reader;
}

bool graph_file_read(graph_file_t *out, const char *path, motley_error_t *err)
{
	g_autoptr(input_t) input = input_open(path, MOST_MEBIBYTES, err);
	g_autoptr(draft_t) draft = NULL;
	reader_t *reader;
	size_t first;
	span_t title;

	if (!input || !(reader = recognise(&first, input)))
		return false;
	while (input_line_number(input) + 1 < first &&
	       input_line(input, &title))
		continue;
	out->name = g_strdup(input_name(input));
	draft = draft_create(input);
	return reader(draft, input) && draft_finish(out, draft);
}

void graph_file_clear(graph_file_t *file)
{
	g_free(file->name);
	g_free(file->tasks);
	g_free((void *) file->graph.seconds);
	g_free((void *) file->graph.edges);
	g_clear_pointer(&file->strings, g_string_chunk_free);
}
