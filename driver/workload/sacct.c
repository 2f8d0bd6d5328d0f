/* sacct.c - the output of sacct --parsable2, also as a spreadsheet saves it. */
#include <string.h>

#include "driver/workload/columns.h"
#include "driver/workload/header.h"

#define MOST_ROW_LINES 10000
#define MISSHAPEN "fields do not match the columns"
#define HAS(field) (1u << (field))

typedef struct {
	GString *text;
	size_t line, lines, pieces;
} raw_row_t;

typedef struct {
	accounts_t accounts;
	header_t header;
	column_t *columns;
	size_t count;
	size_t id_column;
	GArray *pieces;	 /* of span_t */
	raw_row_t whole; /* complete, though its last column may go on */
	raw_row_t open;	 /* lines that are not yet a row */
	raw_row_t next;
} reader_t;

static bool is_known(const char *key)
{
	return column_named(key).field != FIELD_COUNT;
}

static bool find_header(header_t *header, input_t *input)
{
	bool is_slurms = false;

	if (!header_find(header, input, is_known))
		return false;
	for (char **name = header->names; *name; name++) {
		field_t field = column_named(*name).field;

		if (g_str_has_prefix(*name, "run:") || !strcmp(*name, "job"))
			return false;
		is_slurms |= field == FIELD_JOB_ID || field == FIELD_STATE ||
			     field == FIELD_JOB_ID_RAW;
	}
	return is_slurms;
}

bool sacct_recognise(input_t *input)
{
	g_auto(header_t) header;

	return find_header(&header, input);
}

static size_t count_pieces(span_t line)
{
	size_t pieces = 1;

	for (size_t i = 0; i < line.length; i++)
		pieces += line.text[i] == '|';
	return pieces;
}

static void name_columns(header_t *header, input_t *input, const char *columns)
{
	g_auto(GStrv) names = g_strsplit_set(columns, ",|", -1);
	size_t count = g_strv_length(names);
	bool has_closing_bar = true;
	size_t rows = 0;
	span_t line;

	header_clear(header);
	input_rewind(input);
	while (rows < OPENING_LINES && input_line(input, &line)) {
		if (count_pieces(line) < count || !line.length)
			continue;
		rows++;
		has_closing_bar &= count_pieces(line) > count &&
				   line.text[line.length - 1] == '|';
	}
	input_rewind(input);
	/* --parsable ends each row with '|'. */
	*header = (header_t){ '|', g_new0(char *, count + 2),
			      count + (rows && has_closing_bar), 0, false };
	for (size_t i = 0; i < header->count; i++)
		header->names[i] = header_key(names[i] ?: "");
}

static bool has_needed_columns(input_t *input, uint32_t present)
{
	static const struct {
		const char *name;
		uint32_t any_of;
	} needs[] = {
		{ "JobID", HAS(FIELD_JOB_ID) | HAS(FIELD_JOB_ID_RAW) },
		{ "User", HAS(FIELD_USER) },
		{ "State", HAS(FIELD_STATE) },
		{ "Submit", HAS(FIELD_SUBMIT) },
		{ "Elapsed", HAS(FIELD_ELAPSED) | HAS(FIELD_ELAPSED_RAW) |
				     HAS(FIELD_END) },
		{ "ReqTRES",
		  HAS(FIELD_REQ_TRES) | HAS(FIELD_ALLOC_TRES) |
			  HAS(FIELD_REQ_CPUS) | HAS(FIELD_ALLOC_CPUS) |
			  HAS(FIELD_REQ_NODES) | HAS(FIELD_ALLOC_NODES) },
	};
	g_autoptr(GString) missing = g_string_new(NULL);

	if (!(present & HAS(FIELD_START)))
		present &= ~HAS(FIELD_END);
	for (size_t i = 0; i < G_N_ELEMENTS(needs); i++)
		if (!(present & needs[i].any_of))
			g_string_append_printf(missing, "%s%s",
					       missing->len ? ", " : "",
					       needs[i].name);
	return !missing->len ||
	       input_fail(input, "no column for %s; " SACCT_ADVICE,
			  missing->str);
}

static bool choose_columns(reader_t *reader, const char *columns)
{
	input_t *input = reader->accounts.input;
	uint32_t present = 0;

	if (!find_header(&reader->header, input))
		name_columns(&reader->header, input, columns ?: "");
	if (reader->header.separator == ' ')
		return input_fail(
			input,
			"columns padded with blanks have their values cut short; " SACCT_ADVICE);
	reader->count = reader->header.count;
	reader->columns = g_new0(column_t, reader->count);
	for (size_t c = 0; c < reader->count; c++) {
		column_t column = column_named(reader->header.names[c]);

		if (column.field == FIELD_JOB_ID ||
		    column.field == FIELD_JOB_ID_RAW)
			reader->id_column = c;
		reader->columns[c] = column;
		present |= HAS(column.field);
	}
	return has_needed_columns(input, present);
}

/* Dumps that were joined repeat the header. */
static bool is_header(const reader_t *reader, span_t id)
{
	return id.length >= 3 && !g_ascii_strncasecmp(id.text, "job", 3) &&
	       reader->header.line;
}

/* Each value ends with a NUL. */
static void add_row(reader_t *reader, const span_t *values, size_t line)
{
	account_t account = { .line = line };

	for (size_t c = 0; c < reader->count; c++) {
		field_t field = reader->columns[c].field;

		if (field != FIELD_COUNT && !*account_text(&account, field))
			account.fields[field] = values[c].text;
	}
	if (!is_header(reader, values[reader->id_column]))
		accounts_add(&reader->accounts, &account);
}

static void read_quoted_rows(reader_t *reader)
{
	input_t *input = reader->accounts.input;
	row_t row;

	while (input_row(input, reader->header.separator, &row))
		if (row.count >= reader->count && row.filled <= reader->count)
			add_row(reader, row.fields, input_line_number(input));
		else
			workload_skip(reader->accounts.workload, MISSHAPEN,
				      input_line_number(input));
}

static span_t *split(reader_t *reader, const raw_row_t *row)
{
	const char *at = row->text->str;
	span_t *pieces;

	g_array_set_size(reader->pieces, row->pieces);
	pieces = (span_t *) reader->pieces->data;
	for (size_t i = 0; i < row->pieces; i++) {
		const char *start = at + strspn(at, " ");
		const char *end = strchrnul(start, '|');

		at = end + 1;
		while (end > start && end[-1] == ' ')
			end--;
		pieces[i] = (span_t){ start, end - start };
	}
	return pieces;
}

/* The value of each column, or NULL if these lines are not one row. */
static span_t *values_of(reader_t *reader, const raw_row_t *row)
{
	size_t id = reader->id_column;
	span_t *pieces;

	if (row->pieces < reader->count)
		return NULL;
	pieces = split(reader, row);
	if (row->pieces == reader->count && row->lines == 1 &&
	    (column_fits(reader->columns[id], pieces[id]) ||
	     is_header(reader, pieces[id])))
		return pieces;
	return columns_align(pieces, row->pieces, reader->columns,
			     reader->count)
		       ? pieces
		       : NULL;
}

static bool may_begin_row(reader_t *reader, const raw_row_t *row)
{
	const span_t *pieces = split(reader, row);

	for (size_t c = 0; !column_holds_text(reader->columns[c]); c++)
		if (c + 1 == MIN(row->pieces, reader->count) ||
		    !column_fits(reader->columns[c], pieces[c]))
			return c > 1 && c + 1 == row->pieces;
	return true;
}

static void append_lines(raw_row_t *row, const raw_row_t *more)
{
	if (row->lines) {
		g_string_append_c(row->text, '\n');
		row->pieces--;
	} else {
		g_string_truncate(row->text, 0);
		*row = (raw_row_t){ row->text, .line = more->line };
	}
	g_string_append_len(row->text, more->text->str,
			    (gssize) more->text->len);
	row->pieces += more->pieces;
	row->lines += more->lines;
}

static void close_row(reader_t *reader, raw_row_t *row)
{
	span_t *values = row->lines ? values_of(reader, row) : NULL;

	if (values) {
		for (size_t c = 0; c < reader->count; c++)
			((char *) values[c].text)[values[c].length] = '\0';
		add_row(reader, values, row->line);
	} else if (row->lines) {
		workload_skip(reader->accounts.workload, MISSHAPEN, row->line);
	}
	row->lines = 0;
}

static void close_rows(reader_t *reader)
{
	close_row(reader, &reader->whole);
	close_row(reader, &reader->open);
}

/* Line ends in a user's text are as raw as '|', so a row may span lines. */
static void take_line(reader_t *reader)
{
	raw_row_t *whole = &reader->whole, *open = &reader->open;
	raw_row_t *next = &reader->next;

	if (values_of(reader, next)) {
		close_rows(reader);
		append_lines(whole, next);
	} else if (open->lines && open->lines < MOST_ROW_LINES) {
		append_lines(open, next);
		/* Only a line with a bar can complete a row. */
		if (next->pieces > 1 && values_of(reader, open)) {
			append_lines(whole, open);
			open->lines = 0;
		}
	} else if (!next->text->str[strspn(next->text->str, "| \t")]) {
		return;
	} else if (may_begin_row(reader, next)) {
		close_rows(reader);
		append_lines(open, next);
	} else if (whole->lines && whole->lines < MOST_ROW_LINES &&
		   column_holds_text(reader->columns[reader->count - 1])) {
		append_lines(whole, next);
	} else {
		workload_skip(reader->accounts.workload, MISSHAPEN, next->line);
	}
}

static void read_raw_rows(reader_t *reader)
{
	g_autoptr(GString) whole = g_string_new(NULL);
	g_autoptr(GString) open = g_string_new(NULL);
	g_autoptr(GString) next = g_string_new(NULL);
	g_autoptr(GArray) pieces = g_array_new(FALSE, FALSE, sizeof(span_t));
	input_t *input = reader->accounts.input;
	span_t line;

	reader->pieces = pieces;
	reader->whole.text = whole;
	reader->open.text = open;
	while (input_line(input, &line)) {
		g_string_truncate(next, 0);
		g_string_append_len(next, line.text, (gssize) line.length);
		reader->next = (raw_row_t){ next, input_line_number(input), 1,
					    count_pieces(line) };
		take_line(reader);
	}
	close_rows(reader);
}

bool sacct_read_columns(workload_t *workload, input_t *input,
			const char *columns)
{
	reader_t reader = { .accounts = { .workload = workload,
					  .input = input } };

	if (choose_columns(&reader, columns)) {
		input_stop_keeping(input);
		if (reader.header.separator == '|' && !reader.header.is_quoted)
			read_raw_rows(&reader);
		else
			read_quoted_rows(&reader);
	}
	header_clear(&reader.header);
	g_free(reader.columns);
	return accounts_finish(&reader.accounts);
}

bool sacct_read(workload_t *workload, input_t *input)
{
	return sacct_read_columns(workload, input, NULL);
}
