/* conf_text.h - the syntax of slurm.conf. */
#pragma once

#include <stdbool.h>

#include "core/error.h"

/* The whole of a small text file, or of standard input for "-". */
motley_status_t conf_text_read(char **out, const char *path,
			       motley_error_t *err);

/*
 * Take one line off *text, without its comment and joined with the lines that
 * continue it, and add those taken to *count. NULL at the end; else g_free().
 */
char *conf_text_next_line(const char **text, unsigned *count);

/* A line's keys and unquoted values, alternating. g_strfreev() *out. */
motley_status_t conf_text_pairs(char ***out, const char *line,
				motley_error_t *err);

/* Whether key, in any letter case, is one of the words in "A|B|C". */
bool conf_text_key_in(const char *key, const char *words);

/* Append Key=Value, quoted where Slurm needs it. */
void conf_text_append(GString *text, const char *key, const char *value);
