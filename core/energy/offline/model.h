/* model.h - an energy problem arranged for the schedulers, and a schedule. */
#pragma once

#include "core/energy/offline/energy.h"

#include <stdbool.h>

typedef struct {
	uint32_t node;
	uint32_t processor; /* counts within the cluster */
	uint32_t index;	    /* within the node */
} motley_core_t;

typedef struct {
	motley_energy_problem_t problem;
	uint32_t tasks, edges, nodes, processors, cores;
	motley_core_t *core;
	float *seconds; /* mean in P-state 0; task by task, for each node */
	/* Task t sends outgoing[first_send[t]] up to first_send[t + 1]. */
	uint32_t *first_send, *outgoing;
	uint32_t *level;    /* 0 without children, else 1 above the highest */
	uint32_t *by_level; /* highest first, so parents precede children */
	double steps;	    /* to try each task once on each core and P-state */
} motley_energy_model_t;

/* Borrows what problem points to. Clear the model even on failure. */
motley_status_t motley_energy_model_init(motley_energy_model_t *model,
					 const motley_energy_problem_t *problem,
					 motley_error_t *err);
void motley_energy_model_clear(motley_energy_model_t *model);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(motley_energy_model_t,
				 motley_energy_model_clear)

static inline const motley_energy_node_t *
motley_energy_node_of(const motley_energy_model_t *model, uint32_t core)
{
	return &model->problem.nodes[model->core[core].node];
}

/* Times are added in single precision; its rounding misses no limit. */
static inline bool motley_energy_meets(const motley_energy_problem_t *problem,
				       motley_energy_point_t point)
{
	return point.seconds <= problem->deadline * (1 + 1e-6) &&
	       point.joules <= problem->budget * (1 + 1e-6);
}

typedef struct {
	uint32_t core, pstate; /* core counts within the cluster */
} motley_seat_t;

/*
 * A schedule. Each core and each NIC serves its tasks and transfers strictly in
 * this order, in which a task is followed by what it sends.
 */
typedef struct {
	uint32_t first; /* order[] before this is not scheduled yet */
	uint32_t *order;
	uint32_t *sends;     /* model->outgoing, reordered within each task */
	motley_seat_t *seat; /* by task */
} motley_agenda_t;

/* Holds no task yet. */
motley_agenda_t *motley_agenda_create(const motley_energy_model_t *model);
motley_agenda_t *motley_agenda_clone(const motley_agenda_t *from,
				     const motley_energy_model_t *model);
void motley_agenda_copy(motley_agenda_t *to, const motley_agenda_t *from,
			const motley_energy_model_t *model);
void motley_agenda_destroy(motley_agenda_t *agenda);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(motley_agenda_t, motley_agenda_destroy)

/* Send first to the child that comes first; position is by task. */
void motley_agenda_sort_sends(motley_agenda_t *agenda,
			      const motley_energy_model_t *model, uint32_t task,
			      const uint32_t *position);
