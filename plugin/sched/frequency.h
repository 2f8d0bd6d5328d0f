/*
 * frequency.h - give a job the CPU frequency of its slot. The job's own record
 * holds it, so it outlasts a restart of the controller.
 */
#pragma once

#include "plugin/sched/inventory.h"

/* What the job's script and environment say about frequencies. */
typedef enum {
	FREQUENCY_UNSET,
	FREQUENCY_USERS,
	FREQUENCY_INHERITED, /* from a slowed job that submitted this one */
} frequency_origin_t;

/* Whether slurm.conf has the task plugin and governor that set frequencies. */
bool frequency_is_supported(void);

/* Whether a frequency would reach the job, and its record names none. */
bool frequency_is_free(const job_record_t *job);

/* For a batch job. It reads the job's files, so ask only at its start. */
frequency_origin_t frequency_origin(const job_record_t *job);

/* Under the job write lock, between the allocation and the launch. */
void frequency_set(job_record_t *job, double mhz);
void frequency_undo_inherited(job_record_t *job);

/* Under the job write lock: leave nothing of ours for a requeued run. */
void frequency_clear(job_record_t *job);

/* The first frequency over the one that motley set; 0 if it set none. */
float frequency_slowdown(const job_record_t *job, const inventory_t *inventory);

/* Whether any of the job's work has run where a frequency applies. */
bool frequency_took_effect(const job_record_t *job);
