/*
 * Each node fails as a Poisson process, and the nodes' rates have a gamma
 * distribution. Its variance shows in how often two failures hit the same
 * node. Only what chance does not explain is believed.
 */
#include "core/health/rates.h"

#include <math.h>

#define DAY 86400.0
#define FADING_SECONDS (42 * DAY) /* a weight halves in 29 days */
/* The first hours would give wild rates. */
#define LEAST_EXPOSURE DAY
/* Before anything is seen: one failure in a year of one node. */
#define FIRST_GUESS_SECONDS (365 * DAY)
#define CHANCE_DEVIATIONS 2.0
/* A rate from motley.conf weighs at most as much as two failures. */
#define LEAST_PRIOR_VARIANCE 0.5

/* Sums over the nodes that have no prior. */
typedef struct {
	double nodes;
	double weight;
	double squares;
	double pairs; /* of failures of one node */
} pool_t;

static motley_failures_t faded(motley_failures_t failures, double now)
{
	if (failures.weight > 0 && now > failures.last) {
		double left = exp((failures.last - now) / FADING_SECONDS);

		failures.weight *= left;
		failures.squares *= left * left;
	}
	return failures;
}

void motley_failures_merge(motley_failures_t *failures, motley_failures_t more)
{
	double last = fmax(failures->last, more.last);

	*failures = faded(*failures, last);
	more = faded(more, last);
	failures->last = last;
	failures->weight += more.weight;
	failures->squares += more.squares;
	failures->count += more.count;
}

static void add_to_pool(pool_t *pool, motley_failures_t failures)
{
	pool->nodes++;
	pool->weight += failures.weight;
	pool->squares += failures.squares;
	pool->pairs +=
		(failures.weight * failures.weight - failures.squares) / 2;
}

/* The variance of the nodes' rates over the square of their mean. */
static double relative_variance(const pool_t *pool)
{
	double all_pairs = (pool->weight * pool->weight - pool->squares) / 2;
	double by_chance, deviation;

	if (all_pairs < 1e-6)
		return 0;
	by_chance = all_pairs / pool->nodes;
	deviation = sqrt(by_chance * (1 - 1 / pool->nodes)) * pool->squares /
		    pool->weight;
	return fmax(pool->pairs - by_chance - CHANCE_DEVIATIONS * deviation,
		    0) /
	       by_chance;
}

void motley_rates_estimate(motley_node_health_t *out,
			   const motley_failures_t *const *failures,
			   const double *prior_rates, uint32_t count,
			   double watched_since, double now)
{
	double watched = fmax(now - watched_since, LEAST_EXPOSURE);
	double exposure = -FADING_SECONDS * expm1(-watched / FADING_SECONDS);
	double common_rate, common_variance;
	pool_t pool = { 0 };

	for (uint32_t i = 0; i < count; i++)
		if (failures[i] && !(prior_rates && prior_rates[i] > 0))
			add_to_pool(&pool, faded(*failures[i], now));
	/* The first guess yields to failures, however few nodes there are. */
	common_rate = (pool.weight + 1) /
		      (pool.nodes * exposure +
		       FIRST_GUESS_SECONDS / (1 + pool.weight * pool.weight));
	common_variance = relative_variance(&pool);
	for (uint32_t i = 0; i < count; i++) {
		double seen = failures[i] ? faded(*failures[i], now).weight : 0;
		double rate = common_rate, variance = common_variance;

		if (prior_rates && prior_rates[i] > 0) {
			rate = prior_rates[i];
			variance = fmax(variance, LEAST_PRIOR_VARIANCE);
		}
		out[i].failure_rate =
			(float) (rate * (1 + variance * seen) /
				 (1 + variance * rate * exposure));
	}
}
