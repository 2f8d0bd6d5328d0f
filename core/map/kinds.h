/* kinds.h - a batch's identical tasks and machines, each kind seen once. */
#pragma once

#include "core/map/batch.h"

/* A kind of task, which its first waiting member stands for. */
typedef struct {
	const double *row; /* times on each kind of machine */
	double size;	   /* the sum of a sample of them */
	uint32_t task;
} motley_task_kind_t;

typedef struct {
	motley_batch_t *batch;
	uint32_t task_kinds;
	motley_task_kind_t *tasks;
	uint32_t *next_task; /* of the same kind, or MOTLEY_NO_INDEX */

	uint32_t machine_kinds;
	uint32_t *machine;  /* for each kind, the member that is ready first */
	double *ready;	    /* when that is */
	double *next_ready; /* the same of the others; INFINITY if none */

	uint32_t *first_machine;
	uint32_t *next_machine;
	double *rows;
} motley_kinds_t;

void motley_kinds_init(motley_kinds_t *kinds, motley_batch_t *batch);
void motley_kinds_clear(motley_kinds_t *kinds);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(motley_kinds_t, motley_kinds_clear)

/* Place the task, and return the next of its kind or MOTLEY_NO_INDEX. */
uint32_t motley_kinds_place(motley_kinds_t *kinds, uint32_t task,
			    uint32_t machine_kind);
