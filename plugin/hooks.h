/* hooks.h - how the select plugin calls the planner, if there is one. */
#pragma once

#include "plugin/compat/compat.h"

#define SELECT_PLUGIN_FILE "select_cons_tres.so"

/* The arguments of one call of select_p_job_test. */
typedef struct job_test job_test_t;
struct job_test {
	job_record_t *job;
	bitstr_t *nodes; /* the candidates; on success, those picked */
	uint32_t min_nodes;
	uint32_t max_nodes;
	uint32_t wanted_nodes;
	uint16_t mode;
	list_t *may_preempt;
	list_t **preempted;
	COMPAT_TEST_FIELDS;
	int (*ask_slurm)(const job_test_t *test);
};

/* They are set and called under Slurm's job write lock. */
typedef struct {
	int (*test_job)(const job_test_t *test, void *data);
	void (*job_ended)(job_record_t *job, void *data);
	void *data;
} hooks_t;

/* Exported by the select plugin; all zero when it should only forward. */
#define HOOKS_SYMBOL "motley_hooks"
