#include "driver/map/results.h"

#include <math.h>

#include "driver/report/chart.h"

/* Each task's start, with every machine running its tasks back to back. */
static double *start_times(const motley_matrix_t *matrix,
			   const motley_mapping_t *mapping)
{
	double *starts = g_new(double, matrix->tasks);
	g_autofree double *free_at = g_new0(double, matrix->machines);

	for (uint32_t m = 0; matrix->ready && m < matrix->machines; m++)
		free_at[m] = matrix->ready[m];
	for (uint32_t i = 0; i < matrix->tasks; i++) {
		uint32_t task = mapping->order[i];
		uint32_t machine = mapping->machine[task];

		starts[task] = free_at[machine];
		free_at[machine] += motley_matrix_row(matrix, task)[machine];
	}
	return starts;
}

static table_t *schedule_table(const matrix_file_t *file,
			       const motley_mapping_t *mapping)
{
	g_autofree double *starts = start_times(&file->matrix, mapping);
	table_t *table =
		table_create("task", "machine", "start", "finish", NULL);

	for (uint32_t t = 0; t < file->matrix.tasks; t++) {
		uint32_t m = mapping->machine[t];

		table_add_text(table, file->tasks->pdata[t]);
		table_add_text(table, file->machines->pdata[m]);
		table_add_number(table, starts[t]);
		table_add_number(
			table,
			starts[t] + motley_matrix_row(&file->matrix, t)[m]);
	}
	return table;
}

static table_t *machine_table(const matrix_file_t *file,
			      const motley_mapping_t *mapping)
{
	const motley_matrix_t *matrix = &file->matrix;
	g_autofree uint32_t *counts = g_new0(uint32_t, matrix->machines);
	table_t *table =
		table_create("machine", "tasks", "ready", "finish", NULL);

	for (uint32_t t = 0; t < matrix->tasks; t++)
		counts[mapping->machine[t]]++;
	for (uint32_t m = 0; m < matrix->machines; m++) {
		table_add_text(table, file->machines->pdata[m]);
		table_add_number(table, counts[m]);
		table_add_number(table, matrix->ready ? matrix->ready[m] : 0);
		table_add_number(table, mapping->finish[m]);
	}
	return table;
}

static double ratio(double time, double base)
{
	return time == base ? 1 : time / base;
}

/* NAN without a bound. */
static double gap_of(const motley_mapping_t *mapping)
{
	double gap = ratio(mapping->makespan, mapping->lower_bound) - 1;

	return gap < 0 ? 0 : gap;
}

static const result_t *shortest(const result_t *results, size_t count)
{
	const result_t *best = results;

	for (size_t i = 1; i < count; i++)
		if (results[i].mapping->makespan < best->mapping->makespan)
			best = &results[i];
	return best;
}

static table_t *comparison_table(const result_t *results, size_t count,
				 bool timed)
{
	double least = shortest(results, count)->mapping->makespan;
	table_t *table = table_create("algorithm", "makespan", "ratio", NULL);

	if (timed)
		table_add_column(table, "milliseconds");
	for (size_t i = 0; i < count; i++) {
		double makespan = results[i].mapping->makespan;

		table_add_text(table, results[i].algorithm);
		table_add_number(table, makespan);
		table_add_number(table, ratio(makespan, least));
		if (timed)
			table_add_number(table,
					 round(results[i].seconds * 1e4) / 10);
	}
	return table;
}

static void print_json(const matrix_file_t *file, const result_t *result,
		       const table_t *schedule)
{
	const motley_mapping_t *mapping = result->mapping;
	g_autoptr(table_t) machines = machine_table(file, mapping);
	json_object *top = json_object_new_object();

	json_object_object_add(top, "algorithm",
			       json_object_new_string(result->algorithm));
	json_object_object_add(top, "makespan", json_number(mapping->makespan));
	json_object_object_add(top, "lower_bound",
			       json_number(mapping->lower_bound));
	json_object_object_add(top, "gap", json_number(gap_of(mapping)));
	json_object_object_add(top, "machines", table_to_json(machines));
	json_object_object_add(top, "schedule", table_to_json(schedule));
	json_print(top, stdout);
}

static void print_summary(const result_t *result)
{
	const motley_mapping_t *mapping = result->mapping;

	printf("\n%s: makespan %.10g", result->algorithm, mapping->makespan);
	if (!isnan(mapping->lower_bound))
		printf(", lower bound %.10g, gap %.3f%%", mapping->lower_bound,
		       100 * gap_of(mapping));
	putchar('\n');
}

void results_print(const matrix_file_t *file, const result_t *results,
		   size_t count, format_t format)
{
	g_autoptr(table_t) table =
		count > 1 ? comparison_table(results, count,
					     format == FORMAT_TABLE)
			  : schedule_table(file, results->mapping);

	if (format == FORMAT_JSON && count == 1)
		print_json(file, results, table);
	else
		table_print(table, format, stdout);
	if (format == FORMAT_TABLE)
		print_summary(shortest(results, count));
}

static colour_t colour_of_fit(const motley_matrix_t *matrix, uint32_t task,
			      uint32_t machine)
{
	const double *times = motley_matrix_row(matrix, task);
	double least = times[machine];

	for (uint32_t m = 0; m < matrix->machines; m++)
		least = MIN(least, times[m]);
	if (times[machine] == least)
		return COLOUR_BLUE;
	return times[machine] <= 2 * least ? COLOUR_YELLOW : COLOUR_RED;
}

static void draw_schedule(page_t *page, const matrix_file_t *file,
			  const motley_mapping_t *mapping)
{
	const motley_matrix_t *matrix = &file->matrix;
	g_autofree double *starts = start_times(matrix, mapping);
	g_autofree gantt_bar_t *bars =
		g_new(gantt_bar_t, matrix->tasks + matrix->machines);
	gantt_t gantt = {
		.lanes = (const char *const *) file->machines->pdata,
		.lane_count = matrix->machines,
		.bars = bars,
		.legend = { [COLOUR_BLUE] = "on its fastest machine",
			    [COLOUR_YELLOW] = "takes up to twice as long here",
			    [COLOUR_RED] = "more than twice as long",
			    [COLOUR_GREY] = "machine not yet ready" },
		.mark_name = isnan(mapping->lower_bound) ? NULL : "lower bound",
		.mark = mapping->lower_bound,
	};

	for (uint32_t t = 0; t < matrix->tasks; t++) {
		uint32_t m = mapping->machine[t];

		bars[gantt.bar_count++] = (gantt_bar_t){
			file->tasks->pdata[t], m, colour_of_fit(matrix, t, m),
			starts[t], starts[t] + motley_matrix_row(matrix, t)[m]
		};
	}
	for (uint32_t m = 0; matrix->ready && m < matrix->machines; m++)
		if (matrix->ready[m] > 0)
			bars[gantt.bar_count++] =
				(gantt_bar_t){ "busy", m, COLOUR_GREY, 0,
					       matrix->ready[m] };
	chart_gantt(page, &gantt);
}

static void draw_comparison(page_t *page, const result_t *results, size_t count)
{
	double least = shortest(results, count)->mapping->makespan;
	g_autofree chart_value_t *values = g_new(chart_value_t, count);

	for (size_t i = 0; i < count; i++) {
		double makespan = results[i].mapping->makespan;

		values[i] = (chart_value_t){ results[i].algorithm, makespan,
					     makespan == least ? COLOUR_GREEN
							       : COLOUR_GREY };
	}
	page_heading(page, "Makespan by algorithm");
	chart_bars(page, values, count);
}

bool results_draw(const matrix_file_t *file, const result_t *results,
		  size_t count, const char *path, motley_error_t *err)
{
	const result_t *best = shortest(results, count);
	const motley_mapping_t *mapping = best->mapping;
	g_autofree char *title = g_filename_display_basename(file->name);
	g_autofree char *subtitle =
		g_strdup_printf("Mapped by motley with --algorithm %s",
				count > 1 ? "all" : best->algorithm);
	g_autofree char *heading =
		g_strdup_printf("Schedule of %s", best->algorithm);
	g_autoptr(page_t) page = page_create(title, subtitle);
	g_autoptr(table_t) machines = machine_table(file, mapping);

	page_figure(page, "Tasks", "%s", page_round(file->matrix.tasks).text);
	page_figure(page, "Machines", "%s",
		    page_round(file->matrix.machines).text);
	page_figure(page, "Makespan", "%s", page_round(mapping->makespan).text);
	if (!isnan(mapping->lower_bound)) {
		page_figure(page, "Lower bound", "%s",
			    page_round(mapping->lower_bound).text);
		page_figure(page, "Gap", "%.3f%%", 100 * gap_of(mapping));
	}
	if (count > 1)
		draw_comparison(page, results, count);
	page_heading(page, heading);
	draw_schedule(page, file, mapping);
	page_table(page, "Machines", machines);
	if (file->matrix.tasks <= PAGE_MOST_ROWS) {
		g_autoptr(table_t) schedule = schedule_table(file, mapping);

		page_table(page, "Tasks", schedule);
	}
	return page_save(page, path, err);
}
