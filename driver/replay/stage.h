/* stage.h - set a workload on a cluster, ready to be simulated. */
#pragma once

#include "driver/cluster/site.h"
#include "driver/simulate/simulate.h"
#include "driver/workload/workload.h"

typedef struct {
	workload_t *workload;
	site_t *site;
	bool inferred;	  /* the site has none of the history's partitions */
	bool pooled;	  /* its one node stands for the whole machine */
	GPtrArray *notes; /* sentences on what had to be assumed */
	scenario_t scenario;

	/* For each of the scenario's jobs. */
	const workload_job_t **sources;
	sim_job_t *jobs;
	motley_job_class_t *classes; /* with the limit that applies */
	double *seconds;	     /* a row of node types each */
	double *watts;		     /* likewise; NULL if the jobs have none */

	motley_power_t *power; /* for each type */
	double *suspend_times; /* for each node; may be NULL */
	GPtrArray *node_sets;
} stage_t;

/*
 * Takes over workload and site, which may be NULL. Jobs that have no place on
 * the cluster are counted as skipped. Returns NULL on failure.
 */
stage_t *stage_create(workload_t *workload, site_t *site, motley_error_t *err);

/* The job's true time on each node type. */
static inline double *stage_seconds(const stage_t *stage, uint32_t job)
{
	return stage->seconds + (size_t) job * stage->site->cluster.type_count;
}

/* Accepts NULL. */
void stage_destroy(stage_t *stage);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(stage_t, stage_destroy)
