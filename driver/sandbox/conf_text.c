#include "driver/sandbox/conf_text.h"

#include <errno.h>
#include <stdio.h>

#define MAX_BYTES (4 << 20)
#define SPACE " \t\r"

motley_status_t conf_text_read(char **out, const char *path,
			       motley_error_t *err)
{
	FILE *file = strcmp(path, "-") ? fopen(path, "re") : stdin;
	g_autofree char *text = g_malloc(MAX_BYTES + 2);
	size_t size = file ? fread(text, 1, MAX_BYTES + 1, file) : 0;
	const char *fault = NULL;

	if (!file || ferror(file))
		fault = g_strerror(errno);
	else if (size > MAX_BYTES)
		fault = "larger than 4 MiB";
	else if (memchr(text, '\0', size))
		fault = "not plain text; save it as UTF-8";
	if (file && file != stdin)
		fclose(file);
	if (fault)
		return motley_error_set(err, MOTLEY_INVALID, "%s: %s", path,
					fault);
	text[size] = '\0';
	*out = g_strdup(text +
			(g_str_has_prefix(text, "\xef\xbb\xbf") ? 3 : 0));
	return MOTLEY_OK;
}

char *conf_text_next_line(const char **text, unsigned *count)
{
	GString *line;
	bool continued;

	if (!**text)
		return NULL;
	line = g_string_new(NULL);
	do {
		size_t length = strcspn(*text, "#\r\n");

		while (length && g_ascii_isspace((*text)[length - 1]))
			length--;
		continued = length && (*text)[length - 1] == '\\';
		g_string_append_len(line, *text, length - continued);
		*text += strcspn(*text, "\r\n");
		*text += **text == '\r';
		*text += **text == '\n';
		++*count;
	} while (continued);
	return g_strstrip(g_string_free(line, false));
}

motley_status_t conf_text_pairs(char ***out, const char *line,
				motley_error_t *err)
{
	g_autoptr(GStrvBuilder) pairs = g_strv_builder_new();

	while (*(line += strspn(line, SPACE))) {
		g_autofree char *key =
			g_strndup(line, strcspn(line, SPACE "="));
		g_autofree char *value = NULL;
		bool quoted;

		line += strlen(key);
		line += strspn(line, SPACE);
		if (!*key || *line++ != '=')
			return motley_error_set(err, MOTLEY_INVALID,
						"'%.40s' is not Key=Value",
						key);
		line += strspn(line, SPACE);
		quoted = *line == '"';
		line += quoted;
		value = g_strndup(line, strcspn(line, quoted ? "\"" : SPACE));
		line += strlen(value);
		if (quoted && *line++ != '"')
			return motley_error_set(err, MOTLEY_INVALID,
						"%.40s has no closing quote",
						key);
		g_strv_builder_add(pairs, key);
		g_strv_builder_add(pairs, value);
	}
	*out = g_strv_builder_end(pairs);
	return MOTLEY_OK;
}

bool conf_text_key_in(const char *key, const char *words)
{
	while (*words) {
		size_t length = strcspn(words, "|");

		if (!g_ascii_strncasecmp(key, words, length) && !key[length])
			return true;
		words += length + (words[length] == '|');
	}
	return false;
}

void conf_text_append(GString *text, const char *key, const char *value)
{
	const char *quote = !*value || strpbrk(value, SPACE) ? "\"" : "";

	g_string_append_printf(text, "%s=%s%s%s", key, quote, value, quote);
}
