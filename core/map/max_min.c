/* max_min.c - Max-Min. */
#include "core/map/heuristics.h"

void motley_map_max_min(motley_batch_t *batch)
{
	while (batch->placed < batch->tasks) {
		double latest = -1;
		uint32_t task = 0, machine = 0;

		for (uint32_t t = 0; t < batch->tasks; t++) {
			const double *row = motley_batch_row(batch, t);
			double first = INFINITY;
			uint32_t at = 0;

			if (batch->machine[t] != MOTLEY_NO_INDEX)
				continue;
			for (uint32_t m = 0; m < batch->machines; m++) {
				if (batch->ready[m] + row[m] < first) {
					first = batch->ready[m] + row[m];
					at = m;
				}
			}
			if (first > latest) {
				latest = first;
				task = t;
				machine = at;
			}
		}
		motley_batch_place(batch, task, machine);
	}
}
