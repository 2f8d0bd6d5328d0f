/* read_stg.c - the format of the Standard Task Graph Set. */
#include <string.h>

#include "driver/dag/formats.h"

enum {
	DUMMY_TASKS = 2, /* the entry and the exit, which the count omits */
	LEADING_FIELDS = 3,
};

static bool parse_count(guint64 *out, input_t *input, const char *text,
			const char *what)
{
	return g_ascii_string_to_unsigned(text, 10, 0, GRAPH_MOST_TASKS, out,
					  NULL) ||
	       input_fail(
		       input,
		       "the number of %s is '%.40s', not a whole number up to the limit of %d",
		       what, text, GRAPH_MOST_TASKS);
}

/* With communication costs, each parent has a line: its id and the cost. */
static bool read_parent_lines(draft_t *draft, input_t *input, const char *task,
			      guint64 count)
{
	g_autofree char *child = g_strdup(task);
	row_t row;

	while (count--) {
		if (!input_row(input, ' ', &row) || row.filled != 2)
			return input_fail(
				input,
				"expected a parent of task '%.100s' and its cost",
				child);
		if (!draft_edge(draft, row.fields[0].text, child,
				row.fields[1].text, input_line_number(input)))
			return false;
	}
	return true;
}

static bool read_task(draft_t *draft, input_t *input, const row_t *row)
{
	const char *id = row->fields[0].text;
	size_t line = input_line_number(input);
	guint64 parents;

	if (row->filled < LEADING_FIELDS)
		return input_fail(
			input,
			"expected a task's id, time and number of parents");
	if (!draft_task(draft, id, line) ||
	    !draft_time(draft, row->fields[1].text, 1, line) ||
	    !parse_count(&parents, input, row->fields[2].text, "parents"))
		return false;
	if (row->filled == LEADING_FIELDS)
		return read_parent_lines(draft, input, id, parents);
	if (row->filled - LEADING_FIELDS != parents)
		return input_fail(
			input,
			"task '%.100s' announces %u parents and lists %zu", id,
			(unsigned) parents, row->filled - LEADING_FIELDS);
	for (size_t i = LEADING_FIELDS; i < row->filled; i++)
		if (!draft_edge(draft, row->fields[i].text, id, NULL, line))
			return false;
	return true;
}

bool read_stg(draft_t *draft, input_t *input)
{
	guint64 announced, found = 0;
	bool has_entry = false;
	size_t first_line;
	row_t row;

	if (!input_row(input, ' ', &row) ||
	    !parse_count(&announced, input, row.fields[0].text, "tasks"))
		return false;
	first_line = input_line_number(input);
	for (; input_row(input, ' ', &row); found++) {
		has_entry |= !strcmp(row.fields[0].text, "0");
		if (!read_task(draft, input, &row))
			return false;
	}
	if (found != announced + (has_entry ? DUMMY_TASKS : 0))
		return input_fail_at(
			input, first_line,
			"announces %u tasks%s, but the file has %u in all",
			(unsigned) announced,
			has_entry ? " besides the entry and the exit" : "",
			(unsigned) found);
	return !input_failed(input);
}
