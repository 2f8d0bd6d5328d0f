#include "core/error.h"

motley_status_t motley_error_set(motley_error_t *err, motley_status_t status,
				 const char *format, ...)
{
	char raw[sizeof(err->text)];
	g_autofree char *clean = NULL;
	va_list args;

	if (!err)
		return status;
	va_start(args, format);
	g_vsnprintf(raw, sizeof(raw), format, args);
	va_end(args);
	/* Messages quote their input, which may hold anything. */
	clean = motley_printable(raw);
	g_strlcpy(err->text, clean, sizeof(err->text));
	return status;
}

char *motley_printable(const char *text)
{
	g_autofree char *valid = g_utf8_make_valid(text, -1);
	GString *out = g_string_new(NULL);

	for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
		gunichar letter = g_utf8_get_char(at);

		g_string_append_unichar(
			out, g_unichar_iscntrl(letter) ? '?' : letter);
	}
	return g_string_free(out, FALSE);
}
