#include "driver/status/nodes.h"

#include <math.h>

#include "core/health/health.h"

/* Times the usual rate, which is the geometric mean over the nodes. */
#define UNRELIABLE_FACTOR 2

typedef struct {
	const motley_health_record_t *records;
	motley_node_health_t *nodes;
	guint count;
	double usual_rate;
	double now;
} survey_t;

/* Release its nodes with g_free(). */
static survey_t survey_take(const GArray *records, double now)
{
	survey_t survey = { (const void *) records->data,
			    g_new(motley_node_health_t, records->len),
			    records->len, 0, now };
	g_autofree const char **names = g_new(const char *, survey.count);
	g_autofree double *priors = g_new(double, survey.count);
	motley_health_t *health = motley_health_create();
	double logs = 0;

	for (guint i = 0; i < survey.count; i++) {
		names[i] = survey.records[i].node;
		priors[i] = survey.records[i].prior_rate;
	}
	motley_health_restore(health, records);
	motley_health_assess(survey.nodes, health, names, priors, survey.count,
			     now);
	motley_health_destroy(health);
	for (guint i = 0; i < survey.count; i++) {
		survey.nodes[i].failure_rate +=
			(float) survey.records[i].switch_rate;
		logs += logf(survey.nodes[i].failure_rate);
	}
	survey.usual_rate = exp(logs / MAX(survey.count, 1));
	return survey;
}

/* NULL for a sound node. */
static const char *trouble_of(const survey_t *survey, guint i)
{
	if (survey->nodes[i].suspect)
		return "suspect";
	if (survey->nodes[i].failure_rate >=
	    UNRELIABLE_FACTOR * survey->usual_rate)
		return "unreliable";
	return survey->records[i].verdict.rounds ? "on trial" : NULL;
}

static void add_part(GString *text, char *part)
{
	g_string_append_printf(text, "%s%s", text->len ? "; " : "", part);
	g_free(part);
}

static void add_time(GString *text, const char *before, double seconds,
		     const char *after)
{
	g_autofree char *time = seconds_text(fmax(round(seconds), 0));

	add_part(text, g_strconcat(before, time, after, NULL));
}

static char *evidence_of(const survey_t *survey, guint i)
{
	const motley_health_record_t *record = &survey->records[i];
	GString *text = g_string_new(NULL);

	if (record->verdict.rounds)
		add_part(text, motley_verdict_text(&record->verdict));
	if (survey->nodes[i].suspect)
		add_time(text, "next chance in ",
			 record->verdict.until - survey->now, "");
	if (record->failures.count)
		add_time(text, "last failed ",
			 survey->now - record->failures.last, " ago");
	if (record->prior_rate > 0)
		add_time(text, "MTBF ", 1 / record->prior_rate,
			 " in motley.conf");
	if (record->switch_rate > 0)
		add_time(text, "its switches fail every ",
			 1 / record->switch_rate, "");
	return g_string_free(text, FALSE);
}

static void print_nodes(const GArray *records, format_t format, bool all,
			double now)
{
	survey_t survey = survey_take(records, now);
	g_autoptr(table_t) table = table_create("node", "health", "failures",
						"mtbf", "evidence", NULL);
	guint shown = 0;

	for (guint i = 0; i < survey.count; i++) {
		const char *trouble = trouble_of(&survey, i);
		g_autofree char *evidence = evidence_of(&survey, i);

		if (!all && !trouble)
			continue;
		shown++;
		table_add_text(table, survey.records[i].node);
		table_add_text(table, trouble ? trouble : "sound");
		table_add_number(table, survey.records[i].failures.count);
		table_add_seconds(table,
				  round(1.0 / survey.nodes[i].failure_rate));
		table_add_text(table, evidence);
	}
	if (!all && shown)
		putchar('\n');
	if (all || shown)
		table_print(table, format, stdout);
	g_free(survey.nodes);
}

void nodes_print_all(const GArray *records, format_t format, double now)
{
	print_nodes(records, format, true, now);
}

void nodes_print_troubled(const GArray *records, double now)
{
	print_nodes(records, FORMAT_TABLE, false, now);
}
