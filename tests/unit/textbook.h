/* textbook.h - the heuristics as the papers print them, to compare with. */
#pragma once

#include "core/map/map.h"

/*
 * Sets a machine for each task. Takes any algorithm but best and genitor,
 * lowest or highest ties, and iterations.
 */
void textbook_map(uint32_t *machine, const motley_matrix_t *matrix,
		  const motley_map_options_t *options);
