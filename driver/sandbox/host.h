/* host.h - what a sandbox needs from this machine. */
#pragma once

#include <stdbool.h>

#include "driver/sandbox/folder.h"

/* Find a program of Slurm or MUNGE. Release *out with g_free(). */
motley_status_t host_program(char **out, const char *name, motley_error_t *err);

/* PluginDir's value, with motley's folder unless stock. g_free() *out. */
motley_status_t host_plugin_path(char **out, bool stock, motley_error_t *err);

/* The path of motley's SPANK plugin, or NULL if it is missing. For g_free(). */
char *host_spank_plugin(void);

/* The year of the installed Slurm, such as 22; 0 if it does not say. */
int host_slurm_year(void);

/*
 * Point this process and its children at the sandbox, and at no other Slurm.
 * Appends shell commands that do the same to script, unless it is NULL.
 */
motley_status_t host_enter(const folder_t *folder, GString *script,
			   motley_error_t *err);

/*
 * Pick a free port on loopback, and hold it with a socket that lets Slurm
 * bind it but stops the kernel from handing it out again. Appends the socket
 * to sockets, an array of int.
 */
motley_status_t host_reserve_port(int *out, GArray *sockets,
				  motley_error_t *err);

/* Whether something listens there. Makes no connection. */
bool host_port_listens(int port);
