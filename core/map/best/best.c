/* best.c - the order of the search's stages, their effort and threads. */
#include "core/map/best/best.h"

#include <math.h>
#include <pthread.h>
#include <string.h>

#include "core/map/best/stages.h"

#define MOST_THREADS 64
#define MOST_SECONDS 1e9
#define PRICE_EFFORT 3e8
#define EXHAUST_EFFORT 3e6
#define TRIALS_PER_TASK 6e3
#define MOST_TRIALS 3e7

typedef struct {
	motley_problem_t *problem;
	const motley_choices_t *choices;
	GRand *random;
	pthread_t thread;
} worker_t;

static double quick_effort(const motley_problem_t *problem)
{
	return MIN(TRIALS_PER_TASK * problem->tasks, MOST_TRIALS);
}

static void *work(void *data)
{
	worker_t *worker = data;
	motley_problem_t *problem = worker->problem;
	double effort = quick_effort(problem);

	while (!motley_problem_done(problem)) {
		effort *= 2;
		motley_best_anneal(problem, worker->choices, worker->random,
				   effort);
	}
	return NULL;
}

/* A thread that cannot start only makes the search slower. */
static void work_together(worker_t *first, uint32_t threads)
{
	worker_t workers[MOST_THREADS];
	uint32_t started = 0;

	while (started + 1 < MIN(threads, MOST_THREADS)) {
		worker_t *worker = &workers[started];

		*worker = *first;
		worker->random =
			g_rand_new_with_seed(g_rand_int(first->random));
		if (pthread_create(&worker->thread, NULL, work, worker)) {
			g_rand_free(worker->random);
			break;
		}
		started++;
	}
	work(first);
	while (started--) {
		pthread_join(workers[started].thread, NULL);
		g_rand_free(workers[started].random);
	}
}

static void search(motley_problem_t *problem,
		   const motley_map_options_t *options)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(options->seed);
	g_autofree motley_choices_t *choices = NULL;
	worker_t worker = { .problem = problem, .random = random };

	motley_best_price(problem, PRICE_EFFORT * MAX(1, options->time_limit));
	if (motley_problem_done(problem))
		return;
	worker.choices = choices = motley_best_choices(problem);
	motley_best_anneal(problem, choices, random, quick_effort(problem));
	motley_best_exhaust(problem,
			    EXHAUST_EFFORT * (1 + 20 * options->time_limit));
	if (problem->deadline && !motley_problem_done(problem))
		work_together(&worker, options->threads);
}

double motley_best_improve(uint32_t *machine, const motley_matrix_t *matrix,
			   const motley_map_options_t *options)
{
	gint64 start = g_get_monotonic_time();
	g_autofree double *load = g_new(double, matrix->machines);
	double makespan = motley_best_makespan(load, matrix, machine), bound;
	motley_problem_t problem;

	if (!matrix->tasks || makespan == 0)
		return makespan;
	if (isinf(makespan))
		return 0;
	motley_problem_init(&problem, matrix, machine, makespan);
	if (options->time_limit > 0)
		problem.deadline = start + (gint64) (MIN(options->time_limit,
							 MOST_SECONDS) *
						     G_USEC_PER_SEC);
	search(&problem, options);
	memcpy(machine, problem.best, matrix->tasks * sizeof(*machine));
	makespan = motley_best_makespan(load, matrix, machine);
	problem.deadline = 0;
	bound = motley_problem_done(&problem)
			? makespan
			: ldexp(problem.bound, problem.exponent);
	motley_problem_clear(&problem);
	return bound;
}
