/* energy_setting.h - the cluster and the trials of Young et al., section 6. */
#pragma once

#include "core/energy/offline/search.h"

enum {
	SETTING_NODES = 4
};

/* Points into itself, so it is not to be copied. */
typedef struct {
	motley_energy_problem_t problem; /* without limits */
	motley_graph_t graph;
	motley_energy_node_t nodes[SETTING_NODES];
	double slowness[SETTING_NODES * SETTING_NODES];
	double delay[SETTING_NODES * SETTING_NODES];
	double *times;
	motley_edge_t *edges;
} setting_t;

/* Remove the dummy entry and exit of an STG graph, in place. */
void setting_drop_dummies(motley_graph_t *graph);

/* Trials differ only in their run times. Borrows the graph's seconds. */
void setting_init(setting_t *setting, const motley_graph_t *graph,
		  double c1_share, uint32_t trial);
void setting_clear(setting_t *setting);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(setting_t, setting_clear)
