/* values.c - the kinds of value that a key can take. */
#include <math.h>
#include <string.h>

#include "core/energy/power.h"

#include "core/site/settings.h"

#define LETTERS_AND_DIGITS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS
#define HOST_LETTERS LETTERS_AND_DIGITS "_.-"

enum {
	MINUTE = 60,
	HOUR = 60 * MINUTE,
	DAY = 24 * HOUR,
	MAX_LIFETIME_DAYS = 10000000,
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

motley_status_t motley_parse_lifetime(void *field, const char *text,
				      const motley_key_t *key G_GNUC_UNUSED,
				      motley_error_t *err)
{
	double seconds = duration_seconds(text);

	if (seconds <= 0 || seconds / DAY > MAX_LIFETIME_DAYS)
		return motley_error_set(
			err, MOTLEY_INVALID,
			"a time above 0 and up to %d days, as minutes, HH:MM:SS or D-HH, such as 365-0 for a year",
			MAX_LIFETIME_DAYS);
	*(double *) field = seconds;
	return MOTLEY_OK;
}

motley_status_t motley_parse_factor(void *field, const char *text,
				    const motley_key_t *key G_GNUC_UNUSED,
				    motley_error_t *err)
{
	char *end;
	double factor = g_ascii_strtod(text, &end);

	if (*end || !(factor >= 1e-6 && factor <= 1e6))
		return motley_error_set(
			err, MOTLEY_INVALID,
			"a number from 0.000001 to 1000000, such as 1.5");
	*(double *) field = factor;
	return MOTLEY_OK;
}

motley_status_t motley_parse_bandwidth(void *field, const char *text,
				       const motley_key_t *key G_GNUC_UNUSED,
				       motley_error_t *err)
{
	static const char prefixes[] = "KMGT";
	char *end;
	double bytes = g_ascii_strtod(text, &end);
	const char *prefix =
		*end ? strchr(prefixes, g_ascii_toupper(*end)) : NULL;

	if (prefix) {
		bytes *= pow(1000, (double) (prefix - prefixes + 1));
		end++;
	}
	/* Gb and GB differ eightfold, so only "bit" in full means bits. */
	if (!g_ascii_strcasecmp(end, "bit") ||
	    !g_ascii_strcasecmp(end, "bit/s"))
		bytes /= 8;
	else if (*end && strcmp(end, "B") != 0 && strcmp(end, "B/s") != 0)
		bytes = 0;
	if (!(bytes >= 1 && bytes <= 1e18))
		return motley_error_set(
			err, MOTLEY_INVALID,
			"bytes per second, such as 500M or 12.5G, or bits, such as 100Gbit");
	*(double *) field = bytes;
	return MOTLEY_OK;
}

/* Past the "[1-4,7]" that starts at text; NULL if it is anything else. */
static const char *skip_ranges(double *count, const char *text)
{
	char *end;

	do {
		guint64 first, last;

		if (!g_ascii_isdigit(text[1]))
			return NULL;
		last = first = g_ascii_strtoull(text + 1, &end, 10);
		if (*end == '-' && g_ascii_isdigit(end[1]))
			last = g_ascii_strtoull(end + 1, &end, 10);
		if (last < first || last == G_MAXUINT64)
			return NULL;
		*count += (double) (last - first) + 1;
		text = end;
	} while (*text == ',');
	return *text == ']' ? text + 1 : NULL;
}

double motley_host_list_size(const char *text)
{
	double total = 0;

	while (*(text += strspn(text, ", "))) {
		double hosts = 1;

		while (!strchr(", ", *(text += strspn(text, HOST_LETTERS)))) {
			double count = 0;

			if (*text != '[' || !(text = skip_ranges(&count, text)))
				return -1;
			hosts *= count;
		}
		total += hosts;
	}
	return total;
}

motley_status_t motley_parse_host_list(void *field, const char *text,
				       const motley_key_t *key G_GNUC_UNUSED,
				       motley_error_t *err)
{
	double size = motley_host_list_size(text);

	if (size < 1 || size > MOTLEY_MAX_HOSTS)
		return motley_error_set(err, MOTLEY_INVALID,
					"a host list such as n[01-16,20],big1");
	*(char **) field = g_strdup(text);
	return MOTLEY_OK;
}

motley_status_t motley_parse_ends(void *field, const char *text,
				  const motley_key_t *key, motley_error_t *err)
{
	if (motley_host_list_size(text) != 2)
		return motley_error_set(
			err, MOTLEY_INVALID,
			"two nodes or switches, such as leaf1,leaf2");
	return motley_parse_host_list(field, text, key, err);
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

motley_status_t motley_parse_series(void *field, const char *text,
				    const motley_key_t *key G_GNUC_UNUSED,
				    motley_error_t *err)
{
	g_auto(GStrv) words = g_strsplit(text, ",", -1);
	motley_series_t series = { 0 };

	for (char **word = words; *word; word++) {
		char *end;
		double value = g_ascii_strtod(*word, &end);

		if (*end || !(value >= 1 && value <= 1e6) ||
		    series.count == MOTLEY_MOST_PSTATES)
			return motley_error_set(
				err, MOTLEY_INVALID,
				"up to %d numbers from 1 to a million, with commas between",
				MOTLEY_MOST_PSTATES);
		series.at[series.count++] = (float) value;
	}
	*(motley_series_t *) field = series;
	return MOTLEY_OK;
}

motley_status_t motley_parse_frequencies(void *field, const char *text,
					 const motley_key_t *key,
					 motley_error_t *err)
{
	const motley_series_t *mhz = field;
	bool valid = motley_parse_series(field, text, key, err) == MOTLEY_OK;

	for (uint32_t i = 0; valid && i < mhz->count; i++)
		valid = mhz->at[i] >= 100 && mhz->at[i] <= 20000 &&
			(!i || mhz->at[i] < mhz->at[i - 1]);
	return valid ? MOTLEY_OK
		     : motley_error_set(
			       err, MOTLEY_INVALID,
			       "up to %d frequencies in MHz, highest first, such as 2250,2000,1500",
			       MOTLEY_MOST_PSTATES);
}
