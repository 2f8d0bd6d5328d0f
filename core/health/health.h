/* health.h - learn how often each node fails, and on which jobs go wrong. */
#pragma once

#include "core/estimate/run.h"
#include "core/health/record.h"
#include "core/model/snapshot.h"

/* Nodes are known by name. Times are seconds. */
typedef struct motley_health motley_health_t;

motley_health_t *motley_health_create(void);

/* Failures count from now on. Otherwise: from the first thing that is noted. */
void motley_health_watch(motley_health_t *health, double now);

/* An unplanned outage. One no later than the node's last is ignored. */
void motley_health_note_failure(motley_health_t *health, const char *node,
				double when);

/*
 * Runs come in the order in which they ended. expected, which may be NULL, is
 * the estimate from before the run was learned. A run that a node's failure
 * ended blames no node: note the failure.
 */
void motley_health_note_run(motley_health_t *health, const char *const *nodes,
			    uint32_t node_count, const motley_run_t *run,
			    const motley_estimate_t *expected);

/*
 * Fill out[i] for names[i], given all of the cluster's nodes. A NULL name is a
 * gap. prior_rates is NULL, or per second with 0 for none.
 */
void motley_health_assess(motley_node_health_t *out,
			  const motley_health_t *health,
			  const char *const *names, const double *prior_rates,
			  uint32_t count, double now);

/* The node's record, without the rates from motley.conf. It borrows node. */
motley_health_record_t motley_health_record(const motley_health_t *health,
					    const char *node);

/* Add records from an earlier time to what has been noted since. */
void motley_health_restore(motley_health_t *health, const GArray *records);

/* It grows whenever a record changes. */
uint64_t motley_health_revision(const motley_health_t *health);

/* Accepts NULL. */
void motley_health_destroy(motley_health_t *health);
