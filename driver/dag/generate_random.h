/* generate_random.h - the random graphs and networks of Dogan and Özgüner. */
#pragma once

#include "core/model/graph.h"
#include "core/network/network.h"

typedef struct {
	uint32_t tasks;
	uint32_t parents;  /* the most that a task has */
	uint32_t machines; /* if not 0, each has its own time for a task */
	double ccr;	   /* an edge's mean time over its parent's */
	double bandwidth;  /* at which that holds */
} graph_recipe_t;

/* Its bandwidth is that of the mean link. */
graph_recipe_t graph_recipe_defaults(void);

/* Parents come before their children, and edges are sorted by child. */
motley_graph_t random_graph(const graph_recipe_t *recipe, GRand *random);
void random_graph_clear(motley_graph_t *graph);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(motley_graph_t, random_graph_clear)

typedef struct {
	uint32_t machines, switches;
	uint32_t extra_links; /* beyond a tree of the switches */
} network_recipe_t;

network_recipe_t network_recipe_defaults(void);

/* How many extra links this many switches have room for. */
uint32_t random_network_room(uint32_t switches);

/* The first links lead from each machine in turn to its switch. */
motley_network_t *random_network(const network_recipe_t *recipe, GRand *random);
