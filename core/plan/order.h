/* order.h - the order in which waiting jobs choose their places. */
#pragma once

#include "core/model/snapshot.h"
#include "core/site/config.h"

/* The indexes of the snapshot's jobs in Slurm's order; for g_free(). */
uint32_t *motley_order_by_priority(const motley_snapshot_t *snapshot);

/* Whether the job has been overtaken for as long as it may be. */
bool motley_order_is_overdue(const motley_job_t *job, double now,
			     const motley_config_t *config);

/*
 * Within each band of order, put small jobs first. A job counts as ever smaller
 * while it waits, and sooner if it is wide. Workflows then go by level.
 */
void motley_order_by_size(uint32_t *order, const motley_snapshot_t *snapshot,
			  const motley_config_t *config);

/* How many of the first count jobs of order may take any order among them. */
uint32_t motley_order_band(const uint32_t *order, uint32_t count,
			   const motley_snapshot_t *snapshot,
			   const motley_config_t *config);
