/* best.h - motley's own search for the shortest makespan. */
#pragma once

#include "core/map/map.h"

/*
 * machine holds a valid mapping, and is left with one that is no longer.
 * Returns a lower bound on the makespan of any mapping. Of the options it
 * reads seed, time_limit and threads.
 */
double motley_best_improve(uint32_t *machine, const motley_matrix_t *matrix,
			   const motley_map_options_t *options);
