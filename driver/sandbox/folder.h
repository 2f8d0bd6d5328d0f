/* folder.h - the files of one sandbox. */
#pragma once

#include <stdbool.h>

#include "core/error.h"

typedef struct {
	char *path;  /* absolute, without symbolic links */
	char *alias; /* a short, plain name for path; NULL if no sandbox */
	int controller_port;
	bool made; /* by us, so we may remove it */
	int lock;
} folder_t;

/* path may be NULL, for $MOTLEY_SANDBOX or else the user's own sandbox. */
folder_t *folder_create(const char *path);

/*
 * Wait for other commands on this folder to end, then read its record. With
 * make, a missing folder is made; otherwise it is simply no sandbox.
 */
motley_status_t folder_open(folder_t *folder, bool make, motley_error_t *err);

/* Turn an open folder into an empty sandbox, overwriting nothing. */
motley_status_t folder_claim(folder_t *folder, int controller_port,
			     motley_error_t *err);

/* Remove the sandbox's own files; what the user put beside them stays. */
void folder_clear(folder_t *folder);

/* Clear the folder, and remove it if we made it and it is now empty. */
void folder_remove(folder_t *folder);

/* The path of a file in the folder. Release it with g_free(). */
char *folder_file(const folder_t *folder, const char *name);

motley_status_t folder_write(const folder_t *folder, const char *name,
			     const char *text, motley_error_t *err);

/* Releases the lock. Accepts NULL. */
void folder_destroy(folder_t *folder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(folder_t, folder_destroy)
