/* map-speed.c - time the heuristics against their textbook forms. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#include "tests/unit/textbook.h"

enum {
	TASKS = 8192,
	MACHINES = 256,
	CELLS = TASKS * MACHINES,
	REPEATS = 5
};

/* Braun's classes: every so-manyth column is in order of speed. */
static const struct {
	const char *name;
	uint32_t sorted_every;
} shapes[] = { { "consistent", 1 },
	       { "semi-consistent", 2 },
	       { "inconsistent", 0 } };

static const struct {
	motley_map_algorithm_t algorithm;
	double target;
} races[] = { { MOTLEY_MAP_MIN_MIN, 100 },
	      { MOTLEY_MAP_MAX_MIN, 10 },
	      { MOTLEY_MAP_SUFFERAGE, 10 } };

#define COMMAND_TARGET 25

static double decimals[CELLS];
static uint32_t expected[TASKS];

/* Processor time, ours and our children's: other load changes it least. */
static double seconds(void)
{
	struct rusage self, children;

	getrusage(RUSAGE_SELF, &self);
	getrusage(RUSAGE_CHILDREN, &children);
	return (double) (self.ru_utime.tv_sec + self.ru_stime.tv_sec +
			 children.ru_utime.tv_sec + children.ru_stime.tv_sec) +
	       (double) (self.ru_utime.tv_usec + self.ru_stime.tv_usec +
			 children.ru_utime.tv_usec +
			 children.ru_stime.tv_usec) /
		       1e6;
}

static int compare_times(const void *left, const void *right)
{
	const double *a = left, *b = right;

	return (*a > *b) - (*a < *b);
}

/* Range-based, with high task and machine heterogeneity. */
static void generate(GRand *rand, size_t every)
{
	for (size_t t = 0; t < TASKS; t++) {
		double *row = decimals + t * MACHINES, sorted[MACHINES];
		double size = g_rand_double_range(rand, 1, 3000);
		size_t count = every ? MACHINES / every : 0;

		for (size_t m = 0; m < MACHINES; m++)
			row[m] = round(100 * size *
				       g_rand_double_range(rand, 1, 1000));
		for (size_t i = 0; i < count; i++)
			sorted[i] = row[i * every];
		qsort(sorted, count, sizeof(*sorted), compare_times);
		for (size_t i = 0; i < count; i++)
			row[i * every] = sorted[i];
	}
	for (size_t i = 0; i < CELLS; i++)
		decimals[i] /= 100;
}

static bool report(const char *what, const char *shape, double measured,
		   double baseline, double target, bool same)
{
	bool met = same && baseline >= target * measured;

	printf("%-16s %-16s %8.4f %9.3f %7.1f %6.0f  %s\n", what, shape,
	       measured, baseline, baseline / measured, target,
	       !same ? "MAPPINGS DIFFER" : (met ? "ok" : "SHORT"));
	fflush(stdout);
	return met;
}

static double time_mapping(const motley_map_options_t *options, bool *same)
{
	motley_matrix_t matrix = { TASKS, MACHINES, decimals, NULL };
	double least = INFINITY;

	for (int i = 0; i < REPEATS; i++) {
		g_autoptr(motley_mapping_t) mapping = NULL;
		double start = seconds();

		motley_map(&mapping, &matrix, options, NULL);
		least = fmin(least, seconds() - start);
		*same &= mapping &&
			 !memcmp(mapping->machine, expected, sizeof(expected));
	}
	return least;
}

/* In Braun's format, which is that of the published instances. */
static bool save(const char *path)
{
	g_autoptr(GString) text = g_string_new(NULL);

	g_string_printf(text, "%d %d\n", TASKS, MACHINES);
	for (size_t i = 0; i < CELLS; i++)
		g_string_append_printf(text, "%.2f\n", decimals[i]);
	return g_file_set_contents(path, text->str, (gssize) text->len, NULL);
}

static bool lists_expected(const char *csv)
{
	g_auto(GStrv) lines = g_strsplit(csv, "\n", -1);
	uint32_t matched = 0;

	for (char **line = lines; *line; line++) {
		char *rest = *line;
		uint64_t task = *rest == 't' ? strtoul(rest + 1, &rest, 10) : 0;

		matched +=
			task >= 1 && task <= TASKS &&
			g_str_has_prefix(rest, ",m") &&
			strtoul(rest + 2, NULL, 10) == expected[task - 1] + 1;
	}
	return matched == TASKS;
}

static double time_command(const char *motley, const char *path, bool *same)
{
	const char *words[] = { motley,	   "map",      path,  "--algorithm",
				"min-min", "--format", "csv", NULL };
	g_auto(GStrv) argv = g_strdupv((char **) words);
	double least = INFINITY;

	*same = save(path);
	for (int i = 0; i < REPEATS; i++) {
		g_autofree char *csv = NULL;
		double start = seconds();

		g_spawn_sync(NULL, argv, NULL, G_SPAWN_DEFAULT, NULL, NULL,
			     &csv, NULL, NULL, NULL);
		least = fmin(least, seconds() - start);
		*same &= csv && lists_expected(csv);
	}
	return least;
}

static bool race(size_t index, const char *shape, const char *motley,
		 const char *path)
{
	static const char *const names[] = { MOTLEY_MAP_NAMES };
	motley_matrix_t matrix = { TASKS, MACHINES, decimals, NULL };
	motley_map_options_t options = { .algorithm = races[index].algorithm };
	double start = seconds(), baseline, measured;
	bool same = true, met;

	textbook_map(expected, &matrix, &options);
	baseline = seconds() - start;
	measured = time_mapping(&options, &same);
	met = report(names[options.algorithm], shape, measured, baseline,
		     races[index].target, same);
	if (options.algorithm != MOTLEY_MAP_MIN_MIN)
		return met;
	measured = time_command(motley, path, &same);
	return report("min-min command", shape, measured, baseline,
		      COMMAND_TARGET, same) &&
	       met;
}

int main(int argc, char **argv)
{
	g_autoptr(GRand) rand = g_rand_new_with_seed(1);
	bool met = true;

	if (argc != 3) {
		fprintf(stderr, "Usage: map-speed MOTLEY SCRATCH_FILE\n");
		return 2;
	}
	printf("Processor seconds for %d tasks on %d machines\n", TASKS,
	       MACHINES);
	printf("%-33s %8s %9s %7s %6s\n", "", "motley", "textbook", "times",
	       "target");
	for (size_t s = 0; s < G_N_ELEMENTS(shapes); s++) {
		generate(rand, shapes[s].sorted_every);
		for (size_t r = 0; r < G_N_ELEMENTS(races); r++)
			met &= race(r, shapes[s].name, argv[1], argv[2]);
	}
	return met ? EXIT_SUCCESS : EXIT_FAILURE;
}
