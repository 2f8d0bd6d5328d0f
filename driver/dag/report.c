/* report.c - the page of motley dag. */
#include <math.h>

#include "driver/dag/results.h"
#include "driver/report/curves.h"

G_STATIC_ASSERT((int) MOTLEY_DAG_ALGORITHMS <= (int) COLOURS);

static void draw_schedule(page_t *page, const dag_problem_t *problem,
			  const motley_schedule_t *schedule)
{
	const graph_file_t *file = &problem->file;
	uint32_t machines = motley_network_machines(problem->network);
	g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
	g_autofree gantt_bar_t *bars =
		g_new(gantt_bar_t, file->graph.task_count);
	gantt_t gantt = {
		.lane_count = machines,
		.bars = bars,
		.bar_count = file->graph.task_count,
		.legend = { [COLOUR_BLUE] =
				    "needs no data from another machine",
			    [COLOUR_YELLOW] = "receives data from another" },
		.mark_name =
			isnan(schedule->lower_bound) ? NULL : "lower bound",
		.mark = schedule->lower_bound,
	};

	for (uint32_t m = 0; m < machines; m++)
		g_ptr_array_add(names,
				motley_printable(dag_machine_name(problem, m)));
	for (uint32_t t = 0; t < file->graph.task_count; t++) {
		char *name = motley_printable(file->tasks[t]);

		g_ptr_array_add(names, name);
		bars[t] = (gantt_bar_t){ name, schedule->machine[t],
					 COLOUR_BLUE, schedule->start[t],
					 schedule->finish[t] };
	}
	for (uint32_t e = 0; e < file->graph.edge_count; e++) {
		const motley_edge_t *edge = &file->graph.edges[e];

		if (edge->bytes > 0 &&
		    bars[edge->parent].lane != bars[edge->child].lane)
			bars[edge->child].colour = COLOUR_YELLOW;
	}
	gantt.lanes = (const char *const *) names->pdata;
	chart_gantt(page, &gantt);
}

static void draw_lengths(page_t *page, const dag_results_t *results)
{
	double least = dag_shortest(results)->schedule->length;
	chart_value_t values[MOTLEY_DAG_ALGORITHMS];

	for (uint32_t i = 0; i < results->algorithms; i++) {
		const dag_run_t *run = &results->runs[i];

		values[i].name = run->algorithm;
		values[i].value = run->schedule->length;
		values[i].colour =
			values[i].value == least ? COLOUR_GREEN : COLOUR_GREY;
	}
	page_heading(page, "Length by algorithm");
	chart_bars(page, values, results->algorithms);
}

static void draw_trade_off(page_t *page, const dag_results_t *results)
{
	size_t count = (size_t) results->algorithms * results->weights;
	g_autofree curve_point_t *points = g_new(curve_point_t, count);
	curves_t chart = { .points = points,
			   .curve_count = results->algorithms,
			   .points_each = results->weights,
			   .x_name = "length in seconds",
			   .y_name = "failure probability",
			   .setting_name = "weight" };

	for (size_t i = 0; i < count; i++) {
		const dag_run_t *run = &results->runs[i];

		chart.names[i / results->weights] = run->algorithm;
		points[i] = (curve_point_t){ run->schedule->length,
					     run->schedule->failure_probability,
					     run->weight };
	}
	page_heading(page, "Length against failure probability");
	chart_curves(page, &chart);
}

static void add_figures(page_t *page, const dag_problem_t *problem,
			const motley_schedule_t *schedule)
{
	page_figure(page, "Tasks", "%s",
		    page_round(problem->file.graph.task_count).text);
	page_figure(page, "Machines", "%s",
		    page_round(motley_network_machines(problem->network)).text);
	page_figure(page, "Length", "%s s", page_round(schedule->length).text);
	if (!isnan(schedule->lower_bound))
		page_figure(page, "Lower bound", "%s s",
			    page_round(schedule->lower_bound).text);
	if (schedule->failure_probability > 0)
		page_figure(page, "Failure probability", "%.3g",
			    schedule->failure_probability);
}

page_t *dag_page_create(const dag_problem_t *problem, const char *algorithm)
{
	g_autofree char *title =
		g_filename_display_basename(problem->file.name);
	g_autofree char *subtitle = g_strdup_printf(
		"Scheduled by motley with --algorithm %s%s", algorithm,
		problem->file.untimed
			? ". The file gives no times, so each task counts as 1 second."
			: "");

	return page_create(title, subtitle);
}

bool dag_results_draw(const dag_results_t *results, const char *path,
		      motley_error_t *err)
{
	const dag_problem_t *problem = results->problem;
	const dag_run_t *best = dag_shortest(results);
	bool several = results->algorithms * results->weights > 1;
	g_autofree char *heading =
		g_strdup_printf("%s: %s at weight %g",
				several ? "Shortest schedule" : "Schedule",
				best->algorithm, best->weight);
	g_autoptr(page_t) page = dag_page_create(
		problem, results->algorithms > 1 ? "all" : best->algorithm);

	add_figures(page, problem, best->schedule);
	if (results->weights > 1)
		draw_trade_off(page, results);
	else if (several)
		draw_lengths(page, results);
	page_heading(page, heading);
	draw_schedule(page, problem, best->schedule);
	if (several) {
		g_autoptr(table_t) runs = dag_comparison_table(results);

		page_table(page, "Runs", runs);
	}
	if (problem->file.graph.task_count <= PAGE_MOST_ROWS) {
		g_autoptr(table_t) tasks =
			dag_schedule_table(problem, best->schedule);

		page_table(page, "Tasks", tasks);
	}
	return page_save(page, path, err);
}
