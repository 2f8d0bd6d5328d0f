/* stages.h - the stages of the search. Each reports to the problem. */
#pragma once

#include "core/map/best/problem.h"

/*
 * Solves the dual of the linear relaxation: sets the prices and raises the
 * bound. effort is the most cells to visit, roughly.
 */
void motley_best_price(motley_problem_t *problem, double effort);

/* The least of the task's times, each multiplied by its machine's price. */
double motley_best_cost(const motley_problem_t *problem, uint32_t task);

/* Branch and bound. If it ends within effort, the bound is the optimum. */
void motley_best_exhaust(motley_problem_t *problem, double effort);

#define MOTLEY_BEST_CHOICES 16

/* The machines where a task costs least, cheapest first. */
typedef struct {
	uint32_t count;
	double cost; /* on the first: price times time */
	uint32_t machine[MOTLEY_BEST_CHOICES];
	/* Price times time, less the least of those: the reduced cost. */
	double extra[MOTLEY_BEST_CHOICES];
} motley_choices_t;

/* How many have a reduced cost under reach; at least 1. */
static inline uint32_t motley_choices_within(const motley_choices_t *choices,
					     double reach)
{
	uint32_t count = 1;

	while (count < choices->count && choices->extra[count] < reach)
		count++;
	return count;
}

/* One for each task; the caller frees them with g_free(). */
motley_choices_t *motley_best_choices(const motley_problem_t *problem);

/* Simulated annealing, for about effort trial moves. Returns its best. */
double motley_best_anneal(motley_problem_t *problem,
			  const motley_choices_t *choices, GRand *random,
			  double effort);
