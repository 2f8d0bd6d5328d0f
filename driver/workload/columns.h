/* columns.h - sacct's columns, and which text of a row belongs to which. */
#pragma once

#include "driver/workload/accounts.h"

typedef enum {
	SHAPE_ANY,
	SHAPE_NUMERIC, /* a number, time or id, or a word for none */
	SHAPE_STATE,
	SHAPE_TEXT,    /* the user's: it may hold '|' and line ends */
	SHAPE_COMMAND, /* text that should begin with one of Slurm's commands */
} column_shape_t;

typedef struct {
	field_t field; /* FIELD_COUNT if motley has no use for it */
	column_shape_t shape;
} column_t;

/* key is from header_key(). */
column_t column_named(const char *key);

static inline bool column_holds_text(column_t column)
{
	return column.shape >= SHAPE_TEXT;
}

/* Whether piece could be, or for text could begin, this column's value. */
bool column_fits(column_t column, span_t piece);

/*
 * sacct does not quote, so a row may split into more pieces than there are
 * columns. Give the spare ones to columns of text so that all others fit,
 * leaving the values in pieces[0 .. count - 1]. False if there is no way.
 */
bool columns_align(span_t *pieces, size_t piece_count, const column_t *columns,
		   size_t count);
