#include "driver/dag/results.h"

#include <math.h>

const dag_run_t *dag_shortest(const dag_results_t *results)
{
	const dag_run_t *best = results->runs;

	for (uint32_t i = 1; i < results->algorithms * results->weights; i++) {
		const motley_schedule_t *other = results->runs[i].schedule;

		if (other->length < best->schedule->length ||
		    (other->length == best->schedule->length &&
		     other->failure_probability <
			     best->schedule->failure_probability))
			best = &results->runs[i];
	}
	return best;
}

table_t *dag_schedule_table(const dag_problem_t *problem,
			    const motley_schedule_t *schedule)
{
	table_t *table =
		table_create("task", "machine", "start", "finish", NULL);

	for (uint32_t t = 0; t < problem->file.graph.task_count; t++) {
		table_add_text(table, problem->file.tasks[t]);
		table_add_text(table,
			       dag_machine_name(problem, schedule->machine[t]));
		table_add_number(table, schedule->start[t]);
		table_add_number(table, schedule->finish[t]);
	}
	return table;
}

table_t *dag_comparison_table(const dag_results_t *results)
{
	double least = dag_shortest(results)->schedule->length;
	table_t *table = table_create("algorithm", "weight", "length", "ratio",
				      "failure_probability", NULL);

	for (uint32_t i = 0; i < results->algorithms * results->weights; i++) {
		const dag_run_t *run = &results->runs[i];
		double length = run->schedule->length;

		table_add_text(table, run->algorithm);
		table_add_number(table, run->weight);
		table_add_number(table, length);
		table_add_number(table, length == least ? 1 : length / least);
		table_add_number(table, run->schedule->failure_probability);
	}
	return table;
}

static void print_json(const dag_run_t *run, const table_t *rows)
{
	const motley_schedule_t *schedule = run->schedule;
	json_object *top = json_object_new_object();

	json_object_object_add(top, "algorithm",
			       json_object_new_string(run->algorithm));
	json_object_object_add(top, "weight", json_number(run->weight));
	json_object_object_add(top, "length", json_number(schedule->length));
	json_object_object_add(top, "lower_bound",
			       json_number(schedule->lower_bound));
	json_object_object_add(top, "failure_probability",
			       json_number(schedule->failure_probability));
	json_object_object_add(top, "schedule", table_to_json(rows));
	json_print(top, stdout);
}

static void print_summary(const dag_run_t *run)
{
	const motley_schedule_t *schedule = run->schedule;

	printf("\n%s: length %.10g", run->algorithm, schedule->length);
	if (!isnan(schedule->lower_bound))
		printf(", lower bound %.10g", schedule->lower_bound);
	if (schedule->failure_probability > 0)
		printf(", failure probability %.4g",
		       schedule->failure_probability);
	putchar('\n');
}

void dag_results_print(const dag_results_t *results, format_t format)
{
	bool single = results->algorithms * results->weights == 1;
	g_autoptr(table_t) table =
		single ? dag_schedule_table(results->problem,
					    results->runs->schedule)
		       : dag_comparison_table(results);

	if (format == FORMAT_JSON && single)
		print_json(results->runs, table);
	else
		table_print(table, format, stdout);
	if (format == FORMAT_TABLE && results->weights == 1)
		print_summary(dag_shortest(results));
}
