/* matrix.h - an ETC matrix: each task's expected time on each machine. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* A view: the caller owns the arrays. */
typedef struct {
	uint32_t tasks;
	uint32_t machines;
	/* Task by task. Zero is a time; INFINITY where the task cannot run. */
	const double *times;
	const double *ready; /* when each machine is first free; NULL for 0 */
} motley_matrix_t;

static inline const double *motley_matrix_row(const motley_matrix_t *matrix,
					      uint32_t task)
{
	return matrix->times + (size_t) task * matrix->machines;
}
