/* estimate.c - what a log-normal run time says of a job that is running. */
#include "core/estimate/estimate.h"

#include <math.h>

#define MIN_SECONDS 1e-3
#define MAX_SECONDS 1e9
#define MIN_SPREAD 0.01
#define MAX_SPREAD 4.0
/* A job this many deviations late has shown that the spread was too small. */
#define MAX_LATENESS 3.0

static double normal_tail(double z)
{
	return erfc(z * M_SQRT1_2) / 2;
}

double motley_estimate_remaining(const motley_estimate_t *estimate,
				 double elapsed, double limit)
{
	double median = fmin(fmax(estimate->seconds, MIN_SECONDS), MAX_SECONDS);
	double spread = fmin(fmax(estimate->spread, MIN_SPREAD), MAX_SPREAD);
	double lateness, from, to, mean, end;

	elapsed = fmin(fmax(elapsed, MIN_SECONDS), MAX_SECONDS);
	limit = fmin(limit, 2 * MAX_SECONDS);
	if (limit <= elapsed)
		return MIN_SECONDS;

	lateness = log(elapsed / median);
	spread = fmax(spread, lateness / MAX_LATENESS);
	from = lateness / spread;
	to = log(limit / median) / spread;
	mean = median * exp(spread * spread / 2);
	/* Runs that end before the limit, and those that it cuts off. */
	end = mean * (normal_tail(spread - to) - normal_tail(spread - from)) +
	      limit * normal_tail(to);
	end = fmin(end / normal_tail(from), limit);
	return fmax(end - elapsed, MIN_SECONDS);
}
