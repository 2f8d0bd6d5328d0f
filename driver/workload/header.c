#include "driver/workload/header.h"

#include <string.h>

#include "driver/workload/reader.h"

/* No header is this long. */
#define MOST_BYTES (1 << 20)

char *header_key(const char *name)
{
	GString *key = g_string_new(NULL);

	for (; *name && *name != ':' && *name != '%'; name++)
		if (!strchr(" _-#", *name))
			g_string_append_c(key, g_ascii_tolower(*name));
	if (*name == ':')
		g_string_append_printf(key, ":%s",
				       name + 1 + strspn(name + 1, " "));
	return g_string_free(key, FALSE);
}

static header_t header_of(const row_t *row, char separator, size_t line)
{
	header_t header = { separator, g_new0(char *, row->count + 1),
			    row->count, line, false };

	for (size_t i = 0; i < row->count; i++)
		header.names[i] = header_key(row->fields[i].text);
	return header;
}

bool header_find(header_t *out, input_t *input,
		 bool (*is_known)(const char *key))
{
	size_t best = 1;
	span_t line;
	row_t row;

	*out = (header_t){ 0 };
	for (const char *separator = "|,;\t "; *separator; separator++) {
		while (input_line_number(input) < OPENING_LINES &&
		       input_line(input, &line) && line.length < MOST_BYTES) {
			bool is_quoted = *line.text == '"';
			header_t header;
			size_t known = 0;

			if (!input_split(input, line, *separator, &row))
				break;
			header = header_of(&row, *separator,
					   input_line_number(input));
			for (size_t i = 0; i < header.count; i++)
				known += is_known(header.names[i]);
			if (known > best) {
				best = known;
				header_clear(out);
				*out = header;
				out->is_quoted = is_quoted;
			} else {
				header_clear(&header);
			}
		}
		input_rewind(input);
	}
	while (input_line_number(input) < out->line && input_line(input, &line))
		continue;
	return out->names;
}

void header_clear(header_t *header)
{
	g_clear_pointer(&header->names, g_strfreev);
}
