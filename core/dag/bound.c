/* bound.c - a length that no schedule can beat. */
#include "core/dag/finder.h"

#include <math.h>

#define ROUNDING 1e-9

/* If all times are whole seconds, so is the shortest length. */
static bool is_whole(const motley_workflow_t *flow)
{
	for (uint32_t e = 0; e < flow->edges; e++)
		if (flow->graph->edges[e].bytes * flow->mean_slowness > 0)
			return false;
	for (uint32_t t = 0; t < flow->tasks; t++)
		for (uint32_t j = 0; j < flow->machines; j++) {
			double time = motley_workflow_time(flow, t, j);

			if (time != floor(time))
				return false;
		}
	return true;
}

/* How many of the fastest machine all of them are worth. */
static double capacity(const motley_workflow_t *flow)
{
	double sum = 0, most = 0;

	if (flow->graph->times)
		return flow->machines;
	for (uint32_t j = 0; j < flow->machines; j++) {
		sum += flow->speed[j];
		most = MAX(most, flow->speed[j]);
	}
	return sum / most;
}

/*
 * The tasks that have a path of at least some length after them must all be
 * done that long before the end.
 */
static double bound_by_work(const motley_workflow_t *flow, const double *least,
			    const double *level)
{
	double work = 0, bound = 0, machines = capacity(flow);
	motley_heap_t heap = { 0 };

	for (uint32_t t = 0; t < flow->tasks; t++)
		motley_heap_push(&heap, level[t] - least[t], t);
	while (heap.count) {
		uint32_t t = motley_heap_pop(&heap);

		work += least[t];
		bound = MAX(bound, work / machines + level[t] - least[t]);
		bound = MAX(bound, level[t]);
	}
	g_free(heap.items);
	return bound;
}

double motley_dag_lower_bound(const motley_workflow_t *flow)
{
	g_autofree double *least = g_new0(double, flow->tasks);
	g_autofree double *level = g_new0(double, flow->tasks);
	double bound;

	for (uint32_t t = 0; t < flow->tasks; t++) {
		least[t] = INFINITY;
		for (uint32_t j = 0; j < flow->machines; j++)
			least[t] =
				MIN(least[t], motley_workflow_time(flow, t, j));
		level[t] = least[t];
	}
	motley_workflow_levels(level, flow, 0);
	bound = bound_by_work(flow, least, level);
	/* The same from the start. */
	for (uint32_t i = 0; i < flow->tasks; i++) {
		uint32_t t = flow->order[i];

		level[t] = least[t];
		FOR_EACH_ARC (arc, flow->parents, t) {
			level[t] = MAX(level[t], level[arc->task] + least[t]);
		}
	}
	bound = fmax(bound, bound_by_work(flow, least, level));
	return is_whole(flow) ? ceil(bound * (1 - ROUNDING)) : bound;
}
