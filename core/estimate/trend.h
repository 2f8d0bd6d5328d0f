/*
 * trend.h - how long a group's jobs are, going by their time limit alone.
 *
 * A regression of log size on log limit. Limits that never vary, or vary
 * without cause, leave the group's plain mean.
 */
#pragma once

/* What is believed of a job's log size. */
typedef struct {
	float mean;
	float variance;
	float slope; /* against the log limit */
	float noise; /* variance between the runs of one campaign */
} motley_guess_t;

/* Fading moments of x, the log limit, and y, the log size. Zero is empty. */
typedef struct {
	float weight, x, y, xx, xy, yy;
	float noise_weight, noise_sum;
} motley_trend_t;

/* Refine guess, which a wider group made, with this group's record. */
void motley_trend_refine(motley_guess_t *guess, const motley_trend_t *trend,
			 float log_limit);

/* The weight that a trend remembers is about memory. */
void motley_trend_add_size(motley_trend_t *trend, float log_limit, float size,
			   float weight, float memory);
void motley_trend_add_noise(motley_trend_t *trend, float noise, float weight,
			    float memory);
