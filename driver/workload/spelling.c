#include "driver/workload/spelling.h"

#include <math.h>
#include <string.h>
#include <time.h>

#include "driver/decimal.h"

#define DIGITS "0123456789"
/* Smaller numbers may be a spreadsheet's count of days. */
#define LEAST_EPOCH 1e6
#define MOST_EPOCH 1e10

static const char *const days[] = { "%Y-%m-%d",	   "%Y/%m/%d",
				    "%Y.%m.%d",	   "%d.%m.%Y",
				    "%d %b %Y",	   "%d-%b-%Y",
				    "%b %d %Y",	   "%b %d, %Y",
				    "%a %d %b %Y", "%a, %d %b %Y",
				    "%a %b %d %Y", "%a, %b %d, %Y",
				    "%a %Y-%m-%d", NULL };
static const char *const days_first[] = { "%d/%m/%Y", "%d-%m-%Y", NULL };
static const char *const months_first[] = { "%m/%d/%Y", "%m-%d-%Y", NULL };
static const char *const stamps[] = { "%a %b %d %T %Y", "%b %d %T %Y", NULL };
static const char *const clocks[] = { "%I:%M:%S %p", "%I:%M %p", "%T", "%R",
				      NULL };

/* The rest of text after the first form that fits, or NULL. */
static const char *match(struct tm *when, const char *text,
			 const char *const *forms)
{
	for (; *forms; forms++) {
		struct tm tried = *when;
		const char *rest = strptime(text, *forms, &tried);

		if (rest && tried.tm_year >= 70 &&
		    g_date_valid_dmy(tried.tm_mday, tried.tm_mon + 1,
				     tried.tm_year + 1900)) {
			*when = tried;
			return rest;
		}
	}
	return NULL;
}

static const char *match_either_order(struct tm *when, bool *ambiguous,
				      calendar_t *calendar, const char *text)
{
	struct tm by_day = *when, by_month = *when;
	const char *after_day = match(&by_day, text, days_first);
	const char *after_month = match(&by_month, text, months_first);

	if (!calendar->order && after_day && after_month)
		*ambiguous = by_day.tm_mon != by_month.tm_mon;
	else if (!calendar->order && (after_day || after_month))
		calendar->order = after_day ? DAY_FIRST : MONTH_FIRST;
	*when = calendar->order == DAY_FIRST ? by_day : by_month;
	return calendar->order == DAY_FIRST ? after_day : after_month;
}

static bool apply_zone(double *out, calendar_t *calendar, struct tm *when,
		       const char *zone)
{
	gint64 seconds = timegm(when);

	zone += strspn(zone, " ");
	if (!*zone) {
		int interval;

		if (!calendar->local)
			calendar->local = g_time_zone_new_local();
		interval = g_time_zone_adjust_time(
			calendar->local, G_TIME_TYPE_DAYLIGHT, &seconds);
		seconds -= g_time_zone_get_offset(calendar->local, interval);
	} else if (strcmp(zone, "UTC") != 0 && strcmp(zone, "GMT") != 0) {
		zone = strptime(zone, "%z", when);
		if (!zone || *zone)
			return false;
		seconds -= when->tm_gmtoff;
	}
	*out = (double) seconds;
	return *out < MOST_EPOCH;
}

date_result_t date_parse(double *out, calendar_t *calendar, const char *text)
{
	struct tm when = { 0 };
	bool ambiguous = false;
	const char *rest;

	if (decimal_parse(out, text, strlen(text), '.'))
		return *out >= LEAST_EPOCH && *out < MOST_EPOCH
			       ? DATE_READ
			       : DATE_UNREADABLE;
	rest = match(&when, text, days)
		       ?: match_either_order(&when, &ambiguous, calendar, text);
	if (rest)
		rest = match(&when, rest + strspn(rest, "Tt ,-_"), clocks);
	else
		rest = match(&when, text, stamps);
	if (rest && *rest == '.')
		rest += 1 + strspn(rest + 1, DIGITS);
	if (!rest || !apply_zone(out, calendar, &when, rest))
		return DATE_UNREADABLE;
	return ambiguous ? DATE_AMBIGUOUS : DATE_READ;
}

void calendar_clear(calendar_t *calendar)
{
	g_clear_pointer(&calendar->local, g_time_zone_unref);
}

/* Moves *text past the number that it begins with. */
static bool take_number(double *out, const char **text)
{
	size_t length = strspn(*text, DIGITS ".");

	*text += length;
	return decimal_parse(out, *text - length, length, '.');
}

bool duration_parse(double *out, const char *text)
{
	double whole_days = 0, part;
	bool has_days = strchr(text, '-');
	int parts = 0;

	if (has_days && (!take_number(&whole_days, &text) || *text++ != '-'))
		return false;
	*out = 0;
	do {
		if (!take_number(&part, &text) || (parts && part >= 60))
			return false;
		*out = 60 * *out + part;
		parts++;
	} while (*text == ':' && *++text);
	*out += 86400 * whole_days;
	return !*text && (parts == 3 || (parts == 2 && !has_days));
}

const char *amount_parse(double *out, const char *text, char unit)
{
	static const char suffixes[] = "KMGTP";
	const char *suffix;

	if (!take_number(out, &text))
		return NULL;
	suffix = *text ? strchr(suffixes, g_ascii_toupper(*text)) : NULL;
	if (!suffix)
		return text;
	*out = ldexp(*out, 10 * (int) (unit ? suffix - strchr(suffixes, unit)
					    : suffix - suffixes + 1));
	return text + 1;
}

double tres_amount(const char *list, const char *name, char unit)
{
	size_t length = strlen(name);
	double typed = 0, amount;

	for (const char *at = list; *at; at += *at == ',') {
		const char *value = at + strcspn(at, "=,");

		if (*value == '=' && !g_ascii_strncasecmp(at, name, length) &&
		    amount_parse(&amount, value + 1, unit)) {
			if (at + length == value)
				return amount;
			/* A site may count gres/gpu:a100 but not gres/gpu. */
			if (at[length] == ':')
				typed += amount;
		}
		at = strchrnul(value, ',');
	}
	return typed;
}

bool is_unset(const char *text)
{
	static const char *const words[] = { "Unknown", "None", "None assigned",
					     "(null)", "INVALID" };

	for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
		if (!g_ascii_strcasecmp(text, words[i]))
			return true;
	return !*text;
}
