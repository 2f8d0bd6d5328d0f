/* round.h - map a part of a matrix once, with any algorithm. */
#pragma once

#include "core/map/batch.h"

typedef struct {
	const motley_map_options_t *options;
	GRand *rand;
	gint64 deadline;    /* on the monotonic clock; 0 for a fixed effort */
	bool repeated;	    /* machine already holds a mapping of the part */
	uint32_t *machine;  /* for each of the matrix's tasks */
	uint32_t *order;    /* the part's tasks, as they were placed */
	double lower_bound; /* set by the algorithms that find one */
} motley_round_t;

/* The part must have a task. Other tasks keep their machines. */
void motley_round_run(motley_round_t *round, const motley_part_t *part);

/* The part's machines, the winner of a tie first. Release with g_free(). */
uint32_t *motley_round_machines(const motley_round_t *round,
				const motley_part_t *part);
