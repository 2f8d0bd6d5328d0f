/* energy_runs.h - the schedules of motley dag under the energy model. */
#pragma once

#include "driver/dag/energy_options.h"
#include "driver/dag/problem.h"
#include "driver/table.h"

#define ENERGY_ALGORITHMS (MOTLEY_ENERGY_BU_RB + 1)

typedef struct {
	const char *algorithm;
	motley_energy_result_t *result;
} energy_run_t;

typedef struct {
	const dag_problem_t *problem;
	const energy_request_t *request;
	motley_energy_node_t *nodes;
	energy_run_t runs[ENERGY_ALGORITHMS];
	uint32_t count;
} energy_runs_t;

/* Fill in the rest of runs, for the requested algorithm or for all. */
bool energy_runs_make(energy_runs_t *runs, bool all, motley_error_t *err);

/* The most robust; of equals, the first. */
const energy_run_t *energy_runs_best(const energy_runs_t *runs);

/* "node", or "node:core" where it has several. Release it with g_free(). */
char *energy_core_name(const energy_runs_t *runs,
		       const motley_energy_task_t *task);

table_t *energy_schedule_table(const energy_runs_t *runs,
			       const energy_run_t *run);
table_t *energy_comparison_table(const energy_runs_t *runs);

/* One run as its schedule, several as a comparison. */
void energy_runs_print(const energy_runs_t *runs, format_t format);

bool energy_runs_draw(const energy_runs_t *runs, const char *path,
		      motley_error_t *err);

void energy_runs_clear(energy_runs_t *runs);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(energy_runs_t, energy_runs_clear)
