/* batch.h - the tasks and machines that one run of a heuristic sees. */
#pragma once

#include <math.h>

#include "core/map/map.h"

#define MOTLEY_NO_INDEX UINT32_MAX

/*
 * A heuristic gives each tie to the lowest index: the other tie rules are
 * had by listing the tasks and machines in another order.
 */
typedef struct {
	uint32_t tasks;
	uint32_t machines;
	double *times; /* task by task */
	double *ready; /* grows as tasks are placed */
	uint32_t *machine;
	uint32_t *order;
	uint32_t placed;
} motley_batch_t;

/* Some of a matrix's tasks and machines, by their indices. */
typedef struct {
	const motley_matrix_t *matrix;
	uint32_t tasks;
	uint32_t machines;
	uint32_t *task;
	uint32_t *machine;
} motley_part_t;

/* Checks the matrix, and makes *out all of it, for motley_part_clear(). */
motley_status_t motley_part_init(motley_part_t *out,
				 const motley_matrix_t *matrix,
				 motley_error_t *err);
void motley_part_clear(motley_part_t *part);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(motley_part_t, motley_part_clear)

/*
 * When each of the matrix's machines ends the part's tasks, if
 * machine says where each of the matrix's tasks runs. Release with g_free().
 */
double *motley_part_finish(const motley_part_t *part, const uint32_t *machine);
double motley_part_makespan(const motley_part_t *part, const uint32_t *machine);

void motley_batch_init(motley_batch_t *batch, const motley_part_t *part);
void motley_batch_clear(motley_batch_t *batch);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(motley_batch_t, motley_batch_clear)

static inline const double *motley_batch_row(const motley_batch_t *batch,
					     uint32_t task)
{
	return batch->times + (size_t) task * batch->machines;
}

static inline void motley_batch_place(motley_batch_t *batch, uint32_t task,
				      uint32_t machine)
{
	batch->ready[machine] += motley_batch_row(batch, task)[machine];
	batch->machine[task] = machine;
	batch->order[batch->placed++] = task;
}
