#include "driver/input.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

enum {
	CHUNK = 128 << 10, /* stays in the processor's cache */
	MOST_HELD = 64 << 20,
	MOST_FIELDS = 1 << 20,
	MOST_QUOTED_LINES = 1000,
};

struct input {
	char *name;
	gzFile file;
	motley_error_t *err;
	uint32_t most_mebibytes;
	uint64_t bytes_read;
	GString *held;
	size_t next; /* where the next line begins in held */
	size_t line;
	char newline;
	bool keeping, ended;
	bool failed;
	bool broken; /* the failure was in reading, so a rewind keeps it */
	GString *row_text;
	span_t *fields;
	size_t field_count, field_room;
};

G_GNUC_PRINTF(3, 0)
static void record_failure(input_t *input, size_t line, const char *format,
			   va_list args)
{
	g_autofree char *cause = g_strdup_vprintf(format, args);

	if (input->failed)
		return;
	input->failed = true;
	if (line)
		motley_error_set(input->err, MOTLEY_INVALID, "%s:%zu: %s",
				 input->name, line, cause);
	else
		motley_error_set(input->err, MOTLEY_INVALID, "%s: %s",
				 input->name, cause);
}

bool input_fail_at(input_t *input, size_t line, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	record_failure(input, line, format, args);
	va_end(args);
	return false;
}

bool input_fail(input_t *input, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	record_failure(input, input->line, format, args);
	va_end(args);
	return false;
}

static bool within_limit(input_t *input, uint64_t bytes)
{
	return bytes <= (uint64_t) input->most_mebibytes << 20 ||
	       input_fail_at(input, 0, "larger than the limit of %u MiB",
			     input->most_mebibytes);
}

static bool check_chunk(input_t *input, const char *chunk, int length)
{
	int status;

	gzerror(input->file, &status);
	if (status != Z_OK)
		return input_fail_at(
			input, 0, "%s",
			status == Z_ERRNO
				? g_strerror(errno)
				: "the gzip data is damaged or cut short");
	if (memchr(chunk, 0, length))
		return input_fail_at(
			input, 0,
			"holds NUL bytes, as binary and UTF-16 files do; save it as UTF-8 text");
	return within_limit(input, input->bytes_read += length);
}

static bool read_chunk(input_t *input)
{
	GString *held = input->held;
	size_t before;
	int length;

	if (!input->keeping) {
		g_string_erase(held, 0, (gssize) input->next);
		input->next = 0;
	}
	before = held->len;
	if (before > MOST_HELD) {
		input->broken = true;
		return input_fail_at(input, input->line + 1,
				     "%d MiB without a complete row",
				     MOST_HELD >> 20);
	}
	g_string_set_size(held, before + CHUNK);
	length = gzread(input->file, held->str + before, CHUNK);
	g_string_truncate(held, before + MAX(length, 0));
	input->ended = length < CHUNK;
	input->broken = !check_chunk(input, held->str + before, length);
	return !input->broken;
}

static bool open_file(input_t *input, int fd)
{
	struct stat facts;

	if (fd < 0)
		return input_fail(input, "%s", g_strerror(errno));
	input->file = gzdopen(fd, "r");
	if (!input->file) {
		close(fd);
		return input_fail(input, "%s", g_strerror(ENOMEM));
	}
	return fstat(fd, &facts) || within_limit(input, facts.st_size);
}

input_t *input_open(const char *path, uint32_t most_mebibytes,
		    motley_error_t *err)
{
	g_autoptr(input_t) input = g_new(input_t, 1);
	bool is_stdin = !strcmp(path, "-");

	*input = (input_t){
		.name = g_strdup(is_stdin ? "standard input" : path),
		.err = err,
		.most_mebibytes = most_mebibytes,
		.held = g_string_new(NULL),
		.row_text = g_string_new(NULL),
		.keeping = true,
	};
	if (!open_file(input, is_stdin ? dup(STDIN_FILENO)
				       : open(path, O_RDONLY | O_CLOEXEC)) ||
	    !read_chunk(input))
		return NULL;
	if (g_str_has_prefix(input->held->str, "\xef\xbb\xbf"))
		g_string_erase(input->held, 0, 3);
	/* Spreadsheets on a Mac still offer to end lines with CR alone. */
	input->newline = '\n';
	if (!strchr(input->held->str, '\n') && strchr(input->held->str, '\r'))
		input->newline = '\r';
	return g_steal_pointer(&input);
}

bool input_line(input_t *input, span_t *line)
{
	while (!input->failed) {
		const char *start = input->held->str + input->next;
		size_t left = input->held->len - input->next;
		const char *end = memchr(start, input->newline, left);
		size_t length = end ? (size_t) (end - start) : left;

		if (!end && !input->ended) {
			read_chunk(input);
			continue;
		}
		if (!left)
			break;
		input->next += length + (end != NULL);
		input->line++;
		while (length && start[length - 1] == '\r')
			length--;
		*line = (span_t){ start, length };
		return true;
	}
	return false;
}

static bool is_blank(char c, char separator)
{
	return c == ' ' || (c == '\t' && separator != '\t');
}

static char *skip_blanks(char *at, char separator)
{
	while (is_blank(*at, separator))
		at++;
	return at;
}

static char *field_end(char *at, char separator)
{
	return separator == ' ' ? at + strcspn(at, " \t")
				: strchrnul(at, separator);
}

/* Follows the text of a row: is a quoted field open after this line? */
static bool ends_in_quotes(span_t line, char separator, bool quoted)
{
	bool may_open = !quoted;

	for (size_t i = 0; i < line.length; i++) {
		char c = line.text[i];

		if (c == '"' && (quoted || may_open)) {
			may_open = quoted;
			quoted = !quoted;
		} else if (!quoted) {
			may_open = c == separator ||
				   (is_blank(c, separator) &&
				    (may_open || separator == ' '));
		}
	}
	return quoted;
}

static bool gather_row(input_t *input, span_t line, char separator)
{
	size_t first = input->line;
	bool quoted = false;

	g_string_truncate(input->row_text, 0);
	do {
		g_string_append_len(input->row_text, line.text,
				    (gssize) line.length);
		if (memchr(line.text, '"', line.length))
			quoted = ends_in_quotes(line, separator, quoted);
		if (!quoted)
			return true;
		g_string_append_c(input->row_text, '\n');
	} while (input->line - first < MOST_QUOTED_LINES &&
		 input_line(input, &line));
	return input_fail_at(input, first, "a quote is never closed");
}

/* Unquote in place. Returns the end of the text; *at moves past the field. */
static char *unquote(char **at, char separator)
{
	char *to = *at;
	char *from = *at + 1;

	for (; *from && (*from != '"' || *++from == '"'); from++)
		*to++ = *from;
	*at = field_end(from, separator);
	memmove(to, from, *at - from);
	return to + (*at - from);
}

static bool make_room_for_field(input_t *input)
{
	if (input->field_count < input->field_room)
		return true;
	if (input->field_room >= MOST_FIELDS)
		return input_fail(input, "more than %d fields", MOST_FIELDS);
	input->field_room = MAX(16, 2 * input->field_room);
	input->fields = g_renew(span_t, input->fields, input->field_room);
	return true;
}

/* By hand because libcsv, a byte at a time, would take most of a run. */
bool input_split(input_t *input, span_t line, char separator, row_t *row)
{
	size_t filled = 0;
	bool more = true;

	if (!gather_row(input, line, separator))
		return false;
	input->field_count = 0;
	for (char *at = input->row_text->str; more; at++) {
		char *start = at = skip_blanks(at, separator);
		char *end;

		if (separator == ' ' && !*at)
			break;
		if (*at == '"')
			end = unquote(&at, separator);
		else
			end = at = field_end(at, separator);
		more = *at;
		while (end > start && is_blank(end[-1], separator))
			end--;
		*end = 0;
		if (!make_room_for_field(input))
			return false;
		input->fields[input->field_count++] =
			(span_t){ start, end - start };
		if (end > start)
			filled = input->field_count;
	}
	*row = (row_t){ input->fields, input->field_count, filled };
	return true;
}

/* "#" alone in the first field is the heading of a column of numbers. */
static bool is_comment(span_t line, char separator)
{
	const char *start = line.text + strspn(line.text, " \t");

	return *start == '#' && (separator == ' ' || start[1] != separator);
}

/* "#7,1.5,2" may be a row switched off, or one whose name begins so. */
static bool may_be_row(span_t line, char separator)
{
	const char *last = memrchr(line.text, separator, line.length);

	return last && separator != ' ' && *line.text == '#' &&
	       !strchr("# \t", line.text[1]) &&
	       strchr("0123456789Xx\r\n", last[1]);
}

bool input_row(input_t *input, char separator, row_t *row)
{
	span_t line;

	while (input_line(input, &line)) {
		if (!is_comment(line, separator)) {
			if (input_split(input, line, separator, row) &&
			    row->filled)
				return true;
		} else if (may_be_row(line, separator)) {
			input_fail(
				input,
				"this may be a comment or a row; put a space after '#', or quote the first field");
		}
	}
	return false;
}

void input_rewind(input_t *input)
{
	g_assert(input->keeping);
	input->next = 0;
	input->line = 0;
	input->failed = input->broken;
}

void input_stop_keeping(input_t *input)
{
	input->keeping = false;
}

const char *input_name(const input_t *input)
{
	return input->name;
}

size_t input_line_number(const input_t *input)
{
	return input->line;
}

bool input_failed(const input_t *input)
{
	return input->failed;
}

void input_close(input_t *input)
{
	if (!input)
		return;
	if (input->file)
		gzclose(input->file);
	g_string_free(input->held, TRUE);
	g_string_free(input->row_text, TRUE);
	g_free(input->fields);
	g_free(input->name);
	g_free(input);
}
