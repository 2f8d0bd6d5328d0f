/* best.c - the search for the shortest makespan, against brute force. */
#include "core/map/best/best.h"

#include <math.h>
#include <string.h>

#include "tests/unit/unit.h"

#define ROUNDING 1e-9

typedef enum {
	UNRELATED,
	WHOLE,	   /* few values, zero among them */
	TWO_TYPES, /* identical columns */
	WILD,	   /* from 1e-300 to 1e300 */
	EQUAL,
	ZERO,
	KINDS,
} kind_t;

typedef struct {
	motley_matrix_t matrix;
	double *times, *ready;
	uint32_t *machine;
	double makespan, bound;
} trial_t;

static void trial_clear(trial_t *trial)
{
	g_free(trial->times);
	g_free(trial->ready);
	g_free(trial->machine);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(trial_t, trial_clear)

static double draw_time(GRand *random, kind_t kind)
{
	switch (kind) {
	case WHOLE:
		return 3 * g_rand_int_range(random, 0, 6);
	case WILD:
		return pow(10, g_rand_double_range(random, -300, 300));
	case EQUAL:
		return 0.1;
	case ZERO:
		return 0;
	default:
		return g_rand_double_range(random, 1, 100);
	}
}

/* An awkward one has ready times and infeasible cells. */
static trial_t draw(uint32_t seed, kind_t kind, uint32_t tasks,
		    uint32_t machines, bool awkward)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(seed);
	trial_t trial = {
		.times = g_new(double, (size_t) tasks *machines),
		.ready = awkward ? g_new(double, machines) : NULL,
		.machine = g_new0(uint32_t, tasks),
	};

	for (uint32_t i = 0; i < tasks; i++) {
		double *row = trial.times + (size_t) i * machines;

		for (uint32_t j = 0; j < machines; j++) {
			row[j] = kind == TWO_TYPES && j > 1
					 ? row[j - 2]
					 : draw_time(random, kind);
			if (awkward && j != i % machines &&
			    g_rand_double(random) < 0.2)
				row[j] = INFINITY;
		}
		if (kind == TWO_TYPES && isinf(row[i % machines]))
			row[i % machines] = 1;
	}
	for (uint32_t j = 0; awkward && j < machines; j++)
		trial.ready[j] = draw_time(random, kind);
	trial.matrix =
		(motley_matrix_t){ tasks, machines, trial.times, trial.ready };
	return trial;
}

static double length(const trial_t *trial, const uint32_t *machine)
{
	const motley_matrix_t *matrix = &trial->matrix;
	g_autofree double *busy = g_new0(double, matrix->machines);
	double longest = 0;

	for (uint32_t i = 0; i < matrix->tasks; i++)
		busy[machine[i]] += motley_matrix_row(matrix, i)[machine[i]];
	for (uint32_t j = 0; j < matrix->machines; j++)
		longest = fmax(longest,
			       busy[j] + (trial->ready ? trial->ready[j] : 0));
	return longest;
}

static double brute_force(const trial_t *trial)
{
	uint32_t tasks = trial->matrix.tasks, i = 0;
	g_autofree uint32_t *machine = g_new0(uint32_t, tasks);
	double shortest = INFINITY;

	while (i < tasks) {
		shortest = fmin(shortest, length(trial, machine));
		for (i = 0; i < tasks && ++machine[i] == trial->matrix.machines;
		     i++)
			machine[i] = 0;
	}
	return shortest;
}

/* Starts from round robin, and checks what holds always. Returns seconds. */
static double improve(trial_t *trial, double time_limit, uint32_t threads)
{
	motley_map_options_t options = { .seed = 7,
					 .time_limit = time_limit,
					 .threads = threads };
	g_autoptr(GTimer) timer = g_timer_new();
	double before;

	for (uint32_t i = 0; i < trial->matrix.tasks; i++)
		trial->machine[i] = i % trial->matrix.machines;
	before = length(trial, trial->machine);
	trial->bound =
		motley_best_improve(trial->machine, &trial->matrix, &options);
	trial->makespan = length(trial, trial->machine);
	ck_assert_double_finite(trial->makespan);
	ck_assert_double_le(trial->makespan, before * (1 + ROUNDING));
	ck_assert_double_le(trial->bound, trial->makespan * (1 + ROUNDING));
	return g_timer_elapsed(timer, NULL);
}

START_TEST(tiny_matrices_are_solved_and_proved)
{
	for (uint32_t seed = 0; seed < 420; seed++) {
		g_auto(trial_t) trial = draw(seed, seed % KINDS, 1 + seed % 7,
					     1 + seed / 42 % 5, seed >= 210);
		double optimum = brute_force(&trial);

		improve(&trial, 0, 1);
		ck_assert_msg(fabs(trial.makespan - optimum) <=
					      optimum * ROUNDING &&
				      trial.bound >= optimum * (1 - ROUNDING),
			      "seed %u: %g, bound %g, optimum %g", seed,
			      trial.makespan, trial.bound, optimum);
	}
}
END_TEST

/* Too large for brute force: one mapping fills every machine at least cost. */
START_TEST(the_bound_meets_a_planted_optimum)
{
	for (uint32_t seed = 0; seed < 8; seed++) {
		uint32_t machines = 3 + seed, each = 30;
		g_auto(trial_t) trial =
			draw(seed, UNRELATED, machines * each, machines, false);

		for (uint32_t i = 0; i < machines * each; i++) {
			double *row = trial.times + (size_t) i * machines;

			row[i / each] = 0.5;
			for (uint32_t j = 0; j < machines; j++)
				row[j] *= j == i / each ? 1 : 0.51;
		}
		improve(&trial, 0, 1);
		ck_assert_double_eq_tol(trial.makespan, each * 0.5, ROUNDING);
		ck_assert_double_gt(trial.bound, each * 0.5 * (1 - 1e-4));
	}
}
END_TEST

START_TEST(a_quick_answer_is_close_to_the_bound)
{
	for (uint32_t seed = 0; seed < 4; seed++) {
		g_auto(trial_t) trial =
			draw(seed, seed % 2 ? TWO_TYPES : UNRELATED, 400, 12,
			     seed >= 2);

		improve(&trial, 0, 1);
		ck_assert_double_lt(trial.makespan, trial.bound * 1.01);
	}
}
END_TEST

START_TEST(a_quick_answer_repeats_with_any_threads)
{
	g_auto(trial_t) one = draw(1, UNRELATED, 300, 10, true);
	g_auto(trial_t) four = draw(1, UNRELATED, 300, 10, true);

	improve(&one, 0, 1);
	improve(&four, 0, 4);
	ck_assert_mem_eq(one.machine, four.machine, 300 * sizeof(uint32_t));
	ck_assert_double_eq(one.bound, four.bound);
}
END_TEST

START_TEST(degenerate_matrices_get_a_mapping)
{
	static const uint32_t shapes[][2] = {
		{ 1, 3000 }, { 3000, 1 }, { 90, 7 }, { 70, 900 }, { 5000, 3 },
	};

	for (kind_t kind = 0; kind < KINDS; kind++) {
		for (uint32_t k = 0; k < G_N_ELEMENTS(shapes); k++) {
			g_auto(trial_t) trial = draw(k, kind, shapes[k][0],
						     shapes[k][1], k % 2);

			improve(&trial, k % 2 ? 0 : 0.05, 2);
		}
	}
}
END_TEST

START_TEST(a_proof_ends_the_search_early)
{
	g_auto(trial_t) busy = draw(1, UNRELATED, 200, 5, true);
	g_auto(trial_t) whole = draw(1, WHOLE, 200, 3, false);

	busy.ready[2] = 1e300;
	ck_assert_double_lt(improve(&busy, 60, 2), 30);
	ck_assert_double_eq(busy.bound, 1e300);
	ck_assert_double_lt(improve(&whole, 60, 2), 30);
	ck_assert_double_eq(whole.bound, whole.makespan);
}
END_TEST

START_TEST(the_time_limit_is_used_and_kept)
{
	g_auto(trial_t) trial = draw(1, UNRELATED, 1000, 30, true);
	double seconds = improve(&trial, 0.5, 2);

	ck_assert_double_ge(seconds, 0.5);
	ck_assert_double_lt(seconds, 2);
}
END_TEST

UNIT_MAIN("best", tiny_matrices_are_solved_and_proved,
	  the_bound_meets_a_planted_optimum,
	  a_quick_answer_is_close_to_the_bound,
	  a_quick_answer_repeats_with_any_threads,
	  degenerate_matrices_get_a_mapping, a_proof_ends_the_search_early,
	  the_time_limit_is_used_and_kept)
