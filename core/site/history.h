/* history.h - finished runs and nodes' health, kept in SQLite. */
#pragma once

#include <stdbool.h>

#include "core/error.h"
#include "core/estimate/run.h"
#include "core/health/record.h"

/* Below Slurm's StateSaveLocation. */
#define MOTLEY_HISTORY_FILE "motley/history.db"

/* One thread at a time may use it; other processes may share the file. */
typedef struct motley_history motley_history_t;

/* run and its strings last only for the call. */
typedef void (*motley_run_visitor_t)(const motley_run_t *run, void *data);

/*
 * Open the history for writing; create it and its folder, private to the
 * caller, if they are missing. It keeps the newest max_runs.
 *
 * A damaged file is set aside and replaced: the result is then MOTLEY_OK with
 * a message in err, whose text is otherwise empty. A file from a later release
 * is left untouched and refused.
 */
motley_status_t motley_history_open(motley_history_t **out, const char *path,
				    guint max_runs, motley_error_t *err);

/* Open an existing history as it is now, and never change it. */
motley_status_t motley_history_open_read_only(motley_history_t **out,
					      const char *path,
					      motley_error_t *err);

/* Visit every run, in the order in which they ended. */
motley_status_t motley_history_read(motley_history_t *history,
				    motley_run_visitor_t visit, void *data,
				    motley_error_t *err);

/*
 * Store all the runs or none. One that is there already, or has absurd values,
 * is skipped. This waits some seconds for another process's lock; after a
 * failure, keep the runs and offer them again later.
 */
motley_status_t motley_history_append(motley_history_t *history,
				      const motley_run_t *runs, size_t count,
				      motley_error_t *err);

/* Add the nodes' records to an array from motley_health_records_create(). */
motley_status_t motley_history_read_health(GArray *records,
					   motley_history_t *history,
					   motley_error_t *err);

/* Replace all of the nodes' records, or none. It waits like an append. */
motley_status_t motley_history_write_health(motley_history_t *history,
					    const GArray *records,
					    motley_error_t *err);

/*
 * Has another process written since the history was opened, or since this last
 * returned true? False while that cannot be told.
 */
bool motley_history_changed(motley_history_t *history);

/* Accepts NULL. */
void motley_history_close(motley_history_t *history);
