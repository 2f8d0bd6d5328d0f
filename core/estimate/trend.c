/* trend.c - how long a group's jobs are, going by their time limit alone. */
#include "core/estimate/trend.h"

/* How much of a group's own evidence the wider group's guess is worth. */
#define MEAN_PRIOR 2.5F
#define SLOPE_PRIOR 6.0F
#define VARIANCE_PRIOR 6.0F
#define NOISE_PRIOR 6.0F

void motley_trend_refine(motley_guess_t *guess, const motley_trend_t *trend,
			 float log_limit)
{
	float slope = (trend->xy + SLOPE_PRIOR * guess->slope) /
		      (trend->xx + SLOPE_PRIOR);
	float mean = trend->y + slope * (log_limit - trend->x);
	float squares = trend->yy + slope * (slope * trend->xx - 2 * trend->xy);
	float trust = trend->weight / (trend->weight + MEAN_PRIOR);
	float shift = mean - guess->mean;

	squares += MEAN_PRIOR * trust * shift * shift;
	guess->mean += trust * shift;
	guess->slope = slope;
	guess->variance = (squares + VARIANCE_PRIOR * guess->variance) /
			  (trend->weight + VARIANCE_PRIOR);
	guess->noise = (trend->noise_sum + NOISE_PRIOR * guess->noise) /
		       (trend->noise_weight + NOISE_PRIOR);
}

void motley_trend_add_size(motley_trend_t *trend, float log_limit, float size,
			   float weight, float memory)
{
	float keep = 1 - weight / memory;
	float dx = log_limit - trend->x, dy = size - trend->y;
	float old = keep * trend->weight;
	float share = weight / (old + weight);

	trend->weight = old + weight;
	trend->x += share * dx;
	trend->y += share * dy;
	trend->xx = keep * trend->xx + old * share * dx * dx;
	trend->xy = keep * trend->xy + old * share * dx * dy;
	trend->yy = keep * trend->yy + old * share * dy * dy;
}

void motley_trend_add_noise(motley_trend_t *trend, float noise, float weight,
			    float memory)
{
	float keep = 1 - weight / memory;

	trend->noise_weight = keep * trend->noise_weight + weight;
	trend->noise_sum = keep * trend->noise_sum + weight * noise;
}
