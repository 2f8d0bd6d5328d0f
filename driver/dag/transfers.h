/* transfers.h - the bytes on each edge, from the files that tasks use. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#include "core/model/graph.h"

typedef struct {
	uint32_t file, task;
	bool writes;
	double bytes; /* NAN if not stated */
} file_use_t;

/*
 * Sort the edges by child and parent, keep the largest of each pair, and add to
 * it the files that the parent writes and the child reads. Reorders uses.
 */
void transfers_settle(GArray *edges, GArray *uses, uint32_t task_count);
