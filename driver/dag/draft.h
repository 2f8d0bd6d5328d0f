/* draft.h - a graph as a file states it, by name and not yet checked. */
#pragma once

#include "driver/dag/graph_file.h"
#include "driver/input.h"

enum {
	GRAPH_MOST_TASKS = 2000000,
	GRAPH_MOST_EDGES = 20000000, /* and as many uses of files */
};

/* Failures are recorded in the input. A line of 0 is unknown. */
typedef struct draft draft_t;

draft_t *draft_create(input_t *input);

bool draft_task(draft_t *draft, const char *id, size_t line);

/* The latest task takes this many units, of which per_second make a second. */
bool draft_time(draft_t *draft, const char *text, double per_second,
		size_t line);

/* The latest task writes or reads a file, whose size may be NULL. */
bool draft_use(draft_t *draft, const char *file, const char *size, bool writes,
	       size_t line);

/*
 * The tasks may be stated later. The edge carries size, unless that is NULL,
 * and the files that the parent writes and the child reads. Of several edges
 * between two tasks, the largest is kept.
 */
bool draft_edge(draft_t *draft, const char *parent, const char *child,
		const char *size, size_t line);

/* Check the whole, and fill all of *out but its name. */
bool draft_finish(graph_file_t *out, draft_t *draft);

/* Accepts NULL. */
void draft_destroy(draft_t *draft);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(draft_t, draft_destroy)
