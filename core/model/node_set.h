/* node_set.h - the nodes open to a job, in pools of interchangeable ones. */
#pragma once

#include "core/model/cluster.h"

typedef struct {
	const motley_node_t *kind; /* any one of them */
	const uint32_t *nodes;
	uint32_t count;
} motley_pool_t;

/*
 * The pools of one type are adjacent, in the order in which they should be
 * used: awake before asleep, reliable first, then by weight, then the smallest
 * first.
 */
typedef struct {
	motley_pool_t *pools;
	uint32_t pool_count;
	uint32_t *nodes;
	uint32_t node_count;
} motley_node_set_t;

/* nodes is copied; the cluster's nodes must outlive the set, unchanged. */
motley_node_set_t *motley_node_set_create(const motley_cluster_t *cluster,
					  const uint32_t *nodes,
					  uint32_t count);

/* Accepts NULL. */
void motley_node_set_destroy(motley_node_set_t *set);
