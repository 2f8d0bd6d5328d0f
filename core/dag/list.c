/* list.c - list scheduling with insertion, and HEFT. */
#include "core/dag/list.h"

#include <math.h>

/* Weighs time past a machine's closing against time before it. */
#define OVERTIME 1e6

void motley_lister_init(motley_lister_t *lister, const motley_workflow_t *flow)
{
	*lister = (motley_lister_t){
		.waiting = g_new(uint32_t, flow->tasks),
		.ready = g_new(double, flow->machines),
		.order = g_new(uint32_t, flow->tasks),
	};
	motley_gaps_init(&lister->gaps, flow);
}

void motley_lister_clear(motley_lister_t *lister)
{
	motley_gaps_clear(&lister->gaps);
	g_free(lister->heap.items);
	g_free(lister->waiting);
	g_free(lister->ready);
	g_free(lister->order);
}

static uint32_t choose_machine(motley_lister_t *lister,
			       const motley_workflow_t *flow,
			       const motley_recipe_t *recipe, uint32_t task)
{
	const double *ready = lister->ready, *outlook = recipe->outlook;
	double least = INFINITY;
	uint32_t chosen = 0;

	for (uint32_t j = 0; j < flow->machines; j++) {
		double time = motley_workflow_time(flow, task, j), score;
		double extra =
			outlook ? outlook[(size_t) task * flow->machines + j]
				: 0;

		if (ready[j] + time + extra >= least)
			continue;
		score = motley_gaps_find(&lister->gaps, j, ready[j], time)
				.start +
			time;
		if (recipe->closing && score > recipe->closing[j])
			score += OVERTIME * (score - recipe->closing[j]);
		if (score + extra < least) {
			least = score + extra;
			chosen = j;
		}
	}
	return chosen;
}

static void place(motley_schedule_t *out, motley_lister_t *lister,
		  const motley_workflow_t *flow, const motley_recipe_t *recipe,
		  uint32_t task)
{
	motley_room_t room;
	double ready, time;
	uint32_t j;

	if (recipe->machine) {
		j = recipe->machine[task];
		ready = motley_workflow_ready(flow, out, task, j);
	} else {
		motley_workflow_ready_all(lister->ready, flow, out, task);
		j = choose_machine(lister, flow, recipe, task);
		ready = lister->ready[j];
	}
	time = motley_workflow_time(flow, task, j);
	room = motley_gaps_find(&lister->gaps, j, ready, time);
	motley_gaps_take(&lister->gaps, j, room, room.start + time);
	motley_schedule_place(out, task, j, room.start, room.start + time);
}

void motley_lister_run(motley_schedule_t *out, motley_lister_t *lister,
		       const motley_workflow_t *flow,
		       const motley_recipe_t *recipe)
{
	const uint32_t *first = flow->parents.first;
	motley_heap_t *heap = &lister->heap;

	out->length = 0;
	motley_gaps_reset(&lister->gaps);
	for (uint32_t t = 0; t < flow->tasks; t++) {
		lister->waiting[t] = first[t + 1] - first[t];
		if (!lister->waiting[t])
			motley_heap_push(heap, recipe->priority[t], t);
	}
	for (uint32_t i = 0; heap->count; i++) {
		uint32_t task = motley_heap_pop(heap);

		lister->order[i] = task;
		place(out, lister, flow, recipe, task);
		FOR_EACH_ARC (arc, flow->children, task) {
			if (!--lister->waiting[arc->task])
				motley_heap_push(heap,
						 recipe->priority[arc->task],
						 arc->task);
		}
	}
}

void motley_dag_mean_times(double *mean, const motley_workflow_t *flow)
{
	for (uint32_t t = 0; t < flow->tasks; t++) {
		double sum = 0;

		for (uint32_t j = 0; j < flow->machines; j++)
			sum += motley_workflow_time(flow, t, j);
		mean[t] = sum / flow->machines;
	}
}

void motley_dag_heft(motley_schedule_t *out, const motley_workflow_t *flow)
{
	g_autofree double *rank = g_new(double, flow->tasks);
	g_auto(motley_lister_t) lister;

	motley_lister_init(&lister, flow);
	motley_dag_mean_times(rank, flow);
	motley_workflow_levels(rank, flow, flow->mean_slowness);
	motley_lister_run(out, &lister, flow,
			  &(motley_recipe_t){ .priority = rank });
}
