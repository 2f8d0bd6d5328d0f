/* textbook.c - plain loops, which share no code with core/map. */
#include "tests/unit/textbook.h"

#include <math.h>
#include <string.h>

#define WAITING UINT32_MAX

typedef struct {
	const motley_matrix_t *matrix;
	const motley_map_options_t *options;
	uint32_t *machine;
	double *ready;
	uint32_t *list; /* the tasks to map, in index order */
	uint32_t listed;
} state_t;

typedef struct {
	uint32_t task, machine;
	double first, second; /* earliest completion times */
} choice_t;

static void assign(state_t *state, uint32_t task, uint32_t machine)
{
	state->machine[task] = machine;
	state->ready[machine] +=
		motley_matrix_row(state->matrix, task)[machine];
}

static void drop_assigned(state_t *state)
{
	uint32_t kept = 0;

	for (uint32_t i = 0; i < state->listed; i++)
		if (state->machine[state->list[i]] == WAITING)
			state->list[kept++] = state->list[i];
	state->listed = kept;
}

static choice_t earliest(const state_t *state, uint32_t task)
{
	const double *row = motley_matrix_row(state->matrix, task);
	choice_t choice = { task, 0, INFINITY, INFINITY };

	for (uint32_t m = 0; m < state->matrix->machines; m++) {
		if (state->ready[m] + row[m] < choice.first) {
			choice.first = state->ready[m] + row[m];
			choice.machine = m;
		}
	}
	return choice;
}

static choice_t two_earliest(const state_t *state, uint32_t task)
{
	const double *row = motley_matrix_row(state->matrix, task);
	choice_t choice = { task, 0, INFINITY, INFINITY };

	for (uint32_t m = 0; m < state->matrix->machines; m++) {
		double completion = state->ready[m] + row[m];

		if (completion < choice.first)
			choice =
				(choice_t){ task, m, completion, choice.first };
		else if (completion < choice.second)
			choice.second = completion;
	}
	return choice;
}

/* Min-Min with sign 1, Max-Min with -1. */
static void two_phase(state_t *state, double sign)
{
	while (state->listed) {
		choice_t chosen = earliest(state, state->list[0]);

		for (uint32_t i = 1; i < state->listed; i++) {
			choice_t choice = earliest(state, state->list[i]);

			if (sign * choice.first < sign * chosen.first)
				chosen = choice;
		}
		assign(state, chosen.task, chosen.machine);
		drop_assigned(state);
	}
}

static void sufferage(state_t *state)
{
	uint32_t machines = state->matrix->machines;

	while (state->listed) {
		g_autofree choice_t *held = g_new0(choice_t, machines);
		g_autofree bool *taken = g_new0(bool, machines);

		for (uint32_t i = 0; i < state->listed; i++) {
			choice_t choice = two_earliest(state, state->list[i]);
			choice_t *rival = &held[choice.machine];

			if (!taken[choice.machine] ||
			    choice.second - choice.first >
				    rival->second - rival->first)
				*rival = choice;
			taken[choice.machine] = true;
		}
		for (uint32_t m = 0; m < machines; m++)
			if (taken[m])
				assign(state, held[m].task, m);
		drop_assigned(state);
	}
}

static bool among_fastest(const state_t *state, const double *row, uint32_t m)
{
	uint32_t machines = state->matrix->machines, faster = 0;

	for (uint32_t i = 0; i < machines; i++)
		faster += row[i] < row[m] || (row[i] == row[m] && i < m);
	return faster < MAX(1, floor(machines * state->options->percent / 100));
}

static void place_by(state_t *state, uint32_t task, motley_map_algorithm_t rule)
{
	const double *row = motley_matrix_row(state->matrix, task);
	double least = INFINITY;
	uint32_t chosen = 0;

	for (uint32_t m = 0; m < state->matrix->machines; m++) {
		double measure = state->ready[m] + row[m];

		if (isinf(row[m]) ||
		    (rule == MOTLEY_MAP_KPB && !among_fastest(state, row, m)))
			continue;
		if (rule == MOTLEY_MAP_MET)
			measure = row[m];
		if (rule == MOTLEY_MAP_OLB)
			measure = state->ready[m];
		if (measure < least) {
			least = measure;
			chosen = m;
		}
	}
	assign(state, task, chosen);
}

static void switching(state_t *state)
{
	motley_map_algorithm_t rule = MOTLEY_MAP_MCT;

	for (uint32_t i = 0; i < state->listed; i++) {
		double low = INFINITY, high = 0;

		place_by(state, state->list[i], rule);
		for (uint32_t m = 0; m < state->matrix->machines; m++) {
			low = fmin(low, state->ready[m]);
			high = fmax(high, state->ready[m]);
		}
		if (high > 0 && low / high > state->options->high)
			rule = MOTLEY_MAP_MET;
		if (high > 0 && low / high < state->options->low)
			rule = MOTLEY_MAP_MCT;
	}
}

/* List the tasks that from fewest to most machines can run. */
static state_t *group(state_t *state, uint32_t fewest, uint32_t most)
{
	for (uint32_t t = 0; t < state->matrix->tasks; t++) {
		uint32_t feasible = 0;

		for (uint32_t m = 0; m < state->matrix->machines; m++)
			feasible += motley_matrix_row(state->matrix, t)[m] <
				    INFINITY;
		if (feasible >= fewest && feasible <= most)
			state->list[state->listed++] = t;
	}
	return state;
}

static void run(state_t *state)
{
	uint32_t all = state->matrix->machines;

	for (uint32_t t = 0; t < state->matrix->tasks; t++) {
		state->machine[t] = WAITING;
		state->list[t] = t;
	}
	switch (state->options->algorithm) {
	case MOTLEY_MAP_QOS_MIN_MIN:
		two_phase(group(state, 1, all - 1), 1);
		two_phase(group(state, all, all), 1);
		return;
	case MOTLEY_MAP_QOS_SUFFERAGE:
		sufferage(group(state, 1, all - 1));
		sufferage(group(state, all, all));
		return;
	case MOTLEY_MAP_QOS_PRIORITY_GROUPING:
		for (uint32_t feasible = 1; feasible <= all; feasible++)
			sufferage(group(state, feasible, feasible));
		return;
	default:
		state->listed = state->matrix->tasks;
	}
	if (state->options->algorithm == MOTLEY_MAP_MIN_MIN)
		two_phase(state, 1);
	else if (state->options->algorithm == MOTLEY_MAP_MAX_MIN)
		two_phase(state, -1);
	else if (state->options->algorithm == MOTLEY_MAP_SUFFERAGE)
		sufferage(state);
	else if (state->options->algorithm == MOTLEY_MAP_SWA)
		switching(state);
	else
		for (uint32_t t = 0; t < state->listed; t++)
			place_by(state, t, state->options->algorithm);
}

/* Map again without machine frozen and its tasks, or with the rest reversed. */
static void map_rest(uint32_t *machine, const motley_matrix_t *matrix,
		     const motley_map_options_t *options, uint32_t frozen)
{
	g_autofree double *times =
		g_new0(double, (size_t) matrix->tasks * matrix->machines);
	g_autofree double *ready = g_new0(double, matrix->machines);
	g_autofree uint32_t *column = g_new0(uint32_t, matrix->machines);
	g_autofree uint32_t *task = g_new0(uint32_t, matrix->tasks);
	g_autofree uint32_t *result = g_new0(uint32_t, matrix->tasks);
	motley_matrix_t rest = { 0, 0, times, ready };
	motley_map_options_t inner = *options;
	double *cell = times;

	for (uint32_t i = 0; i < matrix->machines; i++) {
		uint32_t m = options->ties ? matrix->machines - 1 - i : i;

		ready[rest.machines] = matrix->ready ? matrix->ready[m] : 0;
		column[rest.machines] = m;
		rest.machines += m != frozen;
	}
	for (uint32_t t = 0; t < matrix->tasks; t++) {
		if (frozen != WAITING && machine[t] == frozen)
			continue;
		task[rest.tasks++] = t;
		for (uint32_t m = 0; m < rest.machines; m++)
			*cell++ = motley_matrix_row(matrix, t)[column[m]];
	}
	inner.ties = MOTLEY_TIES_LOWEST;
	inner.iterations -= frozen != WAITING;
	textbook_map(result, &rest, &inner);
	for (uint32_t t = 0; t < rest.tasks; t++)
		machine[task[t]] = column[result[t]];
}

void textbook_map(uint32_t *machine, const motley_matrix_t *matrix,
		  const motley_map_options_t *options)
{
	g_autofree double *ready = g_new0(double, matrix->machines);
	g_autofree uint32_t *list = g_new0(uint32_t, matrix->tasks);
	state_t state = { matrix, options, machine, ready, list, 0 };
	uint32_t last = 0;

	if (options->ties == MOTLEY_TIES_HIGHEST) {
		map_rest(machine, matrix, options, WAITING);
		return;
	}
	if (matrix->ready)
		memcpy(ready, matrix->ready, matrix->machines * sizeof(*ready));
	run(&state);
	for (uint32_t m = 0; m < matrix->machines; m++)
		if (ready[m] > ready[last])
			last = m;
	if (options->iterations && matrix->machines > 1)
		map_rest(machine, matrix, options, last);
}
