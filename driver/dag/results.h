/* results.h - the schedules of motley dag, printed and drawn. */
#pragma once

#include "core/dag/dag.h"
#include "driver/dag/problem.h"
#include "driver/report/page.h"
#include "driver/table.h"

typedef struct {
	const char *algorithm;
	double weight;
	motley_schedule_t *schedule;
} dag_run_t;

/* Algorithm by algorithm, each at the same weights. */
typedef struct {
	const dag_problem_t *problem;
	dag_run_t *runs;
	uint32_t algorithms, weights;
} dag_results_t;

/* Of equally short ones, the least likely to fail. */
const dag_run_t *dag_shortest(const dag_results_t *results);

table_t *dag_schedule_table(const dag_problem_t *problem,
			    const motley_schedule_t *schedule);

/* A row for each run. */
table_t *dag_comparison_table(const dag_results_t *results);

/* One run as its schedule, several as a comparison. */
void dag_results_print(const dag_results_t *results, format_t format);

/* A page with only its title. */
page_t *dag_page_create(const dag_problem_t *problem, const char *algorithm);

bool dag_results_draw(const dag_results_t *results, const char *path,
		      motley_error_t *err);
