/* nodes.h - the nodes and partitions that a slurm.conf describes. */
#pragma once

#include "core/error.h"

typedef struct {
	char *name;
	char *hardware; /* " Key=Value" pairs, without any address */
	GArray *gpus;	/* of gres_entry_t */
	int port;
} node_t;

typedef struct {
	GPtrArray *nodes;      /* of node_t */
	GPtrArray *gres_types; /* of names */
	GString *partitions;   /* whole lines */
} nodes_t;

/*
 * Read path, which is "-" for standard input and NULL for the default cluster.
 */
motley_status_t nodes_read(nodes_t **out, const char *path,
			   motley_error_t *err);

/* Accepts NULL. */
void nodes_destroy(nodes_t *nodes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(nodes_t, nodes_destroy)
