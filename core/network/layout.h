/* layout.h - what a network holds; for this folder only. */
#pragma once

#include "core/network/network.h"

#define NOWHERE UINT32_MAX

typedef struct {
	uint32_t vertex;
	uint32_t link;
} neighbour_t;

/*
 * A vertex's place in the tree of biconnected components, rooted at the first
 * machine. The way between two vertices in this tree is their cut.
 */
typedef struct {
	uint32_t order; /* of the depth-first search, from 1; 0: unreached */
	uint32_t component; /* the one that leads towards the root */
	uint32_t gate;	    /* its vertex nearest to the root */
	uint32_t bridge;    /* its only link, as a resource; else NOWHERE */
	uint32_t depth;	    /* gates on the way to the root */
	uint32_t gate_to;   /* how many components have this one as gate */
} place_t;

struct motley_network {
	uint32_t machine_count, vertex_count, link_count;
	motley_vertex_t *vertices;
	motley_link_t *links;
	GStringChunk *names;
	uint32_t *first; /* for each vertex and one more: index in neighbours */
	neighbour_t *neighbours;
	place_t *places;
	double **slowness; /* for each machine; set once, on first use */
};

/* Fill places from the neighbours. */
void motley_network_find_components(motley_network_t *network);
