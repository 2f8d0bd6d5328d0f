/* exhaust.c - branch and bound, which proves small problems optimal. */
#include <math.h>

#include "core/compare.h"
#include "core/map/best/stages.h"

#define MOST_TASKS 64

typedef struct {
	uint32_t task;
	double least; /* of its priced times */
} level_t;

typedef struct {
	motley_problem_t *problem;
	level_t levels[MOST_TASKS];
	uint32_t machine[MOST_TASKS];
	double *load;
	uint32_t *twin; /* the previous machine with equal times, or itself */
	double target, effort;
	uint32_t nodes;
} tree_t;

static int dearest_first(const void *left, const void *right)
{
	const level_t *a = left, *b = right;

	MOTLEY_ORDER_BY(b->least, a->least);
	MOTLEY_ORDER_BY(a->task, b->task);
	return 0;
}

static uint32_t find_twin(const motley_problem_t *problem, uint32_t machine)
{
	for (uint32_t j = machine; j-- && machine - j < MOST_TASKS;) {
		uint32_t i = 0;

		while (i < problem->tasks &&
		       motley_problem_row(problem, i)[j] ==
			       motley_problem_row(problem, i)[machine])
			i++;
		if (i == problem->tasks)
			return j;
	}
	return machine;
}

/* bound is the priced load so far, with the other tasks at their cheapest. */
// NOLINTNEXTLINE(misc-no-recursion): at most MOST_TASKS deep
static void branch(tree_t *tree, uint32_t depth, double bound, double longest)
{
	motley_problem_t *problem = tree->problem;
	const level_t *level = &tree->levels[depth];
	const double *row;

	if (MAX(bound, longest) > tree->target)
		return;
	if (depth == problem->tasks) {
		tree->target = motley_problem_below(
			problem, motley_problem_offer(problem, tree->machine));
		return;
	}
	tree->effort -= problem->machines;
	if (++tree->nodes % 1024 == 0 && motley_problem_done(problem))
		tree->effort = 0;
	row = motley_problem_row(problem, level->task);
	for (uint32_t j = 0; j < problem->machines && tree->effort > 0; j++) {
		double load = tree->load[j];

		if (tree->twin[j] != j && tree->load[tree->twin[j]] == load)
			continue;
		tree->machine[level->task] = j;
		tree->load[j] += row[j];
		branch(tree, depth + 1,
		       bound + row[j] * problem->price[j] - level->least,
		       MAX(longest, tree->load[j]));
		tree->load[j] = load;
	}
}

void motley_best_exhaust(motley_problem_t *problem, double effort)
{
	g_autofree double *load = g_new(double, problem->machines);
	g_autofree uint32_t *twin = g_new(uint32_t, problem->machines);
	tree_t tree = {
		.problem = problem,
		.load = load,
		.twin = twin,
		.target = motley_problem_below(problem, problem->makespan),
		.effort = effort,
	};
	double bound = 0;

	if (problem->tasks > MOST_TASKS || motley_problem_done(problem))
		return;
	for (uint32_t j = 0; j < problem->machines; j++) {
		load[j] = problem->ready[j];
		twin[j] = find_twin(problem, j);
		bound += load[j] * problem->price[j];
	}
	for (uint32_t i = 0; i < problem->tasks; i++) {
		tree.levels[i] = (level_t){ i, motley_best_cost(problem, i) };
		bound += tree.levels[i].least;
	}
	qsort(tree.levels, problem->tasks, sizeof(level_t), dearest_first);
	/* Rounding must not cut off a mapping that just meets the target. */
	branch(&tree, 0, bound * (1 - MOTLEY_BEST_TOLERANCE / 2),
	       problem->bound);
	if (tree.effort > 0)
		problem->bound = problem->makespan;
}
