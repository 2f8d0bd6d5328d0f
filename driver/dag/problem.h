/* problem.h - a workflow and the machines it is to run on. */
#pragma once

#include "core/network/network.h"
#include "driver/cluster/site.h"
#include "driver/dag/graph_file.h"

typedef struct {
	const char *graph_path;
	const char *slurm_conf; /* if NULL, speeds and bandwidth apply */
	GArray *speeds;
	double bandwidth; /* INFINITY if transfers are free */
} dag_sources_t;

typedef struct {
	graph_file_t file;
	motley_network_t *network;
	site_t *site; /* NULL for plain machines */
} dag_problem_t;

/* Whatever the result, release *out, which starts zeroed. */
bool dag_problem_load(dag_problem_t *out, const dag_sources_t *sources,
		      motley_error_t *err);

const char *dag_machine_name(const dag_problem_t *problem, uint32_t machine);

/* False if no machine has that name. */
bool dag_machine_find(uint32_t *out, const dag_problem_t *problem,
		      const char *name);

void dag_problem_clear(dag_problem_t *problem);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(dag_problem_t, dag_problem_clear)
