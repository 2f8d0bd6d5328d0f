/* energy_report.c - the page of motley dag under the energy model. */
#include <math.h>

#include "core/compare.h"
#include "driver/dag/energy_runs.h"
#include "driver/dag/results.h"
#include "driver/report/curves.h"

enum {
	MOST_DOTS = 2000,
	FARTHEST_LIMIT = 3, /* times what is drawn, or that would vanish */
};

static int compare_cores(const void *a, const void *b)
{
	const motley_energy_task_t *x = *(void *const *) a,
				   *y = *(void *const *) b;

	MOTLEY_ORDER_BY(x->node, y->node);
	MOTLEY_ORDER_BY(x->core, y->core);
	return 0;
}

/* Only cores that get a task have a lane. */
static void draw_schedule(page_t *page, const energy_runs_t *runs,
			  const motley_energy_result_t *result)
{
	const graph_file_t *file = &runs->problem->file;
	double deadline = runs->request->deadline;
	g_autoptr(GPtrArray) tasks = g_ptr_array_new();
	g_autoptr(GPtrArray) lanes = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
	g_autofree gantt_bar_t *bars =
		g_new(gantt_bar_t, file->graph.task_count);
	gantt_t gantt = {
		.bars = bars,
		.bar_count = file->graph.task_count,
		.legend = { "P-state 0, the fastest", "P-state 1", "P-state 2",
			    "P-state 3", "P-state 4", "slower P-states" },
		.mark_name = deadline <= FARTHEST_LIMIT * result->mean.seconds
				     ? "deadline"
				     : NULL,
		.mark = deadline,
	};

	for (uint32_t t = 0; t < file->graph.task_count; t++)
		g_ptr_array_add(tasks, &result->tasks[t]);
	g_ptr_array_sort(tasks, compare_cores);
	for (guint i = 0; i < tasks->len; i++) {
		const motley_energy_task_t *task = tasks->pdata[i];

		if (!i ||
		    compare_cores(tasks->pdata + i - 1, tasks->pdata + i)) {
			g_autofree char *core = energy_core_name(runs, task);

			g_ptr_array_add(lanes, motley_printable(core));
		}
		g_ptr_array_add(
			names,
			motley_printable(file->tasks[task - result->tasks]));
		bars[i] = (gantt_bar_t){ names->pdata[i], lanes->len - 1,
					 MIN(task->pstate, COLOURS - 1),
					 task->start, task->finish };
	}
	gantt.lanes = (const char *const *) lanes->pdata;
	gantt.lane_count = lanes->len;
	page_heading(page, "Schedule, with every time at its mean");
	chart_gantt(page, &gantt);
}

static void add_dot(GArray *dots, motley_energy_point_t point, colour_t colour,
		    bool large)
{
	scatter_dot_t dot = { point.seconds, point.joules / 1000, colour,
			      large };

	g_array_append_val(dots, dot);
}

static void draw_dots(page_t *page, scatter_t *chart, const GArray *dots,
		      const energy_request_t *request)
{
	chart->dots = (const void *) dots->data;
	chart->dot_count = dots->len;
	chart->x = (scatter_axis_t){ "time in seconds", "deadline",
				     request->deadline };
	chart->y = (scatter_axis_t){ "energy in kJ", "budget",
				     request->budget / 1000 };
	chart_scatter(page, chart);
}

static void draw_samples(page_t *page, const energy_request_t *request,
			 const motley_energy_result_t *result)
{
	g_autoptr(GArray) dots =
		g_array_new(FALSE, FALSE, sizeof(scatter_dot_t));
	uint32_t shown = MIN(result->sample_count, MOST_DOTS);
	g_autofree char *heading = g_strdup_printf(
		"Time and energy in %s samples", page_round(shown).text);
	scatter_t chart = {
		.legend = { [COLOUR_BLUE] = "the mean",
			    [COLOUR_GREEN] = "within the limits" },
		.reach = FARTHEST_LIMIT,
	};

	for (uint32_t i = 0; i < shown; i++) {
		motley_energy_point_t sample = result->samples[i];
		bool within = sample.seconds <= request->deadline &&
			      sample.joules <= request->budget;

		if (!within)
			chart.legend[COLOUR_RED] = "over a limit";
		add_dot(dots, sample, within ? COLOUR_GREEN : COLOUR_RED,
			false);
	}
	add_dot(dots, result->mean, COLOUR_BLUE, true);
	page_heading(page, heading);
	draw_dots(page, &chart, dots, request);
}

static void draw_front(page_t *page, const energy_runs_t *runs,
		       const motley_energy_result_t *result)
{
	g_autoptr(GArray) dots =
		g_array_new(FALSE, FALSE, sizeof(scatter_dot_t));
	scatter_t chart = {
		.legend[COLOUR_GREY] = "unbeaten among the schedules tried",
		.joined = result->front_count,
		.reach = 1.1, /* the means lie close together */
	};

	for (uint32_t i = 0; i < result->front_count; i++)
		add_dot(dots, result->front[i], COLOUR_GREY, false);
	for (uint32_t i = runs->count; i--;) {
		chart.legend[i] = runs->runs[i].algorithm;
		add_dot(dots, runs->runs[i].result->mean, i, true);
	}
	page_heading(page, "The front between mean time and mean energy");
	draw_dots(page, &chart, dots, runs->request);
}

static void add_figures(page_t *page, const energy_request_t *request,
			const motley_energy_result_t *result)
{
	if (isfinite(request->deadline) || isfinite(request->budget)) {
		page_figure(page, "Robustness", "%.1f %%",
			    100 * result->robustness);
		page_figure(page, "95 % interval", "%.1f to %.1f %%",
			    100 * result->low, 100 * result->high);
	}
	page_figure(page, "Mean time", "%s s",
		    page_round(result->mean.seconds).text);
	if (isfinite(request->deadline))
		page_figure(page, "Deadline", "%s s",
			    page_round(request->deadline).text);
	page_figure(page, "Mean energy", "%s kJ",
		    page_round(result->mean.joules / 1000).text);
	if (isfinite(request->budget))
		page_figure(page, "Budget", "%s kJ",
			    page_round(request->budget / 1000).text);
}

bool energy_runs_draw(const energy_runs_t *runs, const char *path,
		      motley_error_t *err)
{
	const energy_run_t *best = energy_runs_best(runs);
	g_autoptr(page_t) page = dag_page_create(
		runs->problem, runs->count > 1 ? "all" : best->algorithm);
	g_autoptr(table_t) comparison = energy_comparison_table(runs);
	g_autofree char *heading =
		g_strconcat("Most robust: ", best->algorithm, NULL);

	if (runs->count > 1) {
		page_table(page, "Runs, in seconds and joules", comparison);
		page_heading(page, heading);
	}
	add_figures(page, runs->request, best->result);
	draw_samples(page, runs->request, best->result);
	draw_front(page, runs, best->result);
	draw_schedule(page, runs, best->result);
	if (runs->problem->file.graph.task_count <= PAGE_MOST_ROWS) {
		g_autoptr(table_t) tasks = energy_schedule_table(runs, best);

		page_table(page, "Tasks", tasks);
	}
	return page_save(page, path, err);
}
