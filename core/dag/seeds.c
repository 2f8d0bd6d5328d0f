/* seeds.c - first schedules, each suited to a different kind of workflow. */
#include "core/dag/finder.h"

#include <math.h>
#include <string.h>

#include "core/compare.h"

#define MOST_OUTLOOKS 1e7

typedef struct {
	motley_finder_t *finder;
	motley_schedule_t *trial;
	double *mean, *rank;
	double *total; /* each machine's time for all tasks */
} seeder_t;

static double try_recipe(seeder_t *seeder, const motley_recipe_t *recipe)
{
	motley_finder_t *finder = seeder->finder;

	motley_finder_list(seeder->trial, finder, finder->flow, recipe);
	return motley_finder_offer(finder, seeder->trial);
}

/* Arabnejad and Barbosa's PEFT: look at the best case after each choice. */
static void seed_with_outlook(seeder_t *seeder)
{
	const motley_workflow_t *flow = seeder->finder->flow;
	size_t machines = flow->machines;
	g_autofree double *outlook = g_new0(double, flow->tasks *machines);
	g_autofree double *onward = g_new(double, machines);

	for (uint32_t i = flow->tasks; i--;) {
		uint32_t t = flow->order[i];
		double least = INFINITY;

		for (uint32_t j = 0; j < machines; j++) {
			onward[j] = outlook[t * machines + j] +
				    motley_workflow_time(flow, t, j);
			least = MIN(least, onward[j]);
		}
		FOR_EACH_ARC (arc, flow->parents, t) {
			double *row = &outlook[arc->task * machines];
			double away = least + arc->bytes * flow->mean_slowness;

			for (uint32_t j = 0; j < machines; j++)
				row[j] = MAX(row[j], MIN(onward[j], away));
		}
	}
	try_recipe(seeder, &(motley_recipe_t){ .priority = seeder->rank,
					       .outlook = outlook });
}

/* Use only the first few machines: by speed, or by work done per failure. */
static void seed_on_few_machines(seeder_t *seeder, bool by_safety)
{
	motley_finder_t *finder = seeder->finder;
	uint32_t machines = finder->flow->machines;
	g_autofree double *closing = g_new0(double, machines);
	motley_heap_t heap = { 0 };

	for (uint32_t j = 0; j < machines; j++) {
		double rate = by_safety ? motley_exposure_cut(&finder->exposure,
							      finder->source, j)
						  ->rate
					: 1;

		motley_heap_push(&heap, -seeder->total[j] * rate, j);
	}
	for (uint32_t open = 1, next = 1;
	     open < machines && motley_finder_goes_on(finder); open++) {
		closing[motley_heap_pop(&heap)] = INFINITY;
		if (open < next)
			continue;
		next = open + 1 + open / 3;
		try_recipe(seeder, &(motley_recipe_t){ .priority = seeder->rank,
						       .closing = closing });
	}
	g_free(heap.items);
}

static int heaviest_first(const void *a, const void *b)
{
	const motley_edge_t *x = a, *y = b;

	MOTLEY_ORDER_BY(y->bytes, x->bytes);
	MOTLEY_ORDER_BY(x->parent, y->parent);
	MOTLEY_ORDER_BY(x->child, y->child);
	return 0;
}

static uint32_t find_leader(uint32_t *leader, uint32_t task)
{
	while (leader[task] != task)
		task = leader[task] = leader[leader[task]];
	return task;
}

/* Give each group, largest first, to the machine that would end first. */
static void spread_groups(uint32_t *machine, const seeder_t *seeder,
			  uint32_t *leader, const double *work, double all_work)
{
	const motley_workflow_t *flow = seeder->finder->flow;
	g_autofree double *share = g_new0(double, flow->machines);
	motley_heap_t heap = { 0 };

	for (uint32_t t = 0; t < flow->tasks; t++)
		if (leader[t] == t)
			motley_heap_push(&heap, work[t], t);
	while (heap.count) {
		uint32_t t = motley_heap_pop(&heap), first = 0;
		double part = work[t] / all_work;

		for (uint32_t j = 1; j < flow->machines; j++)
			if ((share[j] + part) * seeder->total[j] <
			    (share[first] + part) * seeder->total[first])
				first = j;
		share[first] += part;
		machine[t] = first;
	}
	for (uint32_t t = 0; t < flow->tasks; t++)
		machine[t] = machine[find_leader(leader, t)];
	g_free(heap.items);
}

/* Keep the ends of heavy edges together, in ever larger groups. */
static void seed_with_groups(seeder_t *seeder)
{
	const motley_workflow_t *flow = seeder->finder->flow;
	g_autofree motley_edge_t *edges =
		g_memdup2(flow->graph->edges, flow->edges * sizeof(*edges));
	g_autofree double *work =
		g_memdup2(seeder->mean, flow->tasks * sizeof(*work));
	g_autofree uint32_t *leader = g_new0(uint32_t, flow->tasks);
	g_autofree uint32_t *machine = g_new0(uint32_t, flow->tasks);
	double all_work = 0;

	qsort(edges, flow->edges, sizeof(*edges), heaviest_first);
	for (uint32_t t = 0; t < flow->tasks; t++) {
		leader[t] = t;
		all_work += work[t];
	}
	for (uint32_t parts = 16 * flow->machines;
	     parts > 1 && all_work > 0 && motley_finder_goes_on(seeder->finder);
	     parts = parts * 2 / 3) {
		for (uint32_t e = 0; e < flow->edges; e++) {
			uint32_t a = find_leader(leader, edges[e].parent);
			uint32_t b = find_leader(leader, edges[e].child);

			if (a != b && work[a] + work[b] <= all_work / parts) {
				leader[b] = a;
				work[a] += work[b];
			}
		}
		spread_groups(machine, seeder, leader, work, all_work);
		try_recipe(seeder, &(motley_recipe_t){ .priority = seeder->rank,
						       .machine = machine });
	}
}

void motley_finder_seed(motley_finder_t *finder)
{
	const motley_workflow_t *flow = finder->flow;
	g_autoptr(motley_schedule_t) trial =
		motley_schedule_create(flow->tasks);
	g_autofree double *mean = g_new(double, flow->tasks);
	g_autofree double *rank = g_new(double, flow->tasks);
	g_autofree double *total = g_new0(double, flow->machines);
	seeder_t seeder = { finder, trial, mean, rank, total };

	motley_dag_mean_times(mean, flow);
	memcpy(rank, mean, flow->tasks * sizeof(*rank));
	motley_workflow_levels(rank, flow, flow->mean_slowness);
	for (uint32_t t = 0; t < flow->tasks; t++)
		for (uint32_t j = 0; j < flow->machines; j++)
			total[j] += motley_workflow_time(flow, t, j);
	if ((double) flow->tasks * flow->machines <= MOST_OUTLOOKS &&
	    motley_finder_goes_on(finder))
		seed_with_outlook(&seeder);
	if (finder->weight > 0)
		seed_on_few_machines(&seeder, true);
	seed_on_few_machines(&seeder, false);
	if (flow->edges && motley_finder_goes_on(finder))
		seed_with_groups(&seeder);
}
