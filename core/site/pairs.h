/* pairs.h - split a file in slurm.conf's style into Key=Value pairs. */
#pragma once

#include <stdbool.h>

#include "core/error.h"

typedef struct {
	char *key;
	char *value; /* without its quotes; never empty */
	int line;
	bool starts_line; /* false after a backslash that continues a line */
} motley_pair_t;

/*
 * Set *out to an array of motley_pair_t, which owns its strings. A file that
 * does not exist has no pairs; one of more than max_bytes is refused.
 */
motley_status_t motley_pairs_read(GArray **out, const char *path,
				  size_t max_bytes, motley_error_t *err);
