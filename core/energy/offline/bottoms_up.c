/* bottoms_up.c - Young et al.'s greedy heuristics, from the last task back. */
#include "core/energy/offline/search.h"

#include <math.h>
#include <stdlib.h>

#include "core/compare.h"

/* A graph that would take more steps offers fewer tasks of a level at once. */
#define STEP_ALLOWANCE 2e8

typedef struct {
	uint32_t at; /* where the task waits in the order */
	motley_seat_t seat;
	uint32_t rank; /* breaks ties */
	motley_tally_t tally;
	double cost;
} candidate_t;

typedef struct {
	motley_lab_t *lab;
	motley_energy_algorithm_t algorithm;
	motley_agenda_t *agenda;
	uint32_t *position; /* of each scheduled task in the order */
	bool *used;	    /* by core */
	GArray *candidates;
	uint32_t blocks; /* that each candidate has seen after this round */
} builder_t;

/* Each round keeps this many leaders and shows them this many blocks. */
static const struct {
	uint32_t kept, blocks;
} rounds[] = { { UINT32_MAX, 1 }, { 24, 4 }, { 4, 16 }, { 2, UINT32_MAX } };

static double cost_of(const builder_t *builder, motley_energy_point_t mean)
{
	const motley_energy_problem_t *problem = &builder->lab->model->problem;

	if (builder->algorithm == MOTLEY_ENERGY_BU_CT)
		return mean.seconds;
	if (builder->algorithm == MOTLEY_ENERGY_BU_EN)
		return mean.joules;
	if (isinf(problem->deadline) && isinf(problem->budget))
		return mean.seconds * mean.joules;
	return mean.seconds / problem->deadline + mean.joules / problem->budget;
}

static uint32_t prepend(motley_agenda_t *agenda, const candidate_t *candidate)
{
	uint32_t task = agenda->order[candidate->at];

	agenda->order[candidate->at] = agenda->order[--agenda->first];
	agenda->order[agenda->first] = task;
	agenda->seat[task] = candidate->seat;
	return task;
}

static void try_candidate(void *context, motley_desk_t *desk, uint32_t index)
{
	const builder_t *builder = context;
	candidate_t *candidate =
		&g_array_index(builder->candidates, candidate_t, index);
	uint32_t seen = candidate->tally.count / MOTLEY_BLOCK;

	motley_agenda_copy(desk->agenda, builder->agenda, builder->lab->model);
	prepend(desk->agenda, candidate);
	motley_evaluator_load(desk->evaluator, desk->agenda);
	motley_lab_measure(&candidate->tally, builder->lab, desk->evaluator,
			   seen, builder->blocks - seen,
			   builder->algorithm != MOTLEY_ENERGY_BU_CT);
	candidate->cost =
		cost_of(builder, motley_tally_mean(&candidate->tally));
}

/* Unused cores of a processor are alike, as are unused processors of a node. */
static bool repeats_a_core(const builder_t *builder, uint32_t core)
{
	const motley_energy_model_t *model = builder->lab->model;
	uint32_t width =
		motley_energy_node_of(model, core)->cores_per_processor;
	uint32_t index = model->core[core].index;

	return index && !builder->used[core - (index % width ? 1 : width)];
}

static void add_candidates(builder_t *builder, uint32_t at)
{
	const motley_energy_model_t *model = builder->lab->model;

	motley_agenda_sort_sends(builder->agenda, model,
				 builder->agenda->order[at], builder->position);
	for (uint32_t core = 0; core < model->cores; core++) {
		if (repeats_a_core(builder, core))
			continue;
		for (uint32_t p = 0;
		     p < motley_energy_node_of(model, core)->pstate_count;
		     p++) {
			candidate_t candidate = {
				.at = at,
				.seat = { core, p },
				.rank = builder->candidates->len
			};

			g_array_append_val(builder->candidates, candidate);
		}
	}
}

static void list_candidates(builder_t *builder)
{
	const motley_energy_model_t *model = builder->lab->model;
	const uint32_t *order = builder->agenda->order;
	uint32_t at = builder->agenda->first,
		 level = model->level[order[at - 1]];
	double offered = motley_lab_spent(builder->lab) > 0.5
				 ? 1
				 : STEP_ALLOWANCE / model->steps;

	g_array_set_size(builder->candidates, 0);
	do
		add_candidates(builder, --at);
	while (--offered >= 1 && at && model->level[order[at - 1]] == level);
}

static int compare_candidates(const void *left, const void *right)
{
	const candidate_t *a = left, *b = right;

	MOTLEY_ORDER_BY(a->cost, b->cost);
	MOTLEY_ORDER_BY(a->rank, b->rank);
	return 0;
}

static const candidate_t *race(builder_t *builder, bool exhaustive)
{
	GArray *candidates = builder->candidates;
	uint32_t all = builder->lab->blocks;

	builder->blocks = 0;
	for (size_t r = 0; builder->blocks < all; r++) {
		builder->blocks = exhaustive ? all : MIN(rounds[r].blocks, all);
		g_array_set_size(candidates,
				 MIN(candidates->len, rounds[r].kept));
		motley_lab_run(builder->lab, try_candidate, builder,
			       candidates->len);
		g_array_sort(candidates, compare_candidates);
	}
	return &g_array_index(candidates, candidate_t, 0);
}

motley_agenda_t *motley_bottoms_up(motley_lab_t *lab,
				   motley_energy_algorithm_t algorithm,
				   bool exhaustive)
{
	g_autofree uint32_t *position = g_new0(uint32_t, lab->model->tasks);
	g_autofree bool *used = g_new0(bool, lab->model->cores);
	g_autoptr(GArray) candidates =
		g_array_new(FALSE, FALSE, sizeof(candidate_t));
	motley_agenda_t *agenda = motley_agenda_create(lab->model);
	builder_t builder = { lab,  algorithm,	agenda, position,
			      used, candidates, 0 };

	while (agenda->first) {
		const candidate_t *winner;
		uint32_t task;

		list_candidates(&builder);
		winner = race(&builder, exhaustive);
		task = prepend(agenda, winner);
		position[task] = agenda->first;
		used[winner->seat.core] = true;
	}
	return agenda;
}
