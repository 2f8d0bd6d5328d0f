#include "driver/map/matrix_file.h"

#include <math.h>
#include <string.h>

#include "driver/decimal.h"
#include "driver/map/layout.h"

typedef struct {
	input_t *input;
	layout_t layout;
	matrix_file_t *file;
	uint32_t tasks, machines;
	size_t room;	    /* for tasks, in file->times */
	GHashTable *seen;   /* the names of the tasks so far */
	size_t widest;	    /* the most machines that a row has filled in */
	size_t comma_line;  /* the first with a decimal comma, or 0 */
	bool comma_is_sure; /* some comma cannot be grouping thousands */
	size_t point_line;  /* the first with a fraction after a point, or 0 */
} reader_t;

static bool may_group_thousands(span_t field)
{
	return field.length >= 5 && field.length <= 7 && *field.text != '0' &&
	       field.text[field.length - 4] == ',';
}

static bool read_unusual_time(reader_t *reader, span_t field, double *out)
{
	if (is_infeasible(field)) {
		*out = INFINITY;
		return true;
	}
	if (!decimal_parse(out, field.text, field.length, '.')) {
		if (!decimal_parse(out, field.text, field.length, ','))
			return input_fail(
				reader->input,
				"'%.*s' is not a number; a cell holds a time, or X where the task cannot run",
				(int) MIN(field.length, 40), field.text);
		if (!reader->comma_line)
			reader->comma_line = input_line_number(reader->input);
		reader->comma_is_sure |= !may_group_thousands(field);
	}
	if (*out < 0)
		return input_fail(reader->input, "the time %g is negative",
				  *out);
	*out = fabs(*out); /* of -0 */
	return *out <= MATRIX_LONGEST_TIME ||
	       input_fail(reader->input,
			  "the time %.*s is over the limit of %g",
			  (int) MIN(field.length, 40), field.text,
			  MATRIX_LONGEST_TIME);
}

static inline bool read_usual_time(reader_t *reader, span_t field, double *out)
{
	if (!decimal_parse(out, field.text, field.length, '.') ||
	    signbit(*out) || *out > MATRIX_LONGEST_TIME)
		return false;
	if (!reader->point_line && field.length > 1 &&
	    memchr(field.text, '.', field.length))
		reader->point_line = input_line_number(reader->input);
	return true;
}

static bool read_times(reader_t *reader, const span_t *fields, size_t count,
		       double *out)
{
	for (size_t i = 0; i < count; i++)
		if (!read_usual_time(reader, fields[i], &out[i]) &&
		    !read_unusual_time(reader, fields[i], &out[i]))
			return false;
	return true;
}

static bool check_decimal_marks(const reader_t *reader)
{
	if (!reader->comma_line)
		return true;
	if (reader->point_line)
		return input_fail_at(
			reader->input, reader->comma_line,
			"a number has a comma here and one has a point on line %zu; use one decimal mark and no thousands separators",
			reader->point_line);
	return reader->comma_is_sure ||
	       input_fail_at(
		       reader->input, reader->comma_line,
		       "the comma in a number such as 1,234 may mark decimals or thousands; write 1.234 or 1234");
}

static bool check_size(const reader_t *reader, double tasks, double machines)
{
	if (tasks < 1 || machines < 1)
		return input_fail(reader->input,
				  "a matrix needs a task and a machine");
	return (tasks <= MATRIX_MOST_TASKS &&
		machines <= MATRIX_MOST_MACHINES &&
		tasks * machines <= MATRIX_MOST_CELLS) ||
	       input_fail(
		       reader->input,
		       "%.15g x %.15g is too large: the limits are %d tasks, %d machines and %d cells",
		       tasks, machines, MATRIX_MOST_TASKS, MATRIX_MOST_MACHINES,
		       MATRIX_MOST_CELLS);
}

/* Where the next task's times go; NULL past the limit. */
static double *next_task(reader_t *reader)
{
	matrix_file_t *file = reader->file;

	if (!check_size(reader, reader->tasks + 1, reader->machines))
		return NULL;
	if (reader->tasks == reader->room) {
		reader->room = MAX(16, 2 * reader->room);
		file->times = g_renew(double, file->times,
				      reader->room * reader->machines);
	}
	return file->times + (size_t) reader->tasks * reader->machines;
}

static const char *add_name(matrix_file_t *file, GPtrArray *names,
			    const char *name)
{
	char numbered[16];

	if (!name) {
		g_snprintf(numbered, sizeof(numbered), "%c%u",
			   names == file->tasks ? 't' : 'm', names->len + 1);
		name = numbered;
	}
	g_ptr_array_add(names, g_string_chunk_insert(file->names, name));
	return names->pdata[names->len - 1];
}

static bool add_given_name(reader_t *reader, GPtrArray *names, span_t name)
{
	const char *what = names == reader->file->tasks ? "task" : "machine";

	if (!name.length)
		return input_fail(reader->input, "a %s has no name", what);
	if (!g_utf8_validate_len(name.text, name.length, NULL))
		return input_fail(
			reader->input,
			"a name is not UTF-8; save the file as UTF-8");
	return g_hash_table_add(
		       reader->seen,
		       (char *) add_name(reader->file, names, name.text)) ||
	       input_fail(reader->input, "duplicate %s name '%.80s'", what,
			  name.text);
}

static bool finish_task(reader_t *reader, const double *times)
{
	matrix_file_t *file = reader->file;

	if (!reader->layout.has_names)
		add_name(file, file->tasks, NULL);
	reader->tasks++;
	for (uint32_t m = 0; m < reader->machines; m++)
		if (isfinite(times[m]))
			return true;
	return input_fail(
		reader->input,
		"task '%.80s' fits nowhere: it has no time on any machine",
		(char *) file->tasks->pdata[reader->tasks - 1]);
}

static bool read_header(reader_t *reader, const row_t *row)
{
	for (size_t i = reader->layout.has_corner; i < row->filled; i++)
		if (!add_given_name(reader, reader->file->machines,
				    row->fields[i]))
			return false;
	g_hash_table_remove_all(reader->seen);
	reader->machines = reader->file->machines->len;
	return check_size(reader, 1, reader->machines);
}

static bool read_ready_row(reader_t *reader, const span_t *fields)
{
	matrix_file_t *file = reader->file;

	if (file->ready)
		return input_fail(reader->input, "a second row of ready times");
	file->ready = g_new0(double, reader->machines);
	for (uint32_t m = 0; m < reader->machines; m++) {
		if (!fields[m].length)
			continue;
		if (is_infeasible(fields[m]))
			return input_fail(reader->input,
					  "a ready time cannot be X");
		if (!read_times(reader, &fields[m], 1, &file->ready[m]))
			return false;
	}
	return true;
}

/* A spreadsheet's row of sums is no task, but a task may be called "sum". */
static bool check_not_total(const reader_t *reader, const char *name,
			    const double *times)
{
	if (reader->tasks < 2 || (g_ascii_strcasecmp(name, "total") &&
				  g_ascii_strcasecmp(name, "sum")))
		return true;
	for (uint32_t m = 0; m < reader->machines; m++) {
		double sum = 0;

		for (size_t t = 0; t < reader->tasks; t++) {
			double time =
				reader->file->times[t * reader->machines + m];

			sum += isfinite(time) ? time : 0;
		}
		if (isfinite(times[m]) && fabs(times[m] - sum) > sum / 100)
			return true;
	}
	return input_fail(
		reader->input,
		"'%s' looks like a row of sums; remove it, or rename it if it is a task",
		name);
}

static bool read_table_row(reader_t *reader, const row_t *row)
{
	size_t skip = reader->layout.has_names;
	double *times;

	if (!reader->machines)
		reader->machines = row->count - skip;
	if (row->count - skip < reader->machines ||
	    row->filled - skip > reader->machines)
		return input_fail(reader->input,
				  "ragged row: expected %u times, found %zu",
				  reader->machines, row->count - skip);
	reader->widest = MAX(reader->widest, row->filled - skip);
	if (skip && !g_ascii_strcasecmp(row->fields->text, "ready"))
		return read_ready_row(reader, row->fields + 1);
	times = next_task(reader);
	return times &&
	       read_times(reader, row->fields + skip, reader->machines,
			  times) &&
	       (!skip ||
		(add_given_name(reader, reader->file->tasks, row->fields[0]) &&
		 check_not_total(reader, row->fields->text, times))) &&
	       finish_task(reader, times);
}

/* A separator at the end of every row does not make a machine. */
static void drop_empty_columns(reader_t *reader)
{
	double *times = reader->file->times;

	if (reader->layout.has_header || reader->widest == reader->machines)
		return;
	for (size_t t = 1; t < reader->tasks; t++)
		memmove(times + t * reader->widest,
			times + t * reader->machines,
			reader->widest * sizeof(*times));
	reader->machines = reader->widest;
}

static bool read_table(reader_t *reader)
{
	char separator = reader->layout.separator;
	row_t row;

	if (reader->layout.has_header &&
	    !(input_row(reader->input, separator, &row) &&
	      read_header(reader, &row)))
		return false;
	while (input_row(reader->input, separator, &row))
		if (!read_table_row(reader, &row))
			return false;
	drop_empty_columns(reader);
	return !input_failed(reader->input);
}

/* Times that follow one another, however they are spread over lines. */
typedef struct {
	uint32_t promised; /* tasks; 0 if the file does not say */
	uint32_t machine;
	double *times;
} stream_t;

static inline bool append_time(reader_t *reader, stream_t *stream, double time)
{
	if (!stream->machine) {
		if (stream->promised && reader->tasks == stream->promised)
			return input_fail(
				reader->input,
				"more times than the header's %u tasks x %u machines",
				stream->promised, reader->machines);
		stream->times = next_task(reader);
		if (!stream->times)
			return false;
	}
	stream->times[stream->machine++] = time;
	if (stream->machine < reader->machines)
		return true;
	stream->machine = 0;
	return finish_task(reader, stream->times);
}

static bool read_stream_line(reader_t *reader, stream_t *stream, span_t line)
{
	double time;
	row_t row;

	if (read_usual_time(reader, line, &time))
		return append_time(reader, stream, time);
	if (!input_split(reader->input, line, ' ', &row))
		return false;
	for (size_t i = 0; i < row.count && *row.fields[i].text != '#'; i++)
		if (!read_times(reader, &row.fields[i], 1, &time) ||
		    !append_time(reader, stream, time))
			return false;
	return true;
}

static bool read_stream(reader_t *reader, uint32_t promised)
{
	stream_t stream = { .promised = promised };
	size_t found;
	span_t line;

	while (input_line(reader->input, &line))
		if (!read_stream_line(reader, &stream, line))
			return false;
	found = (size_t) reader->tasks * reader->machines + stream.machine;
	if (reader->tasks < promised)
		return input_fail(
			reader->input,
			"the file ends after %zu times, but its header promises %u tasks x %u machines",
			found, promised, reader->machines);
	if (stream.machine)
		return input_fail(reader->input,
				  "%zu times do not divide among %u machines",
				  found, reader->machines);
	return !input_failed(reader->input);
}

/* A third number in the header, for the consistency, says nothing new. */
static bool read_braun(reader_t *reader)
{
	double sizes[2];
	row_t row;

	if (!input_row(reader->input, ' ', &row) ||
	    !read_times(reader, row.fields, 2, sizes) ||
	    !check_size(reader, sizes[0], sizes[1]))
		return false;
	reader->machines = (uint32_t) sizes[1];
	return read_stream(reader, (uint32_t) sizes[0]);
}

static bool read_body(reader_t *reader, uint32_t machines)
{
	row_t row;

	input_stop_keeping(reader->input);
	for (size_t i = 0; i < reader->layout.titles; i++)
		input_row(reader->input, reader->layout.separator, &row);
	if (reader->layout.kind == LAYOUT_TABLE)
		return read_table(reader);
	if (reader->layout.kind == LAYOUT_BRAUN)
		return read_braun(reader);
	reader->machines = machines;
	return machines
		       ? read_stream(reader, 0)
		       : input_fail_at(
				 reader->input, 0,
				 "one time a line and no header; give the number of machines with --machines (16 for Braun's instances)");
}

bool matrix_file_read(matrix_file_t *out, const char *path, uint32_t machines,
		      motley_error_t *err)
{
	g_autoptr(input_t) input = input_open(path, MATRIX_MOST_MEBIBYTES, err);
	g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
	reader_t reader = { .input = input, .file = out, .seen = seen };

	*out = (matrix_file_t){ .tasks = g_ptr_array_new(),
				.machines = g_ptr_array_new(),
				.names = g_string_chunk_new(4096) };
	if (!input || !layout_detect(&reader.layout, input) ||
	    !read_body(&reader, machines) || !check_decimal_marks(&reader))
		return false;
	if (!reader.tasks)
		return input_fail(input, "the matrix has no tasks");
	if (machines && machines != reader.machines)
		return input_fail_at(input, 0,
				     "has %u machines, but --machines says %u",
				     reader.machines, machines);
	while (out->machines->len < reader.machines)
		add_name(out, out->machines, NULL);
	out->name = g_string_chunk_insert(out->names, input_name(input));
	out->matrix = (motley_matrix_t){ reader.tasks, reader.machines,
					 out->times, out->ready };
	return true;
}

void matrix_file_clear(matrix_file_t *file)
{
	g_free(file->times);
	g_free(file->ready);
	g_clear_pointer(&file->tasks, g_ptr_array_unref);
	g_clear_pointer(&file->machines, g_ptr_array_unref);
	g_clear_pointer(&file->names, g_string_chunk_free);
}
