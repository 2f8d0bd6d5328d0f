/* graph_file.h - a workflow read from WfFormat, DAX, STG or DOT. */
#pragma once

#include <stdbool.h>

#include "core/error.h"
#include "core/model/graph.h"

typedef struct {
	char *name;
	motley_graph_t graph; /* has no cycle */
	const char **tasks;   /* their ids, in the order of the file */
	bool untimed;	      /* no times are given, so each is a second */
	GStringChunk *strings;
} graph_file_t;

/*
 * "-" is standard input. The format is recognised by content. Whatever the
 * result, release *out, which starts zeroed, with graph_file_clear().
 */
bool graph_file_read(graph_file_t *out, const char *path, motley_error_t *err);

void graph_file_clear(graph_file_t *file);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(graph_file_t, graph_file_clear)
