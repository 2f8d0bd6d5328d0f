/*
 * processes.h - find and end what runs in a sandbox.
 *
 * No stored pid is trusted. A sandbox's processes are the daemons and keepers
 * that work in its run/ folder right now, and all their descendants.
 */
#pragma once

#include "driver/sandbox/folder.h"

/* The name of the process that starts daemons and adopts their orphans. */
#define KEEPER_NAME "motley-keeper"

/* Signal those with this name, or all if NULL. Returns how many there are. */
unsigned processes_signal(const folder_t *folder, const char *name, int signal);

/* Kill them all, and wait until they are gone. */
motley_status_t processes_end(const folder_t *folder, motley_error_t *err);

/* Sleep briefly; false once a g_get_monotonic_time() deadline has passed. */
bool pause_before(gint64 deadline);

gint64 deadline_in(int seconds);
