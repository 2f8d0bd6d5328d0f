/* workflow.h - a graph and its machines, arranged for the schedulers. */
#pragma once

#include "core/dag/dag.h"

#include <stdbool.h>

typedef struct {
	uint32_t task; /* at the other end */
	double bytes;
} motley_arc_t;

/* The arcs of task t are arcs[first[t]] up to arcs[first[t + 1]]. */
typedef struct {
	uint32_t *first;
	motley_arc_t *arcs;
} motley_arcs_t;

#define FOR_EACH_ARC(arc, side, of)                                           \
	for (const motley_arc_t *(arc) = (side).arcs + (side).first[of],      \
				*arc##_end =                                  \
					(side).arcs + (side).first[(of) + 1]; \
	     (arc) < arc##_end; (arc)++)

typedef struct {
	uint32_t tasks, machines, edges;
	const motley_graph_t *graph;
	const motley_network_t *network;
	motley_arcs_t parents, children;
	uint32_t *order; /* parents before their children */
	double *speed;
	const double **slowness; /* from a machine, to a machine */
	double mean_slowness;	 /* between different machines */
	double shortest;	 /* of any task on any machine */
} motley_workflow_t;

/* Borrows graph and network. Call motley_workflow_clear() even on failure. */
motley_status_t motley_workflow_init(motley_workflow_t *flow,
				     const motley_graph_t *graph,
				     const motley_network_t *network,
				     motley_error_t *err);
void motley_workflow_clear(motley_workflow_t *flow);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(motley_workflow_t, motley_workflow_clear)

static inline double motley_workflow_time(const motley_workflow_t *flow,
					  uint32_t task, uint32_t machine)
{
	const motley_graph_t *graph = flow->graph;

	if (graph->times)
		return graph->times[(size_t) task * flow->machines + machine];
	return graph->seconds[task] / flow->speed[machine];
}

/* When the data of a placed parent reaches a machine. */
static inline double motley_workflow_arrival(const motley_workflow_t *flow,
					     const motley_schedule_t *schedule,
					     const motley_arc_t *arc,
					     uint32_t machine)
{
	return schedule->finish[arc->task] +
	       arc->bytes *
		       flow->slowness[schedule->machine[arc->task]][machine];
}

/* When all the data of a task reaches a machine. */
static inline double motley_workflow_ready(const motley_workflow_t *flow,
					   const motley_schedule_t *schedule,
					   uint32_t task, uint32_t machine)
{
	double ready = 0;

	FOR_EACH_ARC (arc, flow->parents, task) {
		double arrival =
			motley_workflow_arrival(flow, schedule, arc, machine);

		ready = MAX(ready, arrival);
	}
	return ready;
}

/* The same for every machine at once. */
void motley_workflow_ready_all(double *ready, const motley_workflow_t *flow,
			       const motley_schedule_t *schedule,
			       uint32_t task);

/* For each machine, when the last of its results arrives; 0 if unused. */
void motley_workflow_deliveries(double *last, const motley_workflow_t *flow,
				const motley_schedule_t *schedule);

/* Add to each task's weight that of the longest path after it. */
void motley_workflow_levels(double *weight, const motley_workflow_t *flow,
			    double slowness);

motley_schedule_t *motley_schedule_create(uint32_t tasks);
void motley_schedule_copy(motley_schedule_t *to, const motley_schedule_t *from,
			  uint32_t tasks);

static inline void motley_schedule_place(motley_schedule_t *schedule,
					 uint32_t task, uint32_t machine,
					 double start, double finish)
{
	schedule->machine[task] = machine;
	schedule->start[task] = start;
	schedule->finish[task] = finish;
	schedule->length = MAX(schedule->length, finish);
}
