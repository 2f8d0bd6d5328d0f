/* values.c - the kinds of value that a key can take. */
#include <string.h>

#include "core/site/settings.h"

#define LETTERS_AND_DIGITS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS

enum {
	MINUTE = 60,
	HOUR = 60 * MINUTE,
	DAY = 24 * HOUR,
};

motley_status_t motley_parse_choice(void *field, const char *text,
				    const motley_key_t *key,
				    motley_error_t *err)
{
	g_autofree char *choices = NULL;

	for (int i = 0; key->choices[i]; i++) {
		if (!g_ascii_strcasecmp(text, key->choices[i])) {
			*(int *) field = i;
			return MOTLEY_OK;
		}
	}
	choices = g_strjoinv(", ", (char **) key->choices);
	return motley_error_set(err, MOTLEY_INVALID, "one of %s", choices);
}

motley_status_t motley_parse_count(void *field, const char *text,
				   const motley_key_t *key, motley_error_t *err)
{
	guint64 count;

	if (!g_ascii_string_to_unsigned(text, 10, key->min, key->max, &count,
					NULL))
		return motley_error_set(
			err, MOTLEY_INVALID,
			"a whole number from %u to %u, in digits only",
			key->min, key->max);
	*(guint *) field = (guint) count;
	return MOTLEY_OK;
}

/* Negative unless text is in one of Slurm's time formats. */
static double duration_seconds(const char *text)
{
	static const struct {
		const char *separators;
		int units[4];
	} formats[] = {
		{ "", { MINUTE } },
		{ ":", { MINUTE, 1 } },
		{ "::", { HOUR, MINUTE, 1 } },
		{ "-", { DAY, HOUR } },
		{ "-:", { DAY, HOUR, MINUTE } },
		{ "-::", { DAY, HOUR, MINUTE, 1 } },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
		const char *separator = formats[i].separators;
		const int *unit = formats[i].units;
		double seconds = 0;
		char *end;

		for (const char *at = text; g_ascii_isdigit(*at);
		     at = end + 1) {
			seconds += (double) g_ascii_strtoull(at, &end, 10) *
				   *unit++;
			if (*end != *separator++)
				break;
			if (!*end)
				return seconds;
		}
	}
	return -1;
}

motley_status_t motley_parse_duration(void *field, const char *text,
				      const motley_key_t *key,
				      motley_error_t *err)
{
	double seconds = duration_seconds(text);

	if (seconds < 0 || seconds > key->max)
		return motley_error_set(
			err, MOTLEY_INVALID,
			"a time of at most %u days, as minutes, MM:SS, HH:MM:SS or D-HH[:MM[:SS]]",
			key->max / DAY);
	*(double *) field = seconds;
	return MOTLEY_OK;
}

/* Past the "[1-4,7]" that starts at text; NULL if it is anything else. */
static const char *skip_ranges(const char *text)
{
	char *end;

	do {
		guint64 first;

		if (!g_ascii_isdigit(text[1]))
			return NULL;
		first = g_ascii_strtoull(text + 1, &end, 10);
		if (*end == '-' && g_ascii_isdigit(end[1]) &&
		    g_ascii_strtoull(end + 1, &end, 10) < first)
			return NULL;
		text = end;
	} while (*text == ',');
	return *text == ']' ? text + 1 : NULL;
}

motley_status_t motley_parse_host_list(void *field, const char *text,
				       const motley_key_t *key G_GNUC_UNUSED,
				       motley_error_t *err)
{
	const char *at = text;

	while (at && *at) {
		size_t plain = strspn(at, LETTERS_AND_DIGITS "_.-, ");

		if (plain)
			at += plain;
		else
			at = *at == '[' ? skip_ranges(at) : NULL;
	}
	if (!at || !strpbrk(text, LETTERS_AND_DIGITS))
		return motley_error_set(err, MOTLEY_INVALID,
					"a host list such as n[01-16,20],big1");
	*(char **) field = g_strdup(text);
	return MOTLEY_OK;
}

motley_status_t motley_parse_name(void *field, const char *text,
				  const motley_key_t *key, motley_error_t *err)
{
	size_t length = strspn(text, LETTERS_AND_DIGITS "_.+-");

	if (text[length] || length > key->max)
		return motley_error_set(
			err, MOTLEY_INVALID,
			"a name of up to %u letters, digits and _.+-",
			key->max);
	*(char **) field = g_strdup(text);
	return MOTLEY_OK;
}
