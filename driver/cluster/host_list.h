/* host_list.h - Slurm's host lists, such as n[01-04,07],gpu1. */
#pragma once

#include "core/error.h"

/* The names, for g_strfreev(). NULL if list is malformed or absurdly long. */
char **host_list_expand(const char *list, motley_error_t *err);

/* The names, in this order, with ranges folded; for g_free(). */
char *host_list_fold(const char *const *names, size_t count);
