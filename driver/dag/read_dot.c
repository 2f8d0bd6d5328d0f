/*
 * read_dot.c - DOT, parsed by Graphviz's gvpr. Graphviz's licence rules out its
 * library, and dot lays a graph out even for -Tdot_json.
 */
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "driver/dag/formats.h"

#define FLOP_PER_SECOND 1e9 /* of a machine of speed 1 */

enum {
	FIELDS = 4,
	MOST_MEMORY = 4, /* GiB; "{a b ...} -> {c d ...}" multiplies edges */
};

/* Records of a letter and FIELDS texts, each as its length, ':' and itself. */
static const char program[] =
	"BEGIN { void put(string s) { printf(\"%d:%s\", length(s), s); } }"
	"BEG_G { printf(isDirect($G) ? \"G0:0:0:0:\" : \"U0:0:0:0:\"); }"
	"N { printf(\"N\"); put($.name); put(aget($, \"time\"));"
	"  put(aget($, \"Weight\")); put(aget($, \"size\")); }"
	"E { printf(\"E\"); put($.tail.name); put($.head.name);"
	"  put(aget($, \"Weight\")); put(aget($, \"size\")); }";

static void prepare_child(void *source)
{
	struct rlimit memory = { (rlim_t) MOST_MEMORY << 30,
				 (rlim_t) MOST_MEMORY << 30 };

	dup2(fileno(source), STDIN_FILENO);
	setrlimit(RLIMIT_AS, &memory);
}

/* Lines that were passed over stay as empty ones, to keep the numbering. */
static FILE *copy_to_memory_file(input_t *input)
{
	size_t skipped = input_line_number(input);
	g_autoptr(GString) text = whole_text(input);
	FILE *file =
		text ? fdopen(memfd_create("dot", MFD_CLOEXEC), "w+") : NULL;

	while (file && skipped--)
		fputc('\n', file);
	if (file && fputs(text->str, file) != EOF && !fflush(file) &&
	    !fseek(file, 0, SEEK_SET))
		return file;
	input_fail_at(input, 0, "%s", g_strerror(errno));
	if (file)
		fclose(file);
	return NULL;
}

/* gvpr exits with 0 after these, and reads the name 1b as two tasks. */
static void check_complaints(input_t *input, const char *complaints, int status)
{
	const char *cause = strstr(complaints, "syntax ");

	if (!cause && (status || strstr(complaints, "Error: ")))
		cause = *complaints ? complaints : "gvpr could not read it";
	if (cause)
		input_fail_at(input, 0, "bad DOT: %.*s",
			      (int) strcspn(cause, "\n"), cause);
}

/* Returns the records, or NULL on failure. */
static char *run_gvpr(input_t *input)
{
	const char *command[] = { "gvpr", "-q", program, NULL };
	g_autofree char *records = NULL, *complaints = NULL;
	g_autoptr(GError) error = NULL;
	FILE *source = copy_to_memory_file(input);
	int status = 0;

	if (!source)
		return NULL;
	if (!g_spawn_sync(NULL, (char **) command, NULL, G_SPAWN_SEARCH_PATH,
			  prepare_child, source, &records, &complaints, &status,
			  &error))
		input_fail_at(input, 0,
			      "reading DOT needs gvpr, from Graphviz: %s",
			      error->message);
	else
		check_complaints(input, complaints, status);
	fclose(source);
	return input_failed(input) ? NULL : g_steal_pointer(&records);
}

/* Moves each text over its ':' to make room for a NUL. */
static bool split_record(const char **fields, char **at)
{
	for (int i = 0; i < FIELDS; i++) {
		size_t length = g_ascii_strtoull(*at, at, 10);

		if (**at != ':' || strnlen(*at + 1, length) < length)
			return false;
		fields[i] = memmove(*at, *at + 1, length);
		*at += length;
		*(*at)++ = 0;
	}
	return true;
}

static bool take_node(draft_t *draft, const char *const *fields)
{
	const char *seconds = *fields[1] ? fields[1] : fields[2];

	if (!draft_task(draft, fields[0], 0))
		return false;
	if (*seconds)
		return draft_time(draft, seconds, 1, 0);
	return !*fields[3] || draft_time(draft, fields[3], FLOP_PER_SECOND, 0);
}

static bool take_edge(draft_t *draft, const char *const *fields)
{
	const char *bytes = *fields[3] ? fields[3] : fields[2];

	return draft_edge(draft, fields[0], fields[1], *bytes ? bytes : NULL,
			  0);
}

bool read_dot(draft_t *draft, input_t *input)
{
	g_autofree char *records = run_gvpr(input);
	uint32_t graphs = 0;

	for (char *at = records; at && *at && !input_failed(input);) {
		const char *fields[FIELDS];
		char kind = *at++;

		if (!split_record(fields, &at))
			input_fail_at(input, 0, "gvpr's answer is garbled");
		else if (*fields[0] == '%')
			input_fail_at(
				input, 0,
				"a name begins with '%%', and Graphviz loses such names");
		else if (kind == 'N')
			take_node(draft, fields);
		else if (kind == 'E')
			take_edge(draft, fields);
		else if (kind == 'U')
			input_fail_at(
				input, 0,
				"the edges have no direction; write 'digraph' and '->'");
		else if (graphs++)
			input_fail_at(input, 0, "holds more than one graph");
	}
	return !input_failed(input);
}
