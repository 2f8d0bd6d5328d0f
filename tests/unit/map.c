/* map.c - properties of the heuristics and of the iterative technique. */
#include <math.h>
#include <string.h>

#include "tests/unit/textbook.h"
#include "tests/unit/unit.h"

#define X INFINITY

/* One matrix twice: in whole tenths, where sums are exact, and as decimals. */
typedef struct {
	motley_matrix_t whole, decimal;
	double *cells;
} sample_t;

static void sample_clear(sample_t *sample)
{
	g_free(sample->cells);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(sample_t, sample_clear)

static uint32_t draw(GRand *rand, uint32_t count)
{
	return (uint32_t) g_rand_int_range(rand, 0, (gint32) count);
}

/* Random or consistent; with few values or many; zeros and holes or none. */
static void fill_times(double *times, size_t tasks, size_t width, GRand *rand)
{
	uint32_t range = (uint32_t[]){ 3, 30, 100000 }[draw(rand, 3)];
	uint32_t holes = draw(rand, 2) ? 0 : 60, sizes = draw(rand, 2) ? 1 : 50;
	bool consistent = !draw(rand, 3);

	for (double *row = times; row < times + tasks * width; row += width) {
		double size = 1 + draw(rand, sizes), time = 0;
		bool restricted = draw(rand, 2);
		uint32_t fits = draw(rand, (uint32_t) width);

		for (size_t m = 0; m < width; m++) {
			time = (consistent ? time : 0) +
			       size * draw(rand, range);
			row[m] = time;
			if (restricted && m != fits && draw(rand, 100) < holes)
				row[m] = X;
		}
	}
}

/* As on a cluster: few programs, or few types of node, or both. */
static void repeat_kinds(double *times, uint32_t tasks, uint32_t width,
			 GRand *rand)
{
	uint32_t programs = draw(rand, 3) ? tasks : 1 + draw(rand, 5);
	uint32_t types = draw(rand, 3) ? width : 1 + draw(rand, 4);

	for (size_t t = 0; types < width && t < tasks; t++)
		if (isinf(times[t * width]))
			times[t * width] =
				7; /* it may have fitted only a copy */
	for (uint32_t m = types; m < width; m++) {
		uint32_t like = draw(rand, types);

		for (size_t t = 0; t < tasks; t++)
			times[t * width + m] = times[t * width + like];
	}
	for (size_t t = programs; t < tasks; t++)
		memcpy(times + t * width,
		       times + (size_t) draw(rand, programs) * width,
		       width * sizeof(*times));
}

static sample_t sample_new(GRand *rand, uint32_t most_tasks,
			   uint32_t most_machines)
{
	uint32_t tasks = 1 + draw(rand, most_tasks);
	uint32_t machines = 1 + draw(rand, most_machines);
	size_t count = (size_t) (tasks + 1) * machines;
	double *whole = g_new0(double, 2 * count), *decimal = whole + count;
	uint32_t busy = (uint32_t[]){ 1, 5, 10000 }[draw(rand, 3)];

	for (uint32_t m = 0; m < machines; m++)
		whole[m] = draw(rand, busy);
	fill_times(whole + machines, tasks, machines, rand);
	repeat_kinds(whole + machines, tasks, machines, rand);
	for (size_t i = 0; i < count; i++)
		decimal[i] = whole[i] / 10;
	return (sample_t){
		{ tasks, machines, whole + machines, whole },
		{ tasks, machines, decimal + machines,
		  busy > 1 ? decimal : NULL },
		whole,
	};
}

static motley_map_options_t options_for(motley_map_algorithm_t algorithm)
{
	motley_map_options_t options = motley_map_defaults();

	options.algorithm = algorithm;
	options.threads = 1;
	/* Their fixed efforts would make these many runs slow. */
	if (algorithm == MOTLEY_MAP_BEST || algorithm == MOTLEY_MAP_GENITOR)
		options.time_limit = 0.003;
	return options;
}

/* Every mapping in these tests is checked for being a whole and true one. */
static motley_mapping_t *map(const motley_matrix_t *matrix,
			     const motley_map_options_t *options)
{
	g_autofree double *finish = g_new0(double, matrix->machines);
	g_autofree bool *seen = g_new0(bool, matrix->tasks);
	motley_mapping_t *mapping;
	double makespan = 0;
	bool valid = true;

	ck_assert_int_eq(motley_map(&mapping, matrix, options, NULL),
			 MOTLEY_OK);
	for (uint32_t m = 0; matrix->ready && m < matrix->machines; m++)
		finish[m] = matrix->ready[m];
	for (uint32_t i = 0; i < matrix->tasks; i++) {
		uint32_t t = mapping->order[i], m = mapping->machine[t];

		valid &= !seen[t] && m < matrix->machines;
		seen[t] = true;
		finish[m] += motley_matrix_row(matrix, t)[m];
	}
	for (uint32_t m = 0; m < matrix->machines; m++) {
		valid &= mapping->finish[m] == finish[m];
		makespan = fmax(makespan, finish[m]);
	}
	ck_assert(valid && isfinite(makespan) && mapping->makespan == makespan);
	return mapping;
}

static bool same(const uint32_t *a, const uint32_t *b, uint32_t tasks)
{
	return !memcmp(a, b, tasks * sizeof(*a));
}

static bool has_equal_columns(const motley_matrix_t *matrix)
{
	for (uint32_t a = 0; a < matrix->machines; a++) {
		for (uint32_t b = 0; b < a; b++) {
			uint32_t t = 0;

			while (t < matrix->tasks &&
			       motley_matrix_row(matrix, t)[a] ==
				       motley_matrix_row(matrix, t)[b])
				t++;
			if (t == matrix->tasks)
				return true;
		}
	}
	return false;
}

static void compare_with_textbook(GRand *rand, uint32_t tasks,
				  uint32_t machines, uint32_t iterations)
{
	g_auto(sample_t) sample = sample_new(rand, tasks, machines);
	g_autofree uint32_t *expected = g_new(uint32_t, tasks);
	const motley_matrix_t *matrix;

	for (int a = MOTLEY_MAP_MET; a < MOTLEY_MAP_ALGORITHMS; a++) {
		motley_map_options_t options = options_for(a);
		g_autoptr(motley_mapping_t) got = NULL;

		if (a == MOTLEY_MAP_GENITOR)
			continue;
		options.ties = draw(rand, 2);
		options.iterations = draw(rand, iterations + 1);
		options.percent = 1 + draw(rand, 100);
		options.low = draw(rand, 6) / 10.0;
		options.high = (5 + draw(rand, 6)) / 10.0;
		/*
		 * Of equal machines the first ready wins, even by less than a
		 * sum of decimals can show. Any part of a matrix may have such
		 * machines.
		 */
		matrix = options.iterations || a >= MOTLEY_MAP_QOS_MIN_MIN ||
					 has_equal_columns(&sample.whole)
				 ? &sample.whole
				 : &sample.decimal;
		got = map(matrix, &options);
		textbook_map(expected, matrix, &options);
		ck_assert_msg(same(got->machine, expected, sample.whole.tasks),
			      "algorithm %d differs on %u x %u", a,
			      sample.whole.tasks, sample.whole.machines);
	}
}

START_TEST(fast_forms_equal_the_textbook_forms)
{
	g_autoptr(GRand) rand = g_rand_new_with_seed(1);

	for (int i = 0; i < 1000; i++)
		compare_with_textbook(rand, 30, 8, 8);
	for (int i = 0; i < 60; i++)
		compare_with_textbook(rand, 600, 24, 0);
}
END_TEST

START_TEST(iterating_leaves_min_min_mct_and_met_as_they_were)
{
	static const motley_map_algorithm_t invariant[] = { MOTLEY_MAP_MIN_MIN,
							    MOTLEY_MAP_MCT,
							    MOTLEY_MAP_MET };
	g_autoptr(GRand) rand = g_rand_new_with_seed(2);

	for (int i = 0; i < 3000; i++) {
		g_auto(sample_t) sample = sample_new(rand, 30, 8);
		motley_map_options_t options = options_for(invariant[i % 3]);
		g_autoptr(motley_mapping_t) once = NULL, again = NULL;

		options.ties = draw(rand, 2);
		once = map(&sample.decimal, &options);
		options.iterations = MOTLEY_ALL_ITERATIONS;
		again = map(&sample.decimal, &options);
		ck_assert(same(once->machine, again->machine,
			       sample.whole.tasks));
		ck_assert(same(once->order, again->order, sample.whole.tasks));
	}
}
END_TEST

static int compare_latest(const void *left, const void *right)
{
	const double *a = left, *b = right;

	return (*a < *b) - (*a > *b);
}

static double makespan_of(const motley_matrix_t *matrix,
			  const motley_map_options_t *options)
{
	g_autoptr(motley_mapping_t) mapping = map(matrix, options);

	return mapping->makespan;
}

START_TEST(seeded_iterations_never_lengthen_but_plain_ones_can)
{
	g_autoptr(GRand) rand = g_rand_new_with_seed(3);
	uint32_t lengthened = 0, improved = 0;

	for (int i = 0; i < 2000; i++) {
		g_auto(sample_t) sample = sample_new(rand, 30, 6);
		uint32_t machines = sample.whole.machines;
		motley_map_options_t options =
			options_for(1 + i % (MOTLEY_MAP_ALGORITHMS - 1));
		g_autoptr(motley_mapping_t) once = NULL, seeded = NULL;

		if (options.algorithm == MOTLEY_MAP_GENITOR)
			continue;
		options.ties = draw(rand, 3);
		options.percent = 70;
		once = map(&sample.whole, &options);
		options.iterations = MOTLEY_ALL_ITERATIONS;
		lengthened +=
			makespan_of(&sample.whole, &options) > once->makespan;
		options.seeded = true;
		seeded = map(&sample.whole, &options);
		ck_assert_double_le(seeded->makespan, once->makespan);
		qsort(once->finish, machines, sizeof(double), compare_latest);
		qsort(seeded->finish, machines, sizeof(double), compare_latest);
		if (machines > 1) {
			ck_assert_double_le(seeded->finish[1], once->finish[1]);
			improved += seeded->finish[1] < once->finish[1];
		}
	}
	ck_assert(lengthened > 0 && improved > 0);
}
END_TEST

static double optimum(const motley_matrix_t *matrix, uint32_t task,
		      double *finish)
{
	double best = task < matrix->tasks ? INFINITY : 0;

	for (uint32_t m = 0; m < matrix->machines; m++) {
		double before = finish[m];

		if (task == matrix->tasks) {
			best = fmax(best, before);
			continue;
		}
		finish[m] += motley_matrix_row(matrix, task)[m];
		best = fmin(best, optimum(matrix, task + 1, finish));
		finish[m] = before;
	}
	return best;
}

START_TEST(nothing_beats_brute_force_and_one_task_equals_it)
{
	g_autoptr(GRand) rand = g_rand_new_with_seed(4);

	for (int i = 0; i < 200; i++) {
		g_auto(sample_t) sample = sample_new(rand, 6, 4);
		double least = optimum(&sample.whole, 0, sample.cells);

		for (int a = 0; a < MOTLEY_MAP_ALGORITHMS; a++) {
			motley_map_options_t options = options_for(a);
			g_autoptr(motley_mapping_t) got = NULL;

			options.ties = draw(rand, 3);
			options.iterations = draw(rand, 3);
			options.percent = 100;
			got = map(&sample.whole, &options);
			ck_assert_double_ge(got->makespan, least);
			ck_assert(a == MOTLEY_MAP_BEST
					  ? got->lower_bound <= least + 1e-6
					  : isnan(got->lower_bound));
			if (sample.whole.tasks == 1 && a != MOTLEY_MAP_MET &&
			    a != MOTLEY_MAP_OLB)
				ck_assert_double_eq(got->makespan, least);
		}
	}
}
END_TEST

START_TEST(a_machine_that_dominates_gets_every_task)
{
	static const double times[] = { 90, 1, 70, X, 2, 80, 60, 3, 99 };
	motley_matrix_t matrix = { 3, 3, times, NULL };

	for (int a = 0; a < MOTLEY_MAP_ALGORITHMS; a++) {
		motley_map_options_t options = options_for(a);

		/* OLB alone does not look at the times. */
		ck_assert_double_eq(makespan_of(&matrix, &options),
				    a == MOTLEY_MAP_OLB ? 99 : 6);
	}
}
END_TEST

/* Briceño's Tables 3, 6 and 8, which no fixed rule for ties can give. */
START_TEST(random_ties_reach_the_longer_iterations_of_the_paper)
{
	static const double table1[] = { 4, 1, 3, 5, 6, 7, 3, 1, 2, 5, 5, 4 };
	static const double table4[] = { 3, 2, 2, 4, 1, 4, 5, 4, 3, 4, 5, 4 };
	static const struct {
		motley_map_algorithm_t algorithm;
		const double *times;
		uint32_t machine[4];
	} cases[] = { { MOTLEY_MAP_MIN_MIN, table1, { 1, 0, 2, 2 } },
		      { MOTLEY_MAP_MCT, table4, { 2, 1, 2, 0 } },
		      { MOTLEY_MAP_MET, table4, { 2, 1, 2, 0 } } };

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		motley_matrix_t matrix = { 4, 3, cases[i].times, NULL };
		motley_map_options_t options = options_for(cases[i].algorithm);
		uint32_t reached = 0;

		options.ties = MOTLEY_TIES_RANDOM;
		options.iterations = 1;
		for (options.seed = 0; options.seed < 200; options.seed++) {
			g_autoptr(motley_mapping_t) a = map(&matrix, &options);
			g_autoptr(motley_mapping_t) b = map(&matrix, &options);

			ck_assert(same(a->machine, b->machine, 4));
			reached += same(a->machine, cases[i].machine, 4);
		}
		ck_assert(reached > 0 && reached < 200);
	}
}
END_TEST

START_TEST(searches_repeat_and_improve_on_min_min)
{
	g_autoptr(GRand) rand = g_rand_new_with_seed(5);
	double times[40 * 4];
	motley_matrix_t matrix = { 40, 4, times, NULL };
	motley_map_options_t options = options_for(MOTLEY_MAP_MIN_MIN);
	double limit;

	for (size_t i = 0; i < G_N_ELEMENTS(times); i++)
		times[i] = 1 + draw(rand, 1000);
	limit = makespan_of(&matrix, &options);
	for (int a = MOTLEY_MAP_BEST; a <= MOTLEY_MAP_GENITOR;
	     a += MOTLEY_MAP_GENITOR) {
		g_autoptr(motley_mapping_t) first = NULL, second = NULL;

		options.algorithm = a;
		options.iterations = 0;
		first = map(&matrix, &options);
		second = map(&matrix, &options);
		ck_assert(same(first->machine, second->machine, matrix.tasks));
		ck_assert_double_lt(first->makespan, limit);
		options.iterations = MOTLEY_ALL_ITERATIONS;
		ck_assert_double_le(makespan_of(&matrix, &options),
				    first->makespan);
	}
}
END_TEST

START_TEST(iterations_share_the_time_limit)
{
	g_autoptr(GRand) rand = g_rand_new_with_seed(6);
	static double times[300 * 60];
	motley_matrix_t matrix = { 300, 60, times, NULL };

	for (size_t i = 0; i < G_N_ELEMENTS(times); i++)
		times[i] = g_rand_double(rand);
	for (int a = MOTLEY_MAP_BEST; a <= MOTLEY_MAP_GENITOR;
	     a += MOTLEY_MAP_GENITOR) {
		motley_map_options_t options = options_for(a);
		gint64 start = g_get_monotonic_time();

		options.iterations = MOTLEY_ALL_ITERATIONS;
		options.time_limit = 0.2;
		motley_mapping_destroy(map(&matrix, &options));
		/* Loose, for a busy machine; unshared, it would be 12 s. */
		ck_assert_int_lt(g_get_monotonic_time() - start,
				 2 * G_TIME_SPAN_SECOND);
	}
}
END_TEST

START_TEST(no_tasks_and_extreme_times_are_mapped)
{
	static const double ready[] = { 2, 5 }, zeros[] = { 0, 0, 0, X };
	static const double wide[] = { 1e300, 1e-300, X, 1e-300 };
	static const double huge[] = { 1e300, 2e300, 1e300, 1e300 };

	for (int a = 0; a < MOTLEY_MAP_ALGORITHMS; a++) {
		motley_map_options_t options = options_for(a);
		motley_matrix_t matrix = { 0, 2, NULL, ready };

		options.iterations = MOTLEY_ALL_ITERATIONS;
		options.percent = 100;
		ck_assert_double_eq(makespan_of(&matrix, &options), 5);
		matrix = (motley_matrix_t){ 0 };
		ck_assert_double_eq(makespan_of(&matrix, &options), 0);
		matrix = (motley_matrix_t){ 2, 2, zeros, NULL };
		ck_assert_double_eq(makespan_of(&matrix, &options), 0);
		matrix.times = wide;
		ck_assert_double_eq(makespan_of(&matrix, &options),
				    a == MOTLEY_MAP_OLB ? 1e300 : 2e-300);
		matrix.times = huge;
		ck_assert_double_le(makespan_of(&matrix, &options), 2e300);
	}
}
END_TEST

static void expect_refusal(const double *times, const double *ready,
			   motley_map_options_t options, const char *cause)
{
	motley_matrix_t matrix = { 2, 2, times, ready };
	motley_mapping_t *mapping;
	motley_error_t err;

	ck_assert_int_eq(motley_map(&mapping, &matrix, &options, &err),
			 MOTLEY_INVALID);
	ck_assert_ptr_null(mapping);
	ck_assert_msg(strstr(err.text, cause), "%s", err.text);
}

START_TEST(bad_input_is_refused_with_its_cause)
{
	static const double good[] = { 1, 2, 3, 4 };
	motley_map_options_t options = options_for(MOTLEY_MAP_KPB);

	expect_refusal((double[]){ 1, 2, X, X }, NULL, options, "task 2 fits");
	expect_refusal((double[]){ 1, -2, 3, 4 }, NULL, options, "negative");
	expect_refusal((double[]){ 1, 2, 3, NAN }, NULL, options, "task 2");
	expect_refusal((double[]){ 1e308, X, 1e308, X }, NULL, options,
		       "large");
	expect_refusal(good, (double[]){ 0, -1 }, options, "machine 2");
	options.percent = 101;
	expect_refusal(good, NULL, options, "percent");
	options = options_for(MOTLEY_MAP_SWA);
	options.low = 0.95;
	expect_refusal(good, NULL, options, "low");
}
END_TEST

UNIT_MAIN("map", fast_forms_equal_the_textbook_forms,
	  iterating_leaves_min_min_mct_and_met_as_they_were,
	  seeded_iterations_never_lengthen_but_plain_ones_can,
	  nothing_beats_brute_force_and_one_task_equals_it,
	  a_machine_that_dominates_gets_every_task,
	  random_ties_reach_the_longer_iterations_of_the_paper,
	  searches_repeat_and_improve_on_min_min,
	  iterations_share_the_time_limit,
	  no_tasks_and_extreme_times_are_mapped,
	  bad_input_is_refused_with_its_cause)
