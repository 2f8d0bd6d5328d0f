/* header.h - find the row that names a table's columns. */
#pragma once

#include "driver/input.h"

typedef struct {
	char separator;
	char **names; /* as header_key() gives them */
	size_t count;
	size_t line;
	bool is_quoted;
} header_t;

/*
 * A name in lower case, without blanks, '_', '-' or a width such as %30.
 * What follows a colon is kept as it is. Release it with g_free().
 */
char *header_key(const char *name);

/*
 * Take the row and separator that give the most known names, at least two.
 * The input is left after that row, or at its start if there is none.
 */
bool header_find(header_t *out, input_t *input,
		 bool (*is_known)(const char *key));

void header_clear(header_t *header);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(header_t, header_clear)
