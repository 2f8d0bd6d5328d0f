/* config.h - write the configuration of a sandbox's Slurm. */
#pragma once

#include "driver/sandbox/folder.h"
#include "driver/sandbox/nodes.h"

typedef struct {
	gboolean stock;
	char *nodes_file, *motley_conf, *topology_conf; /* each may be NULL */
	char **settings; /* lines for slurm.conf; may be NULL */
} config_t;

/*
 * Fill a claimed folder, and set *out to its nodes. Appends the sockets that
 * hold their ports to sockets.
 */
motley_status_t config_write(nodes_t **out, const folder_t *folder,
			     const config_t *config, GArray *sockets,
			     motley_error_t *err);

/* Rewrite the PluginDir line, and nothing else. */
motley_status_t config_switch(const folder_t *folder, bool stock,
			      motley_error_t *err);
