/* trials.h - when to run a job on a type in order to learn about it. */
#pragma once

#include <glib.h>

#include "core/model/snapshot.h"

/* The pairs of program and type that a running job will soon report on. */
typedef struct {
	const motley_snapshot_t *snapshot;
	GHashTable *under_way;
} motley_trials_t;

void motley_trials_init(motley_trials_t *trials,
			const motley_snapshot_t *snapshot);
void motley_trials_clear(motley_trials_t *trials);

void motley_trials_add(motley_trials_t *trials, uint32_t program,
		       uint32_t type);

/*
 * The share of its expected time, at most 1, that the job might turn out to
 * need on this type. It falls as the program's runs go by elsewhere, so every
 * type that could plausibly be the best is tried in the end.
 */
double motley_trials_hope(const motley_trials_t *trials,
			  const motley_job_t *job, uint32_t type);
