/* levels.h - put first the jobs that the longest chains of others wait for. */
#pragma once

#include "core/model/snapshot.h"

/*
 * Each job's static level: its median time over its node types, plus the
 * longest chain that depends on it. Negative, for a job on which none depends,
 * with the same size. NULL if there are no dependencies; else for g_free().
 */
float *motley_levels_create(const motley_snapshot_t *snapshot);

/*
 * Reorder count jobs by falling level, each user's only among the places that
 * they hold, so that nobody else waits longer for a workflow's sake.
 */
void motley_levels_order(uint32_t *order, uint32_t count, const float *levels,
			 const motley_snapshot_t *snapshot);
