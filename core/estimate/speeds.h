/*
 * speeds.h - how one class's log run time differs between node types.
 *
 * A Kalman filter that sees only differences within a campaign, so the size
 * of jobs cannot pass for the speed of a type. Its mean is linear in the
 * prior, which is therefore supplied on each use and may keep improving.
 */
#pragma once

#include <stdint.h>

#define MOTLEY_SLOTS 8

/* The variance of a class's effect on a type before it has run there. */
#define MOTLEY_SPEED_VARIANCE 0.12F

/* One number for each node type that the class has a slot for. */
typedef struct {
	float at[MOTLEY_SLOTS];
} motley_slots_t;

/* All zero is empty. */
typedef struct {
	int count;
	uint64_t type[MOTLEY_SLOTS];
	motley_slots_t mean;  /* under a prior of zero */
	motley_slots_t usage; /* shares of the recent runs */
	motley_slots_t covariance[MOTLEY_SLOTS];
} motley_speeds_t;

static inline float motley_slots_dot(const motley_slots_t *a,
				     const motley_slots_t *b)
{
	const float *x = a->at, *y = b->at;

	/* Written out, so that the compiler may add in parallel. */
	return (x[0] * y[0] + x[4] * y[4]) + (x[1] * y[1] + x[5] * y[5]) +
	       ((x[2] * y[2] + x[6] * y[6]) + (x[3] * y[3] + x[7] * y[7]));
}

/* Move slots the given share of the way to target. */
static inline void motley_slots_blend(motley_slots_t *slots,
				      motley_slots_t target, float share)
{
	for (int i = 0; i < MOTLEY_SLOTS; i++)
		slots->at[i] += share * (target.at[i] - slots->at[i]);
}

/* The type's slot, or -1. */
int motley_speeds_find(const motley_speeds_t *speeds, uint64_t type);

/* A free slot, or else the least used one. */
int motley_speeds_spare(const motley_speeds_t *speeds);

/* Give slot to type, forgetting what it held. */
void motley_speeds_assign(motley_speeds_t *speeds, int slot, uint64_t type);

/* The log of each type's slowness, given what others' runs suggest. */
motley_slots_t motley_speeds_effects(const motley_speeds_t *speeds,
				     const motley_slots_t *prior);

/* The covariance of each effect with the sum of effects times weights. */
motley_slots_t motley_speeds_covary(const motley_speeds_t *speeds,
				    const motley_slots_t *weights);

/* Learn that effects times weights sum to value, with this error variance. */
void motley_speeds_observe(motley_speeds_t *speeds,
			   const motley_slots_t *weights, float value,
			   float variance);

/* Return the given share of the way to knowing nothing. */
void motley_speeds_forget(motley_speeds_t *speeds, float share);
