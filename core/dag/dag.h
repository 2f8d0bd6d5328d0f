/* dag.h - schedule a task graph on a network of machines. */
#pragma once

#include "core/model/graph.h"
#include "core/network/network.h"

typedef enum {
	MOTLEY_DAG_BEST,
	MOTLEY_DAG_HEFT,
	MOTLEY_DAG_DLS,
	MOTLEY_DAG_RDLS1,
	MOTLEY_DAG_RDLS2,
	MOTLEY_DAG_RDLS3,
	MOTLEY_DAG_ALGORITHMS,
} motley_dag_algorithm_t;

/* In the order of the enum. */
#define MOTLEY_DAG_NAMES "best", "heft", "dls", "rdls1", "rdls2", "rdls3"

typedef struct {
	motley_dag_algorithm_t algorithm;
	double weight;	 /* on the cost of failure, against length */
	uint32_t source; /* the machine to which results return */
	uint32_t seed;
	double time_limit; /* seconds; 0 for a fixed effort, which repeats */
	uint32_t threads;  /* the most that may run at once, ours included */
} motley_dag_options_t;

typedef struct {
	uint32_t *machine; /* for each task, like start and finish */
	double *start;
	double *finish;
	double length;
	double lower_bound; /* on any schedule's length; NAN if not computed */
	double failure_probability;
} motley_schedule_t;

motley_dag_options_t motley_dag_defaults(void);

/*
 * Fails if the graph has a cycle. On success the caller releases *out with
 * motley_schedule_destroy(); on failure it is NULL.
 */
motley_status_t motley_dag_schedule(motley_schedule_t **out,
				    const motley_graph_t *graph,
				    const motley_network_t *network,
				    const motley_dag_options_t *options,
				    motley_error_t *err);

/* Accepts NULL. */
void motley_schedule_destroy(motley_schedule_t *schedule);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(motley_schedule_t, motley_schedule_destroy)
