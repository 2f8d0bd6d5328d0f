/* grades.h - a snapshot whose pools also tell reliable nodes from the rest. */
#pragma once

#include <glib.h>

#include "core/model/snapshot.h"

typedef struct {
	motley_snapshot_t snapshot;
	motley_cluster_t cluster;
	motley_node_t *nodes;
	GPtrArray *node_sets;
} motley_graded_t;

/* Suspect nodes are left out of the sets. source must outlive *graded. */
void motley_graded_init(motley_graded_t *graded,
			const motley_snapshot_t *source);
void motley_graded_clear(motley_graded_t *graded);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(motley_graded_t, motley_graded_clear)
