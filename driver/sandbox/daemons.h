/* daemons.h - start munged, slurmctld and the slurmds of a sandbox. */
#pragma once

#include "driver/sandbox/folder.h"
#include "driver/sandbox/nodes.h"

/*
 * Start them all, and wait until every node is idle. The sockets stay open as
 * long as the sandbox runs. Fails on SIGINT, SIGTERM or SIGHUP; after any
 * failure, the caller ends what did start.
 */
motley_status_t daemons_start(const folder_t *folder, const nodes_t *nodes,
			      const GArray *sockets, motley_error_t *err);

/* Let slurmctld, if it runs, save its state and end. */
motley_status_t daemons_stop_controller(const folder_t *folder,
					motley_error_t *err);

/* Start slurmctld on its saved state, and wait until it knows its nodes. */
motley_status_t daemons_start_controller(const folder_t *folder,
					 motley_error_t *err);

/* From now on those signals fail a start, instead of ending this process. */
void daemons_catch_interrupts(void);
