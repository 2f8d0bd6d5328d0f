/*
 * watch.h - follow the health of Slurm's nodes. Indexes are Slurm's.
 *
 * Slurm's job lock guards what the hooks use, as it does the ledger.
 */
#pragma once

#include "plugin/sched/inventory.h"

#include "core/health/outages.h"
#include "plugin/sched/archive.h"

typedef struct {
	/* The hooks use these. */
	motley_outages_t *outages;
	motley_node_health_t *nodes;
	uint32_t count;

	motley_health_t *health;
	GPtrArray *names; /* NULL where Slurm's table has a gap */
	double *prior_rates;
	double *switch_rates;
	uint64_t digest; /* of the inventory that the names are from */
	time_t looked;
	uint64_t assessed; /* the revision of health that nodes shows */
	uint64_t saved;	   /* likewise for the history */
	time_t saved_at;
	bool names_saved;
	bool recalled; /* the history's records have been taken up */
} watch_t;

void watch_init(watch_t *watch);
void watch_clear(watch_t *watch);

/* Under the read locks, with the inventory up to date: set watch->nodes. */
void watch_update(watch_t *watch, const inventory_t *inventory,
		  const motley_config_t *config);

/* For the hook: the job has just ended as NODE_FAIL. */
void watch_note_node_fail(watch_t *watch, const job_record_t *job);

/* With no lock, before the estimator learns the run. */
void watch_note_run(watch_t *watch, const motley_run_t *run,
		    const motley_estimator_t *estimator);

/* With no lock: take up what the history knows, then keep it current. */
void watch_sync(watch_t *watch, archive_t *archive);

/* Under the read locks, at the end: wait no longer to judge outages. */
void watch_finish(watch_t *watch);
