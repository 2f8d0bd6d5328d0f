/* job_class.h - which jobs count as runs of the same program. */
#pragma once

#include <stdint.h>

/* What is known of a job before it runs. Any string but user may be NULL. */
typedef struct {
	const char *user;
	const char *name;
	const char *comment;
	const char *command;	 /* path of the script or program */
	const char *submit_line; /* the whole sbatch or srun command */
	uint32_t array_id;	 /* 0 outside an array */
	uint32_t nodes;		 /* as requested, like cpus and gpus */
	uint32_t cpus;
	uint32_t gpus;
	double time_limit; /* seconds; INFINITY for none */
	double submit;
} motley_job_meta_t;

/* All that the estimator and the history keep of a job's metadata. */
typedef struct {
	char *user;
	char *program; /* without run numbers and UUIDs */
	uint32_t array_id;
	uint32_t nodes;
	uint32_t cpus;
	uint32_t gpus;
	double time_limit;
	double submit;
} motley_job_class_t;

/* Fill *out, whose strings motley_job_class_clear() releases. */
void motley_job_class_init(motley_job_class_t *out,
			   const motley_job_meta_t *meta);

void motley_job_class_clear(motley_job_class_t *job_class);
