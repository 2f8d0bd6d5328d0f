/* energy_plain.c - the energy model and Bottoms-Up, one sample at a time. */
#include "tests/unit/energy_plain.h"

#include <math.h>
#include <stdlib.h>

/* Something starts (1) or stops (-1) on a node. */
typedef struct {
	uint32_t node;
	double time;
	int change;
	int processor; /* within the cluster; -1 for the NIC */
	double watts;  /* of the core, above idling */
} event_t;

typedef struct {
	const motley_energy_model_t *model;
	const motley_agenda_t *agenda;
	const motley_row_t *block;
	int sample;
	double *start, *finish, *shared; /* by task */
	event_t *events;
	uint32_t event_count;
} run_t;

static const motley_core_t *core_of(const run_t *run, uint32_t task)
{
	return &run->model->core[run->agenda->seat[task].core];
}

static void note(run_t *run, uint32_t node, int processor, double watts,
		 double start, double finish)
{
	run->events[run->event_count++] =
		(event_t){ node, start, 1, processor, watts };
	run->events[run->event_count++] =
		(event_t){ node, finish, -1, processor, watts };
}

static double arrival(run_t *run, uint32_t e, double *sending,
		      double *receiving)
{
	const motley_energy_model_t *model = run->model;
	const motley_energy_problem_t *problem = &model->problem;
	const motley_edge_t *edge = &problem->graph->edges[e];
	uint32_t from = core_of(run, edge->parent)->node,
		 to = core_of(run, edge->child)->node;
	uint32_t pair = from * model->nodes + to, row = model->tasks + e;
	double start = run->finish[edge->parent], finish;

	if (from == to)
		return start;
	start = MAX(start, MAX(sending[from], receiving[to]));
	finish = start + edge->bytes * problem->slowness[pair] *
				 run->block[row].at[run->sample];
	if (problem->delay)
		finish += problem->delay[pair] *
			  run->block[row + model->edges].at[run->sample];
	note(run, from, -1, 0, start, finish);
	note(run, to, -1, 0, start, finish);
	return sending[from] = receiving[to] = finish;
}

static double play(run_t *run)
{
	const motley_energy_model_t *model = run->model;
	g_autofree double *ready =
		g_new0(double, model->tasks + model->cores + 2 * model->nodes);
	double *vacant = ready + model->tasks, *sending = vacant + model->cores;
	double length = 0;

	run->event_count = 0;
	for (uint32_t at = run->agenda->first; at < model->tasks; at++) {
		uint32_t t = run->agenda->order[at], n = core_of(run, t)->node;
		motley_seat_t seat = run->agenda->seat[t];
		const motley_energy_node_t *node = &model->problem.nodes[n];

		run->start[t] = MAX(ready[t], vacant[seat.core]);
		vacant[seat.core] = run->finish[t] =
			run->start[t] + node->interference * run->shared[t] +
			model->seconds[t * model->nodes + n] /
				node->pstate_speed[seat.pstate] *
				run->block[t].at[run->sample];
		length = MAX(length, run->finish[t]);
		note(run, n, core_of(run, t)->processor,
		     node->pstate_watts[seat.pstate] -
			     node->pstate_watts[node->pstate_count - 1],
		     run->start[t], run->finish[t]);
		for (uint32_t s = model->first_send[t];
		     s < model->first_send[t + 1]; s++) {
			uint32_t e = run->agenda->sends[s];
			uint32_t child = model->problem.graph->edges[e].child;
			double there = arrival(run, e, sending,
					       sending + model->nodes);

			ready[child] = MAX(ready[child], there);
		}
	}
	return length;
}

static void find_shared(run_t *run)
{
	for (uint32_t i = run->agenda->first; i < run->model->tasks; i++)
		for (uint32_t j = run->agenda->first; j < i; j++) {
			uint32_t a = run->agenda->order[i],
				 b = run->agenda->order[j];
			double both;

			if (core_of(run, a)->processor !=
			    core_of(run, b)->processor)
				continue;
			both = MIN(run->finish[a], run->finish[b]) -
			       MAX(run->start[a], run->start[b]);
			run->shared[a] += MAX(both, 0);
			run->shared[b] += MAX(both, 0);
		}
}

static int compare_events(const void *left, const void *right)
{
	const event_t *a = left, *b = right;

	if (a->node != b->node)
		return a->node < b->node ? -1 : 1;
	return (a->time > b->time) - (a->time < b->time);
}

/* In G0, with every core drawing its idle power. */
static double node_watts(const motley_energy_node_t *node, int in_c0,
			 int transfers)
{
	double processor = node->cores_per_processor *
			   node->pstate_watts[node->pstate_count - 1];

	return processor * (in_c0 +
			    node->c1_share * ((int) node->processors - in_c0)) +
	       (in_c0 ? node->memory.active : node->memory.idle) +
	       (in_c0 ? (node->disk.active + node->disk.idle) / 2
		      : node->disk.idle) +
	       (transfers ? node->nic.active : node->nic.idle);
}

/* Walk from each change of state to the next. */
static double add_up_energy(run_t *run, double length)
{
	g_autofree int *busy = g_new0(int, run->model->processors);
	const event_t *event = run->events, *last = event + run->event_count;
	double joules = 0;

	qsort(run->events, run->event_count, sizeof(event_t), compare_events);
	for (uint32_t n = 0; n < run->model->nodes; n++) {
		const motley_energy_node_t *node =
			&run->model->problem.nodes[n];
		double above_idle = 0, awake = 0;
		int in_c0 = 0, transfers = 0;

		for (; event < last && event->node == n; event++) {
			double seconds = event + 1 < last && event[1].node == n
						 ? event[1].time - event->time
						 : 0;

			if (event->processor < 0) {
				transfers += event->change;
			} else {
				in_c0 -= busy[event->processor] > 0;
				busy[event->processor] += event->change;
				in_c0 += busy[event->processor] > 0;
			}
			above_idle += event->change * event->watts;
			joules +=
				seconds * (above_idle +
					   node_watts(node, in_c0, transfers));
			awake += seconds;
		}
		joules += (length - awake) * node->g1_share *
			  node_watts(node, 0, 0);
	}
	return joules;
}

motley_energy_point_t plain_evaluate(const motley_energy_model_t *model,
				     const motley_agenda_t *agenda,
				     const motley_row_t *block, int sample)
{
	g_autofree double *times = g_new0(double, 3 * model->tasks);
	g_autofree event_t *events =
		g_new(event_t, 2 * model->tasks + 4 * model->edges);
	run_t run = { model,
		      agenda,
		      block,
		      sample,
		      times,
		      times + model->tasks,
		      times + 2 * model->tasks,
		      events,
		      0 };
	double length;

	play(&run);
	find_shared(&run);
	length = play(&run);
	return (motley_energy_point_t){ length, add_up_energy(&run, length) };
}

motley_energy_point_t plain_mean(const motley_lab_t *lab,
				 const motley_agenda_t *agenda)
{
	motley_tally_t tally = { 0 };

	for (uint32_t s = 0; s < lab->blocks * MOTLEY_BLOCK; s++)
		motley_tally_add(
			&tally, &lab->model->problem,
			plain_evaluate(
				lab->model, agenda,
				lab->samples +
					s / MOTLEY_BLOCK *
						motley_block_rows(lab->model),
				s % MOTLEY_BLOCK));
	return motley_tally_mean(&tally);
}

/* Copy trial to best whenever a seat for its first task beats *least. */
static void try_seats(motley_agenda_t *best, double *least,
		      motley_agenda_t *trial, const motley_lab_t *lab)
{
	const motley_energy_model_t *model = lab->model;

	for (uint32_t core = 0; core < model->cores; core++)
		for (uint32_t p = 0;
		     p < motley_energy_node_of(model, core)->pstate_count;
		     p++) {
			motley_energy_point_t mean;
			double used;

			trial->seat[trial->order[trial->first]] =
				(motley_seat_t){ core, p };
			mean = plain_mean(lab, trial);
			used = mean.seconds / model->problem.deadline +
			       mean.joules / model->problem.budget;
			if (used < *least) {
				*least = used;
				motley_agenda_copy(best, trial, model);
			}
		}
}

motley_agenda_t *plain_bu_rb(const motley_lab_t *lab)
{
	const motley_energy_model_t *model = lab->model;
	motley_agenda_t *best = motley_agenda_create(model);
	g_autoptr(motley_agenda_t) trial = motley_agenda_create(model);
	g_autofree uint32_t *position = g_new0(uint32_t, model->tasks);

	for (uint32_t next = model->tasks; next--;) {
		g_autoptr(motley_agenda_t) base =
			motley_agenda_clone(best, model);
		uint32_t level = model->level[base->order[next]];
		double least = INFINITY;

		for (uint32_t at = next + 1;
		     at-- && model->level[base->order[at]] == level;) {
			motley_agenda_copy(trial, base, model);
			trial->order[at] = base->order[next];
			trial->order[next] = base->order[at];
			trial->first = next;
			motley_agenda_sort_sends(trial, model,
						 trial->order[next], position);
			try_seats(best, &least, trial, lab);
		}
		position[best->order[next]] = next;
	}
	return best;
}
