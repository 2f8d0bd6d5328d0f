/* sufferage.c - Sufferage, in passes. */
#include "core/map/heuristics.h"

typedef struct {
	double sufferage;
	uint32_t task;
} claim_t;

static void claim(const motley_batch_t *batch, uint32_t task, claim_t *claims)
{
	const double *row = motley_batch_row(batch, task);
	double first = INFINITY, second = INFINITY;
	uint32_t at = 0;

	for (uint32_t m = 0; m < batch->machines; m++) {
		double completion = batch->ready[m] + row[m];

		if (completion < first) {
			second = first;
			first = completion;
			at = m;
		} else if (completion < second) {
			second = completion;
		}
	}
	if (second - first > claims[at].sufferage)
		claims[at] = (claim_t){ second - first, task };
}

void motley_map_sufferage(motley_batch_t *batch)
{
	g_autofree claim_t *claims = g_new0(claim_t, batch->machines);

	while (batch->placed < batch->tasks) {
		for (uint32_t m = 0; m < batch->machines; m++)
			claims[m].sufferage = -1;
		for (uint32_t t = 0; t < batch->tasks; t++)
			if (batch->machine[t] == MOTLEY_NO_INDEX)
				claim(batch, t, claims);
		for (uint32_t m = 0; m < batch->machines; m++)
			if (claims[m].sufferage >= 0)
				motley_batch_place(batch, claims[m].task, m);
	}
}
