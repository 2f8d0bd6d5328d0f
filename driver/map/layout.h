/* layout.h - tell from its first rows how a file lays out a matrix. */
#pragma once

#include "driver/input.h"

typedef enum {
	LAYOUT_TABLE, /* a row for each task */
	LAYOUT_BRAUN, /* the two sizes, then the times */
	LAYOUT_LIST,  /* one time a line and nothing else */
} layout_kind_t;

typedef struct {
	layout_kind_t kind;
	char separator;
	size_t titles; /* rows to pass over */
	bool has_header;
	bool has_names;	 /* the first column holds the names of tasks */
	bool has_corner; /* and the header has a field above them */
} layout_t;

/* Leaves the input at its start. Fails where two readings are likely. */
bool layout_detect(layout_t *out, input_t *input);

/* "X" or nothing: the task cannot run on this machine. */
static inline bool is_infeasible(span_t field)
{
	return !field.length ||
	       (field.length == 1 && g_ascii_tolower(*field.text) == 'x');
}
