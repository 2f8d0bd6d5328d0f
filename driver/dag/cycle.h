/* cycle.h - find a cycle in a graph, and put it into words. */
#pragma once

#include "core/model/graph.h"

/*
 * The edges are sorted by child. Returns NULL if there is no cycle; otherwise
 * text to release with g_free(), and in *task the first task that it names.
 */
char *cycle_describe(uint32_t *task, const motley_graph_t *graph,
		     const char *const *names);
