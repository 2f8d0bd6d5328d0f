#include "driver/map/results.h"

#include <math.h>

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
		table_add_number(table, starts[t] + motley_matrix_row(&file->matrix, t)[m]);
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
