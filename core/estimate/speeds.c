/* speeds.c - how one class's log run time differs between node types. */
#include "core/estimate/speeds.h"

_Static_assert(MOTLEY_SLOTS == 8, "motley_slots_dot() names every slot");

int motley_speeds_find(const motley_speeds_t *speeds, uint64_t type)
{
	for (int i = 0; i < speeds->count; i++)
		if (speeds->type[i] == type)
			return i;
	return -1;
}

int motley_speeds_spare(const motley_speeds_t *speeds)
{
	int spare = 0;

	if (speeds->count < MOTLEY_SLOTS)
		return speeds->count;
	for (int i = 1; i < MOTLEY_SLOTS; i++)
		if (speeds->usage.at[i] < speeds->usage.at[spare])
			spare = i;
	return spare;
}

void motley_speeds_assign(motley_speeds_t *speeds, int slot, uint64_t type)
{
	if (slot == speeds->count)
		speeds->count++;
	for (int i = 0; i < MOTLEY_SLOTS; i++) {
		speeds->covariance[i].at[slot] = 0;
		speeds->covariance[slot].at[i] = 0;
	}
	speeds->covariance[slot].at[slot] = MOTLEY_SPEED_VARIANCE;
	speeds->type[slot] = type;
	speeds->mean.at[slot] = 0;
	speeds->usage.at[slot] = speeds->count == 1 ? 1 : 0;
}

motley_slots_t motley_speeds_covary(const motley_speeds_t *speeds,
				    const motley_slots_t *weights)
{
	motley_slots_t sums = { 0 };

	for (int i = 0; i < speeds->count; i++)
		for (int j = 0; j < MOTLEY_SLOTS; j++)
			sums.at[j] +=
				weights->at[i] * speeds->covariance[i].at[j];
	return sums;
}

motley_slots_t motley_speeds_effects(const motley_speeds_t *speeds,
				     const motley_slots_t *prior)
{
	motley_slots_t effects = motley_speeds_covary(speeds, prior);

	for (int i = 0; i < MOTLEY_SLOTS; i++)
		effects.at[i] = speeds->mean.at[i] +
				effects.at[i] / MOTLEY_SPEED_VARIANCE;
	return effects;
}

void motley_speeds_observe(motley_speeds_t *speeds,
			   const motley_slots_t *weights, float value,
			   float variance)
{
	motley_slots_t gain = motley_speeds_covary(speeds, weights);
	float total = variance + motley_slots_dot(&gain, weights);
	float error = value - motley_slots_dot(&speeds->mean, weights);

	for (int i = 0; i < speeds->count; i++) {
		speeds->mean.at[i] += gain.at[i] * error / total;
		for (int j = 0; j < MOTLEY_SLOTS; j++)
			speeds->covariance[i].at[j] -=
				gain.at[i] * gain.at[j] / total;
	}
}

void motley_speeds_forget(motley_speeds_t *speeds, float share)
{
	for (int i = 0; i < speeds->count; i++) {
		motley_slots_t unknown = { 0 };

		unknown.at[i] = MOTLEY_SPEED_VARIANCE;
		motley_slots_blend(&speeds->covariance[i], unknown, share);
		speeds->mean.at[i] *= 1 - share;
	}
}
