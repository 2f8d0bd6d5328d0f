#include "driver/replay/draw.h"

#include <math.h>

#include "driver/replay/print.h"
#include "driver/report/chart.h"
#include "driver/report/lines.h"

enum {
	POINTS = 240,
	MOST_USERS_DRAWN = 30,
	HOUR = 3600,
	DAY = 24 * HOUR,
};

static colour_t colour_of(const score_t *score, uint32_t policy)
{
	return policy + 1 < score->play->policy_count ? COLOUR_YELLOW
						      : COLOUR_BLUE;
}

static line_t line_of(const score_t *score, uint32_t policy, const double *y)
{
	return (line_t){ score->play->policies[policy].name,
			 colour_of(score, policy), y };
}

static void draw_headlines(page_t *page, const score_t *score)
{
	static const struct {
		measure_t measure;
		const char *label;
	} shown[] = { { MEAN_TURNAROUND, "mean turnaround" },
		      { MEAN_WAIT, "mean wait" },
		      { P99_TURNAROUND, "99th-percentile turnaround" },
		      { LONGEST_WAIT, "longest wait" } };
	bool compares = score->play->policy_count > 1;

	for (size_t i = 0; i < G_N_ELEMENTS(shown); i++) {
		const figure_t *figure = &score->measures[shown[i].measure];
		g_autofree char *label = g_strconcat(compares ? "Gain in " : "",
						     shown[i].label, NULL);
		g_autofree char *text =
			compares ? replay_gain_text(score, figure)
				 : seconds_text(figure->value[0]);

		page_figure(page, label, "%s%s", text, compares ? " ×" : "");
	}
	for (guint i = 0; i < score->stage->notes->len; i++)
		page_markup(page, "<p>%s</p>\n",
			    (char *) score->stage->notes->pdata[i]);
}

static void draw_waits(page_t *page, const score_t *score)
{
	const double *longest = score->measures[LONGEST_WAIT].value;
	double shares[MOST_POLICIES][POINTS];
	line_t lines[MOST_POLICIES];
	lines_t chart = { .lines = lines,
			  .line_count = score->play->policy_count,
			  .points = POINTS,
			  .end = fmax(fmax(longest[0], longest[1]), 60),
			  .log_seconds = true,
			  .x_name = "wait" };

	for (uint32_t p = 0; p < chart.line_count; p++) {
		g_autofree double *waits = score_waits(score, p);
		uint32_t within = 0;

		for (size_t i = 0; i < POINTS; i++) {
			while (within < score->jobs &&
			       waits[within] <= lines_x(&chart, i))
				within++;
			shares[p][i] = 100.0 * within / score->jobs;
		}
		lines[p] = line_of(score, p, shares[p]);
	}
	page_heading(page, "Per cent of jobs that start within a given wait");
	chart_lines(page, &chart);
}

/* Add a wait, in units of one point's time, to the mean queue at each. */
static void add_wait(double *queue, double from, double until)
{
	for (int i = (int) from; i < POINTS && i < until; i++)
		queue[i] += fmin(until, i + 1) - fmax(from, i);
}

static void draw_queue(page_t *page, const score_t *score)
{
	const play_t *play = score->play;
	double queues[MOST_POLICIES][POINTS] = { 0 };
	double origin = score->first_arrival, span = 1, unit;
	line_t lines[MOST_POLICIES];
	lines_t chart = { .lines = lines,
			  .line_count = play->policy_count,
			  .points = POINTS };

	for (uint32_t p = 0; p < play->policy_count; p++)
		for (uint32_t j = 0; j < play->job_count; j++)
			span = fmax(span, play->results[p][j].start - origin);
	for (uint32_t p = 0; p < play->policy_count; p++) {
		for (uint32_t j = 0; j < play->job_count; j++)
			if (play_ran(play, j))
				add_wait(queues[p],
					 (score->stage->jobs[j].arrival -
					  origin) /
						 span * POINTS,
					 (play->results[p][j].start - origin) /
						 span * POINTS);
		lines[p] = line_of(score, p, queues[p]);
	}
	unit = span > 3 * DAY ? DAY : span > 3 * HOUR ? HOUR : 60;
	chart.end = span / unit;
	chart.x_name = unit == DAY    ? "days"
		       : unit == HOUR ? "hours"
				      : "minutes";
	page_heading(page, "Jobs waiting");
	chart_lines(page, &chart);
}

static void draw_type_use(page_t *page, const score_t *score)
{
	const site_t *site = score->stage->site;
	uint32_t policies = score->play->policy_count;
	size_t count = (size_t) site->cluster.type_count * policies;
	g_autofree chart_value_t *bars = g_new(chart_value_t, count);
	const char *legend[COLOURS] = { 0 };

	for (uint32_t p = 0; p < policies; p++) {
		g_autofree double *use = score_type_use(score, p);

		legend[colour_of(score, p)] = score->play->policies[p].name;
		for (uint32_t t = 0; t < site->cluster.type_count; t++)
			bars[t * policies + p] = (chart_value_t){
				p ? "" : site->labels->pdata[t],
				round(1000 * use[t]) / 10, colour_of(score, p)
			};
	}
	page_heading(page, "Per cent of each node type in use");
	chart_legend(page, legend);
	chart_bars(page, bars, count);
}

static void draw_groups(page_t *page, const score_t *score, grouping_t by)
{
	g_autoptr(GArray) groups = replay_groups(score, by, MOST_USERS_DRAWN);
	g_autofree char *title = replay_groups_title(score, by, groups->len);
	g_autofree chart_ratio_t *gains = g_new(chart_ratio_t, groups->len);
	g_autofree chart_value_t *hours = g_new(chart_value_t, groups->len);
	g_autoptr(GPtrArray) labels = g_ptr_array_new_with_free_func(g_free);

	if (groups->len < 2)
		return;
	for (guint g = 0; g < groups->len; g++) {
		const figure_t *group = &g_array_index(groups, figure_t, g);
		char *label =
			g_strdup_printf("%s (%u)", group->name, group->jobs);

		g_ptr_array_add(labels, label);
		gains[g] = (chart_ratio_t){ label, group->low, group->high };
		hours[g] = (chart_value_t){ label,
					    round(group->value[0] / 36) / 100,
					    COLOUR_BLUE };
	}
	page_heading(page, title);
	if (score->play->policy_count > 1) {
		page_markup(
			page,
			"<p>The gain, and in brackets the number of jobs.</p>\n");
		chart_ratios(page, gains, groups->len);
	} else {
		page_markup(
			page,
			"<p>Hours, and in brackets the number of jobs.</p>\n");
		chart_bars(page, hours, groups->len);
	}
}

bool replay_draw(const score_t *score, const char *source, const char *path,
		 motley_error_t *err)
{
	g_autofree char *name = g_filename_display_basename(source);
	g_autofree char *title = g_strconcat("Replay of ", name, NULL);
	g_autofree char *setting = replay_setting(score);
	g_autoptr(page_t) page = page_create(title, setting);
	g_autoptr(table_t) measures = replay_measures(score, FORMAT_TABLE);
	g_autoptr(table_t) skipped = replay_skipped(score->stage->workload);

	draw_headlines(page, score);
	draw_waits(page, score);
	draw_queue(page, score);
	if (score->stage->site->cluster.type_count > 1)
		draw_type_use(page, score);
	for (int by = 0; by < GROUPINGS; by++)
		draw_groups(page, score, by);
	page_table(page, "All measures, with times in seconds", measures);
	if (score->stage->workload->skipped->len)
		page_table(page, "Skipped", skipped);
	return page_save(page, path, err);
}
