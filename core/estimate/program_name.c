/* program_name.c - strip a name of what changes from run to run. */
#include "core/estimate/program_name.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>

#define MAX_TEXT_BYTES 512
#define DIGITS "0123456789"
#define HEX_DIGITS DIGITS "abcdefABCDEF"
#define MIN_HASH_LENGTH 7
/* Longer numbers are job ids, dates and seeds, not parameters. */
#define MAX_PARAMETER_DIGITS 4

static bool is_letter(char c)
{
	return g_ascii_isalpha(c) || (c & 0x80);
}

static bool is_separator(char c)
{
	return c && !is_letter(c) && !g_ascii_isdigit(c);
}

/* In pattern, 9 is a digit, x a hexadecimal one and - any separator. */
static bool matches(const char *text, const char *pattern)
{
	for (; *pattern; text++, pattern++) {
		bool same = *text == *pattern;

		if (*pattern == '9')
			same = g_ascii_isdigit(*text);
		else if (*pattern == 'x')
			same = g_ascii_isxdigit(*text);
		else if (*pattern == '-')
			same = is_separator(*text);
		if (!same)
			return false;
	}
	return !g_ascii_isdigit(*text);
}

/* The length of the UUID, date, hash or serial number at text, or 0. */
static size_t stamp_length(const char *text, bool starts_word)
{
	static const char *const patterns[] = {
		"xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx",
		"9999-99-99T99-99-99",
		"9999-99-99-99-99-99",
		"9999-99-99",
		"99-99-9999",
		"99999999T999999",
		"99:99:99",
	};
	size_t digits = strspn(text, DIGITS);
	size_t hex = starts_word ? strspn(text, HEX_DIGITS) : 0;

	for (size_t i = 0; (digits || hex) && i < G_N_ELEMENTS(patterns); i++)
		if (matches(text, patterns[i]))
			return strlen(patterns[i]);
	if (hex >= MIN_HASH_LENGTH && !is_letter(text[hex]) &&
	    strcspn(text, DIGITS) < hex)
		return hex;
	if (digits > MAX_PARAMETER_DIGITS || (digits > 1 && *text == '0'))
		return digits;
	return 0;
}

static void trim_separators(GString *name)
{
	while (name->len && is_separator(name->str[name->len - 1]))
		g_string_truncate(name, name->len - 1);
}

/* Returns whether a stamp came after the last word that was kept. */
static bool append_without_stamps(GString *name, const char *text)
{
	bool ends_in_stamp = false;

	for (const char *at = text; *at;) {
		bool starts_word = at == text || is_separator(at[-1]);
		size_t length = stamp_length(at, starts_word);

		if (length) {
			if (!is_letter(at[length]))
				trim_separators(name);
			ends_in_stamp = true;
		} else {
			length = MAX(strspn(at, DIGITS), 1);
			ends_in_stamp = ends_in_stamp && is_separator(*at);
			if (name->len || !is_separator(*at))
				g_string_append_len(name, at, (gssize) length);
		}
		at += length;
	}
	return ends_in_stamp;
}

static void drop_last_number(GString *name)
{
	while (name->len && g_ascii_isdigit(name->str[name->len - 1]))
		g_string_truncate(name, name->len - 1);
	trim_separators(name);
}

/* Cut a script's suffix off text and return it, or "". */
static const char *cut_suffix(char *text)
{
	static const char *const suffixes[] = { ".sh",	".slurm", ".sbatch",
						".job", ".sub",	  ".py",
						".R" };
	char *dot = strrchr(text, '.');

	for (size_t i = 0; dot && i < G_N_ELEMENTS(suffixes); i++)
		if (!strcmp(dot, suffixes[i])) {
			*dot = '\0';
			return suffixes[i];
		}
	return "";
}

/* The start of text, with _ for each byte that is not printable UTF-8. */
static char *printable_copy(const char *text)
{
	char *copy = g_strndup(text, strnlen(text, MAX_TEXT_BYTES));

	for (char *at = copy; *at; at = g_utf8_next_char(at)) {
		gunichar c = g_utf8_get_char_validated(at, -1);

		if (!g_unichar_validate(c) || !g_unichar_isprint(c))
			*at = '_';
	}
	return copy;
}

char *motley_program_name(const char *text)
{
	g_autofree char *stem = printable_copy(text);
	const char *suffix = cut_suffix(stem);
	GString *name = g_string_new(NULL);
	bool ends_in_stamp = append_without_stamps(name, stem);
	bool has_letter = false;
	const char *end;

	trim_separators(name);
	if (!ends_in_stamp)
		drop_last_number(name);
	g_string_append(name, name->len ? suffix : "");
	g_utf8_validate_len(name->str, MIN(name->len, MOTLEY_PROGRAM_MAX_BYTES),
			    &end);
	for (const char *at = name->str; at < end; at++)
		has_letter = has_letter || is_letter(*at);
	g_string_truncate(name, has_letter ? (gsize) (end - name->str) : 0);
	return g_string_free(name, FALSE);
}
