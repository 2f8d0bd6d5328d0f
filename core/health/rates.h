/* rates.h - failure rates from few failures, by empirical Bayes. */
#pragma once

#include "core/health/record.h"
#include "core/model/snapshot.h"

void motley_failures_merge(motley_failures_t *failures, motley_failures_t more);

/*
 * Set each out[i].failure_rate. failures[i] is NULL for a gap among the nodes.
 * prior_rates may be NULL.
 */
void motley_rates_estimate(motley_node_health_t *out,
			   const motley_failures_t *const *failures,
			   const double *prior_rates, uint32_t count,
			   double watched_since, double now);
