/* batch.h - let a mapping heuristic choose types and order for waiting jobs. */
#pragma once

#include "core/map/map.h"
#include "core/plan/choice.h"

/* The heuristics take quadratic time or worse. */
#define MOTLEY_MOST_BATCH_JOBS 512

typedef struct {
	uint32_t job;  /* index in the snapshot */
	uint32_t type; /* MOTLEY_ANY_TYPE if the heuristic has no say */
	double start;
} motley_turn_t;

/*
 * Given turns with their jobs, set the types and sort them into the order of
 * placing. Jobs that need several nodes come first. The matrix has a row for
 * each other job and a column for each node, or slot on a shared node.
 */
void motley_batch_map(motley_turn_t *turns, uint32_t count,
		      motley_chooser_t *chooser,
		      motley_map_algorithm_t algorithm);
