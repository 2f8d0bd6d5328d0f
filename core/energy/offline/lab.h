/* lab.h - the samples and threads with which a search compares schedules. */
#pragma once

#include "core/energy/offline/evaluate.h"

enum {
	MOTLEY_LAB_MOST_THREADS = 64
};

typedef struct {
	motley_evaluator_t *evaluator;
	motley_agenda_t *agenda; /* to scribble on */
} motley_desk_t;

typedef struct {
	const motley_energy_model_t *model;
	motley_row_t *samples; /* the same for every candidate */
	uint32_t blocks;
	uint32_t seed;
	double began, time_limit; /* seconds */
	uint32_t threads;
	motley_desk_t desks[MOTLEY_LAB_MOST_THREADS];
} motley_lab_t;

void motley_lab_init(motley_lab_t *lab, const motley_energy_model_t *model,
		     const motley_energy_options_t *options);
void motley_lab_clear(motley_lab_t *lab);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(motley_lab_t, motley_lab_clear)

/* Each purpose has its own stream of random numbers. */
enum {
	MOTLEY_STREAM_SEARCH,
	MOTLEY_STREAM_FRESH,
	MOTLEY_STREAM_CHAINS, /* and one more for each further chain */
};
GRand *motley_lab_random(const motley_lab_t *lab, uint32_t stream);

/* The share of the time limit that is spent; 0 without a limit. */
double motley_lab_spent(const motley_lab_t *lab);

/* Call job for each index below count, on all threads, and wait for them. */
typedef void motley_lab_job_t(void *context, motley_desk_t *desk,
			      uint32_t index);
void motley_lab_run(motley_lab_t *lab, motley_lab_job_t *job, void *context,
		    uint32_t count);

/* Sums over samples. */
typedef struct {
	motley_energy_point_t sum, squares;
	uint32_t count, met;
} motley_tally_t;

void motley_tally_add(motley_tally_t *tally,
		      const motley_energy_problem_t *problem,
		      motley_energy_point_t point);

static inline motley_energy_point_t
motley_tally_mean(const motley_tally_t *tally)
{
	return (motley_energy_point_t){ tally->sum.seconds / tally->count,
					tally->sum.joules / tally->count };
}

/* Add the loaded schedule's outcomes in count blocks, which wrap around. */
void motley_lab_measure(motley_tally_t *tally, const motley_lab_t *lab,
			motley_evaluator_t *evaluator, uint32_t first,
			uint32_t count, bool with_joules);
