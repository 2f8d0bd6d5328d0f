/* dag-paper.c - Dogan and Özgüner's first two experiments, RDLS against DLS. */
#include <math.h>
#include <stdio.h>

#include "core/dag/dag.h"
#include "driver/dag/generate_random.h"

enum {
	COSTS = 3,
	POINTS = 5, /* 10, 20, ... tasks or machines */
	GRAPHS_PER_POINT = 1000,
};

/* Percentages against DLS, for each cost function. */
typedef struct {
	double longer[COSTS], safer[COSTS];
} change_t;

typedef struct {
	const char *title;
	double ccr;
	bool varies_machines;
	change_t paper;
} experiment_t;

typedef struct {
	double length, failure_probability;
} sums_t;

/* 60 is what hourly rates give if they are applied to times in minutes. */
static const double weights[] = { 1, 5, 60 };
#define WEIGHTS G_N_ELEMENTS(weights)

static const experiment_t experiments[] = {
	{ "CCR 0.1, 10-50 tasks (\"identical\" in the text)", .ccr = 0.1 },
	{ "Table 1, CCR 1, 10-50 tasks", .ccr = 1,
	  .paper = { { 16, 29, 11 }, { 14, 18, 9 } } },
	{ "Table 1, CCR 10, 10-50 tasks", .ccr = 10,
	  .paper = { { 24, 27, 11 }, { 46, 51, 22 } } },
	{ "Table 2, CCR 1, 10-50 machines", .ccr = 1, .varies_machines = true,
	  .paper = { { 15, 26, 9 }, { 28, 34, 16 } } },
};

static double mean_bandwidth(const motley_network_t *network)
{
	uint32_t count = motley_network_machines(network);
	double slowness = 0;

	for (uint32_t a = 0; a < count; a++)
		for (uint32_t b = 0; b < count; b++)
			slowness += motley_network_slowness(network, a)[b];
	return count * (count - 1) / slowness;
}

static void add_schedule(sums_t *sums, const motley_graph_t *graph,
			 const motley_network_t *network,
			 const motley_dag_options_t *options)
{
	g_autoptr(motley_schedule_t) schedule = NULL;
	motley_error_t err;

	if (motley_dag_schedule(&schedule, graph, network, options, &err))
		g_error("%s", err.text);
	sums->length += schedule->length;
	sums->failure_probability += schedule->failure_probability;
}

static void run_trial(sums_t *dls, sums_t rdls[][COSTS],
		      const experiment_t *experiment, uint32_t size,
		      GRand *random)
{
	network_recipe_t layout = network_recipe_defaults();
	graph_recipe_t recipe = graph_recipe_defaults();
	motley_dag_options_t options = motley_dag_defaults();
	g_autoptr(motley_network_t) network = NULL;
	g_auto(motley_graph_t) graph = { 0 };

	*(experiment->varies_machines ? &layout.machines : &recipe.tasks) =
		size;
	network = random_network(&layout, random);
	recipe.machines = layout.machines;
	recipe.ccr = experiment->ccr;
	recipe.bandwidth = mean_bandwidth(network);
	graph = random_graph(&recipe, random);
	options.source = g_rand_int_range(random, 0, (gint32) layout.machines);
	options.algorithm = MOTLEY_DAG_DLS;
	add_schedule(dls, &graph, network, &options);
	for (size_t w = 0; w < WEIGHTS; w++) {
		options.weight = weights[w];
		for (int c = 0; c < COSTS; c++) {
			options.algorithm = MOTLEY_DAG_RDLS1 + c;
			add_schedule(&rdls[w][c], &graph, network, &options);
		}
	}
}

static change_t change_from(const sums_t *dls, const sums_t *rdls)
{
	change_t change;

	for (int c = 0; c < COSTS; c++) {
		change.longer[c] = 100 * (rdls[c].length / dls->length - 1);
		change.safer[c] = 100 * (1 - rdls[c].failure_probability /
						     dls->failure_probability);
	}
	return change;
}

static void print_row(const char *label, const change_t *change,
		      const change_t *paper)
{
	double gap = 0;

	printf("  %-10s", label);
	for (int c = 0; c < COSTS; c++)
		printf("%7.1f", change->longer[c]);
	printf("   ");
	for (int c = 0; c < COSTS; c++) {
		printf("%7.1f", change->safer[c]);
		gap = fmax(gap, fabs(change->longer[c] - paper->longer[c]));
		gap = fmax(gap, fabs(change->safer[c] - paper->safer[c]));
	}
	if (change != paper)
		printf("   up to %.0f points off", gap);
	putchar('\n');
}

/* Returns the change at the first weight, which is the default. */
static change_t run_experiment(const experiment_t *experiment, GRand *random)
{
	sums_t dls = { 0 }, rdls[WEIGHTS][COSTS] = { 0 };

	for (uint32_t i = 0; i < POINTS * GRAPHS_PER_POINT; i++)
		run_trial(&dls, rdls, experiment, 10 * (1 + i % POINTS),
			  random);
	printf("%s\n", experiment->title);
	print_row("paper", &experiment->paper, &experiment->paper);
	for (size_t w = 0; w < WEIGHTS; w++) {
		g_autofree char *label =
			g_strdup_printf("weight %g", weights[w]);
		change_t change = change_from(&dls, rdls[w]);

		print_row(label, &change, &experiment->paper);
	}
	return change_from(&dls, rdls[0]);
}

/* The paper's conclusions: no effect at a low CCR, else cost 2, 1, 3. */
static bool agrees(const experiment_t *experiment, const change_t *change)
{
	const double *safer = change->safer;

	if (experiment->ccr >= 1)
		return safer[1] > safer[0] && safer[0] > safer[2] &&
		       safer[2] > 0;
	for (int c = 0; c < COSTS; c++)
		if (fabs(change->longer[c]) > 2 || fabs(safer[c]) > 2)
			return false;
	return true;
}

int main(void)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	bool all_agree = true;

	printf("Percent against DLS for costs 1, 2 and 3; %d graphs a block.\n"
	       "%33s%24s\n",
	       POINTS * GRAPHS_PER_POINT, "longer", "less likely to fail");
	for (size_t i = 0; i < G_N_ELEMENTS(experiments); i++) {
		change_t change = run_experiment(&experiments[i], random);
		bool agreed = agrees(&experiments[i], &change);

		printf("  At weight 1, %s: %s\n",
		       experiments[i].ccr < 1
			       ? "RDLS is within 2 points of DLS"
			       : "cost 2 is safest, then 1, then 3",
		       agreed ? "yes" : "NO");
		all_agree &= agreed;
	}
	printf("The paper leaves open the graphs' shape, the topology, the routes and how\n"
	       "failure probability is computed; docs/reliability-model.md has our choices.\n");
	return !all_agree;
}
