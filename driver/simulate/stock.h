/* stock.h - the baseline: EASY backfill on time limits, lowest Weight first. */
#pragma once

#include <glib.h>

#include "core/model/snapshot.h"

typedef void stock_start_t(uint32_t job, const motley_share_t *shares,
			   uint32_t share_count, void *data);

/*
 * Calls start for each job that starts now. The snapshot's jobs are in order
 * of arrival, and its running jobs are expected to reach their limits.
 */
void stock_schedule(const motley_snapshot_t *snapshot, stock_start_t *start,
		    void *data);

/* Whether the job could run if nothing else did. */
bool stock_can_ever_run(const motley_job_t *job, const motley_node_set_t *set);
