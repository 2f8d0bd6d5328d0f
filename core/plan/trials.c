#include "core/plan/trials.h"

#include <math.h>

/* Whatever others say of an untried type, this much doubt is left, in logs. */
#define UNTRIED_DOUBT 0.5

static void *pair_key(uint32_t program, uint32_t type)
{
	/* A collision only puts a trial off. */
	return GUINT_TO_POINTER(program * 257 + type);
}

void motley_trials_init(motley_trials_t *trials,
			const motley_snapshot_t *snapshot)
{
	trials->snapshot = snapshot;
	trials->under_way = g_hash_table_new(NULL, NULL);
	if (snapshot->cluster->type_count < 2)
		return;
	for (uint32_t j = 0; j < snapshot->running_count; j++) {
		const motley_running_t *job = &snapshot->running[j];

		if (job->share_count)
			motley_trials_add(
				trials, job->program,
				snapshot->cluster->nodes[job->shares[0].node]
					.type);
	}
}

void motley_trials_clear(motley_trials_t *trials)
{
	g_hash_table_unref(trials->under_way);
}

void motley_trials_add(motley_trials_t *trials, uint32_t program, uint32_t type)
{
	g_hash_table_add(trials->under_way, pair_key(program, type));
}

double motley_trials_hope(const motley_trials_t *trials,
			  const motley_job_t *job, uint32_t type)
{
	uint32_t runs = 0;

	if (job->etc[type].runs ||
	    g_hash_table_contains(trials->under_way,
				  pair_key(job->program, type)))
		return 1;
	for (uint32_t t = 0; t < trials->snapshot->cluster->type_count; t++)
		runs += job->etc[t].runs;
	/* A program that has run once may never run again. */
	if (runs < 2)
		return 1;
	return exp(-UNTRIED_DOUBT * sqrt(2 * log(runs)));
}
