#include "driver/dag/cycle.h"

#include <glib.h>

enum {
	LONGEST_PATH = 250, /* bytes, to fit into a message */
};

typedef enum {
	UNSEEN,
	ON_PATH,
	CLEARED,
} state_t;

/* The path runs from children to parents; its last task has closing as one. */
static char *path_text(const uint32_t *path, uint32_t depth, uint32_t closing,
		       const char *const *names)
{
	GString *text = g_string_new("the tasks form a cycle: ");
	uint32_t left_out = 0;

	g_string_append_printf(text, "%.60s", names[closing]);
	while (path[--depth] != closing) {
		if (text->len > LONGEST_PATH)
			left_out++;
		else
			g_string_append_printf(text, " -> %.60s",
					       names[path[depth]]);
	}
	if (left_out)
		g_string_append_printf(text, " -> (%u more)", left_out);
	g_string_append_printf(text, " -> %.60s", names[closing]);
	return g_string_free(text, FALSE);
}

char *cycle_describe(uint32_t *task, const motley_graph_t *graph,
		     const char *const *names)
{
	g_autofree uint32_t *next_edge = g_new0(uint32_t, graph->task_count);
	g_autofree uint32_t *path = g_new0(uint32_t, graph->task_count);
	g_autofree state_t *states = g_new0(state_t, graph->task_count);

	for (uint32_t e = graph->edge_count; e--;)
		next_edge[graph->edges[e].child] = e;
	for (uint32_t root = 0; root < graph->task_count; root++) {
		uint32_t depth = states[root] == UNSEEN;

		for (path[0] = root; depth;) {
			uint32_t at = path[depth - 1], e = next_edge[at]++;

			if (e >= graph->edge_count ||
			    graph->edges[e].child != at) {
				states[at] = CLEARED;
				depth--;
				continue;
			}
			states[at] = ON_PATH;
			*task = graph->edges[e].parent;
			if (states[*task] == ON_PATH)
				return path_text(path, depth, *task, names);
			if (states[*task] == UNSEEN)
				path[depth++] = *task;
		}
	}
	return NULL;
}
