#include "driver/dag/energy_runs.h"

#include <math.h>
#include <string.h>

#include "driver/dag/energy_nodes.h"

#define MOST_NODES 4096

static double *tabulate_slowness(const motley_network_t *network)
{
	size_t count = motley_network_machines(network);
	double *slowness = g_new(double, count *count);

	for (uint32_t from = 0; from < count; from++)
		memcpy(slowness + from * count,
		       motley_network_slowness(network, from),
		       count * sizeof(double));
	return slowness;
}

bool energy_runs_make(energy_runs_t *runs, bool all, motley_error_t *err)
{
	static const char *const names[] = { MOTLEY_ENERGY_NAMES };
	const energy_request_t *request = runs->request;
	motley_energy_options_t options = request->search;
	g_autofree double *slowness = NULL;
	motley_energy_problem_t model = {
		.graph = &runs->problem->file.graph,
		.node_count = motley_network_machines(runs->problem->network),
		.run_variation = request->variation,
		.transfer_variation = request->variation,
		.deadline = request->deadline,
		.budget = request->budget,
	};

	if (model.node_count > MOST_NODES) {
		motley_error_set(err, MOTLEY_INVALID,
				 "the energy model takes at most %d nodes",
				 MOST_NODES);
		return false;
	}
	slowness = tabulate_slowness(runs->problem->network);
	model.slowness = slowness;
	model.nodes = runs->nodes =
		g_new(motley_energy_node_t, model.node_count);
	for (uint32_t n = 0; n < model.node_count; n++)
		runs->nodes[n] =
			dag_energy_node(runs->problem, n, request->c1_share,
					request->interference);
	for (; runs->count < (all ? ENERGY_ALGORITHMS : 1); runs->count++) {
		energy_run_t *run = &runs->runs[runs->count];

		if (all)
			options.algorithm = runs->count;
		run->algorithm = names[options.algorithm];
		if (motley_energy_schedule(&run->result, &model, &options, err))
			return false;
	}
	return true;
}

const energy_run_t *energy_runs_best(const energy_runs_t *runs)
{
	const energy_run_t *best = runs->runs;

	for (uint32_t i = 1; i < runs->count; i++)
		if (runs->runs[i].result->robustness > best->result->robustness)
			best = &runs->runs[i];
	return best;
}

char *energy_core_name(const energy_runs_t *runs,
		       const motley_energy_task_t *task)
{
	const motley_energy_node_t *node = &runs->nodes[task->node];
	const char *name = dag_machine_name(runs->problem, task->node);

	if (node->processors * node->cores_per_processor == 1)
		return g_strdup(name);
	return g_strdup_printf("%s:%u", name, task->core);
}

table_t *energy_schedule_table(const energy_runs_t *runs,
			       const energy_run_t *run)
{
	const dag_problem_t *problem = runs->problem;
	table_t *table = table_create("task", "machine", "start", "finish",
				      "pstate", "mhz", "node", NULL);

	for (uint32_t t = 0; t < problem->file.graph.task_count; t++) {
		const motley_energy_task_t *task = &run->result->tasks[t];
		const motley_series_t *mhz =
			&dag_machine_power(problem, task->node)->mhz;
		g_autofree char *core = energy_core_name(runs, task);

		table_add_text(table, problem->file.tasks[t]);
		table_add_text(table, core);
		table_add_number(table, task->start);
		table_add_number(table, task->finish);
		table_add_number(table, task->pstate);
		table_add_number(table,
				 mhz->count ? mhz->at[task->pstate] : NAN);
		table_add_text(table, dag_machine_name(problem, task->node));
	}
	return table;
}

table_t *energy_comparison_table(const energy_runs_t *runs)
{
	table_t *table = table_create("algorithm", "mean_time", "mean_energy",
				      "robustness", "robustness_low",
				      "robustness_high", NULL);

	for (uint32_t i = 0; i < runs->count; i++) {
		const motley_energy_result_t *result = runs->runs[i].result;

		table_add_text(table, runs->runs[i].algorithm);
		table_add_number(table, result->mean.seconds);
		table_add_number(table, result->mean.joules);
		table_add_number(table, result->robustness);
		table_add_number(table, result->low);
		table_add_number(table, result->high);
	}
	return table;
}

/* Each run's row of the comparison, with the limits; one alone in full. */
static void print_json(const energy_runs_t *runs, const table_t *shown)
{
	g_autoptr(table_t) comparison = energy_comparison_table(runs);
	json_object *rows = table_to_json(comparison);
	json_object *row = NULL;

	for (uint32_t i = 0; i < runs->count; i++) {
		row = json_object_array_get_idx(rows, i);
		json_object_object_add(row, "deadline",
				       json_number(runs->request->deadline));
		json_object_object_add(row, "energy_budget",
				       json_number(runs->request->budget));
		json_object_object_add(
			row, "samples",
			json_number(runs->runs[i].result->sample_count));
	}
	if (runs->count == 1)
		json_object_object_add(row, "schedule", table_to_json(shown));
	json_print(json_object_get(runs->count == 1 ? row : rows), stdout);
	json_object_put(rows);
}

static void print_summary(const energy_request_t *request,
			  const energy_run_t *run)
{
	const motley_energy_result_t *result = run->result;

	printf("\n%s: mean time %.7g s", run->algorithm, result->mean.seconds);
	if (isfinite(request->deadline))
		printf(" (deadline %.10g)", request->deadline);
	printf(", mean energy %.7g J", result->mean.joules);
	if (isfinite(request->budget))
		printf(" (budget %.10g)", request->budget);
	putchar('\n');
	if (isfinite(request->deadline) || isfinite(request->budget))
		printf("robustness %.4g (95 %% confidence interval %.4g to %.4g, from %u samples)\n",
		       result->robustness, result->low, result->high,
		       result->sample_count);
}

void energy_runs_print(const energy_runs_t *runs, format_t format)
{
	g_autoptr(table_t) table =
		runs->count == 1 ? energy_schedule_table(runs, runs->runs)
				 : energy_comparison_table(runs);

	if (format == FORMAT_JSON)
		print_json(runs, table);
	else
		table_print(table, format, stdout);
	if (format == FORMAT_TABLE)
		print_summary(runs->request, energy_runs_best(runs));
}

void energy_runs_clear(energy_runs_t *runs)
{
	for (uint32_t i = 0; i < runs->count; i++)
		motley_energy_result_destroy(runs->runs[i].result);
	g_free(runs->nodes);
}
