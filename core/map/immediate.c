/* immediate.c - heuristics that place each task as it comes. */
#include <string.h>

#include "core/map/heuristics.h"

typedef struct {
	motley_batch_t *batch;
	GRand *ties;	 /* NULL to take the lowest index */
	double *scratch; /* a time for each machine */
} chooser_t;

/* The machine that can run the task and is least by the rule's measure. */
static uint32_t choose(const chooser_t *chooser, const double *row,
		       motley_map_algorithm_t rule)
{
	const motley_batch_t *batch = chooser->batch;
	double least = INFINITY;
	uint32_t chosen = 0;
	gint32 tied = 0;

	for (uint32_t m = 0; m < batch->machines; m++) {
		double measure = (rule == MOTLEY_MAP_OLB ? 0 : row[m]) +
				 (rule == MOTLEY_MAP_MET ? 0 : batch->ready[m]);

		if (measure > least || isinf(row[m]))
			continue;
		if (measure < least) {
			least = measure;
			chosen = m;
			tied = 1;
		} else if (chooser->ties &&
			   !g_rand_int_range(chooser->ties, 0, ++tied)) {
			chosen = m;
		}
	}
	return chosen;
}

/* The value that sorting would put at rank. Reorders the values. */
static double select_rank(double *values, int64_t count, int64_t rank)
{
	for (int64_t low = 0, high = count - 1; low < high;) {
		double pivot = values[rank];
		int64_t left = low, right = high;

		while (left <= right) {
			double held;

			while (values[left] < pivot)
				left++;
			while (values[right] > pivot)
				right--;
			if (left > right)
				break;
			held = values[left];
			values[left++] = values[right];
			values[right--] = held;
		}
		if (right < rank)
			low = left;
		if (rank < left)
			high = right;
	}
	return values[rank];
}

/* A copy of row in which only the fastest machines can run the task. */
static const double *keep_fastest(const chooser_t *chooser, const double *row,
				  double percent)
{
	uint32_t machines = chooser->batch->machines;
	uint32_t room = (uint32_t) MAX(1, machines * percent / 100 + 1e-9);
	double *kept = memcpy(chooser->scratch, row, machines * sizeof(*row));
	double slowest = select_rank(kept, machines, room - 1);

	for (uint32_t m = 0; m < machines; m++)
		room -= row[m] < slowest;
	for (uint32_t m = 0; m < machines; m++) {
		kept[m] = row[m] < slowest ? row[m] : INFINITY;
		if (row[m] == slowest && room) {
			kept[m] = slowest;
			room--;
		}
	}
	return kept;
}

static motley_map_algorithm_t switch_rule(const motley_batch_t *batch,
					  const motley_map_options_t *options,
					  motley_map_algorithm_t rule)
{
	double first = INFINITY, last = 0;

	for (uint32_t m = 0; m < batch->machines; m++) {
		first = MIN(first, batch->ready[m]);
		last = MAX(last, batch->ready[m]);
	}
	if (last == 0)
		return rule;
	if (first / last > options->high)
		return MOTLEY_MAP_MET;
	return first / last < options->low ? MOTLEY_MAP_MCT : rule;
}

void motley_map_immediate(motley_batch_t *batch,
			  const motley_map_options_t *options, GRand *rand)
{
	g_autofree double *scratch = g_new(double, batch->machines);
	chooser_t chooser = {
		.batch = batch,
		.ties = options->ties == MOTLEY_TIES_RANDOM ? rand : NULL,
		.scratch = scratch,
	};
	motley_map_algorithm_t rule = options->algorithm;

	if (rule == MOTLEY_MAP_SWA || rule == MOTLEY_MAP_KPB)
		rule = MOTLEY_MAP_MCT;
	for (uint32_t t = 0; t < batch->tasks; t++) {
		const double *row = motley_batch_row(batch, t);

		if (options->algorithm == MOTLEY_MAP_KPB)
			row = keep_fastest(&chooser, row, options->percent);
		motley_batch_place(batch, t, choose(&chooser, row, rule));
		if (options->algorithm == MOTLEY_MAP_SWA)
			rule = switch_rule(batch, options, rule);
	}
}
