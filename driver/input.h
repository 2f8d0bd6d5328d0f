/* input.h - a text file, plain or gzipped, as lines or as rows of fields. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "core/error.h"

typedef struct input input_t;

typedef struct {
	const char *text;
	size_t length;
} span_t;

typedef struct {
	const span_t *fields; /* unquoted, trimmed, each followed by a NUL */
	size_t count;
	size_t filled; /* the count without the empty fields at the end */
} row_t;

/*
 * "-" is standard input. The limit is on the text, after unpacking. The first
 * failure, now or later, is written to err, which must outlive the input.
 * Returns NULL on failure.
 */
input_t *input_open(const char *path, uint32_t most_mebibytes,
		    motley_error_t *err);

/*
 * The next line without its line end, borrowed until the next read. It is
 * followed by CR, LF or NUL. False at the end and after a failure.
 */
bool input_line(input_t *input, span_t *line);

/*
 * Split the line just read, and more lines if a quoted field goes on. The
 * separator ' ' stands for any run of blanks. The row is borrowed as a line is.
 */
bool input_split(input_t *input, span_t line, char separator, row_t *row);

/* The next row, passing over empty ones and comments, which begin with '#'. */
bool input_row(input_t *input, char separator, row_t *row);

/*
 * Go back to the first line, forgetting complaints about what was read. This
 * works on a pipe too, since the text is kept until input_stop_keeping().
 */
void input_rewind(input_t *input);

/* Call this before reading a large file through. */
void input_stop_keeping(input_t *input);

/* The path, or "standard input". */
const char *input_name(const input_t *input);

/* Of the last line read, from 1. */
size_t input_line_number(const input_t *input);

/* Record "FILE:LINE: message" about the last line read, and return false. */
bool input_fail(input_t *input, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The same about another line; 0 is the file as a whole. */
bool input_fail_at(input_t *input, size_t line, const char *format, ...)
	G_GNUC_PRINTF(3, 4);

bool input_failed(const input_t *input);

/* Accepts NULL. */
void input_close(input_t *input);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(input_t, input_close)
