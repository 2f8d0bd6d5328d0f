/* exposure.h - how long each resource must not fail, and what more costs. */
#pragma once

#include "core/dag/workflow.h"

/* The resources that can fail and lie on every path between two machines. */
typedef struct {
	double rate; /* their sum */
	uint32_t count;
	uint32_t resources[];
} motley_cut_t;

typedef struct {
	const motley_network_t *network;
	uint32_t machines, resources;
	double *rate;	      /* of each resource */
	double *level;	      /* to which each is exposed already */
	motley_cut_t ***cuts; /* by both ends, filled when first asked for */
	uint32_t *scratch;
	bool can_fail;
} motley_exposure_t;

void motley_exposure_init(motley_exposure_t *exposure,
			  const motley_network_t *network);
void motley_exposure_clear(motley_exposure_t *exposure);

/* Borrowed. Memory grows with the number of different values of a. */
const motley_cut_t *motley_exposure_cut(motley_exposure_t *exposure, uint32_t a,
					uint32_t b);

/* The sum over a cut of each rate times the rise to level. */
static inline double motley_exposure_cost(const motley_exposure_t *exposure,
					  const motley_cut_t *cut, double level)
{
	double cost = 0;

	for (uint32_t i = 0; i < cut->count; i++) {
		uint32_t r = cut->resources[i];

		cost += exposure->rate[r] * MAX(0, level - exposure->level[r]);
	}
	return cost;
}

void motley_exposure_raise(motley_exposure_t *exposure, const motley_cut_t *cut,
			   double level);
