/* request.h - what a job asks for, and what that comes to on given nodes. */
#pragma once

#include "core/model/cluster.h"

typedef struct {
	uint32_t min_nodes;
	uint32_t max_nodes;
	int32_t cpus; /* over all its nodes, like gpus */
	int32_t gpus;
	int32_t cpus_per_task;
	int32_t memory_per_cpu;
	motley_resources_t per_node; /* the least that each node must give */
	bool whole_nodes;
	bool whole_cores; /* each of its CPUs takes a core, with all threads */
	bool all_memory;
} motley_request_t;

/* So many nodes, with the same part of each. */
typedef struct {
	uint32_t nodes;
	motley_resources_t each;
} motley_shape_t;

/* The most CPUs that the job can use out of room; 0 if it does not fit. */
int32_t motley_request_usable_cpus(const motley_request_t *request,
				   const motley_node_t *node,
				   motley_resources_t room);

/* What the job takes of a node on which it uses these CPUs and GPUs. */
motley_resources_t motley_request_take(const motley_request_t *request,
				       const motley_node_t *node, int32_t cpus,
				       int32_t gpus);

/* The job on the fewest nodes of this kind; false if no number would do. */
bool motley_request_shape(motley_shape_t *out, const motley_request_t *request,
			  const motley_node_t *kind);

/* Whether its tasks may be spread unevenly over whatever CPUs are free. */
bool motley_request_is_divisible(const motley_request_t *request);
