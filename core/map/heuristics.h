/* heuristics.h - the published heuristics. Each places all of a batch. */
#pragma once

#include "core/map/batch.h"

/* met, mct, olb, swa or kpb, as the options say. */
void motley_map_immediate(motley_batch_t *batch,
			  const motley_map_options_t *options, GRand *rand);

void motley_map_min_min(motley_batch_t *batch);
void motley_map_max_min(motley_batch_t *batch);
void motley_map_sufferage(motley_batch_t *batch);

/*
 * The result is no longer than start, a mapping of the batch. It searches
 * until deadline, on the monotonic clock, or with a fixed effort if that is 0.
 */
void motley_map_genitor(motley_batch_t *batch, const uint32_t *start,
			gint64 deadline, GRand *rand);
