/* prices.h - what a second on each node type costs the jobs that come later. */
#pragma once

#include "core/plan/board.h"

/*
 * For each type, the seconds that a job should count for every second it runs
 * there: at least 1. Release the array with g_free().
 */
double *motley_prices_create(const motley_board_t *board);
