/* model.c - an energy problem arranged for the schedulers, and a schedule. */
#include "core/energy/offline/model.h"

#include <string.h>

enum {
	MOST_TASKS = 2000,
	MOST_EDGES = 50000,
	MOST_CORES = 16384,
	MOST_VARIATION = 10,
};

#define MOST_STEPS 4e9
/* Products of these stay finite in single precision. */
#define MOST_SECONDS 1e12
#define MOST_WATTS 1e9

#define REFUSE(...) motley_error_set(err, MOTLEY_INVALID, __VA_ARGS__)

static bool within(double value, double most)
{
	return value >= 0 && value <= most;
}

/* What is wrong with a node, or NULL. */
static const char *node_fault(const motley_energy_node_t *node)
{
	const motley_device_t devices[] = { node->memory, node->disk,
					    node->nic };

	if (!node->processors || !node->cores_per_processor)
		return "it has no core";
	if (!node->pstate_count || node->pstate_count > MOTLEY_MOST_PSTATES)
		return "it needs 1 to " G_STRINGIFY(
			MOTLEY_MOST_PSTATES) " P-states";
	for (uint32_t p = 0; p < node->pstate_count; p++) {
		if (!(node->pstate_speed[p] >= 1e-3 &&
		      node->pstate_speed[p] <= 1e3))
			return "a P-state's speed is outside 0.001 to 1000";
		if (!within(node->pstate_watts[p], MOST_WATTS))
			return "a P-state's power is negative or too large";
	}
	for (size_t d = 0; d < G_N_ELEMENTS(devices); d++)
		if (!within(devices[d].active, MOST_WATTS) ||
		    !within(devices[d].idle, MOST_WATTS))
			return "a device's power is negative or too large";
	if (!within(node->c1_share, 1) || !within(node->g1_share, 1) ||
	    !within(node->interference, 1))
		return "its C1 share, G1 share or interference is outside 0 to 1";
	return NULL;
}

static motley_status_t read_nodes(motley_energy_model_t *model,
				  motley_error_t *err)
{
	const motley_energy_node_t *nodes = model->problem.nodes;
	double cores = 0, seats = 0;

	for (uint32_t n = 0; n < model->nodes; n++) {
		double own = (double) nodes[n].processors *
			     nodes[n].cores_per_processor;

		if (node_fault(&nodes[n]))
			return REFUSE("node %u: %s", n + 1,
				      node_fault(&nodes[n]));
		cores += own;
		seats += own * nodes[n].pstate_count;
	}
	if (cores < 1 || cores > MOST_CORES)
		return REFUSE(
			"the cluster has %.0f cores; energy schedules take 1 to %d",
			cores, MOST_CORES);
	model->steps = model->tasks * seats *
		       (model->tasks + model->edges + cores) / 2;
	if (model->steps > MOST_STEPS)
		return REFUSE(
			"too large for an energy schedule: tasks x cores x P-states x (tasks + edges + cores) is %.3g, and the limit is %.3g",
			2 * model->steps, 2 * MOST_STEPS);
	model->core = g_new(motley_core_t, (size_t) cores);
	for (uint32_t n = 0; n < model->nodes; n++) {
		uint32_t width = nodes[n].cores_per_processor;

		for (uint32_t c = 0; c < nodes[n].processors * width; c++)
			model->core[model->cores++] = (motley_core_t){
				n, model->processors + c / width, c
			};
		model->processors += nodes[n].processors;
	}
	return MOTLEY_OK;
}

static motley_status_t read_times(motley_energy_model_t *model,
				  motley_error_t *err)
{
	const motley_graph_t *graph = model->problem.graph;
	uint32_t count = model->tasks * model->nodes;

	model->seconds = g_new(float, count);
	for (uint32_t i = 0; i < count; i++) {
		uint32_t task = i / model->nodes, node = i % model->nodes;
		double time =
			graph->times ? graph->times[i]
				     : graph->seconds[task] /
					       model->problem.nodes[node].speed;

		if (!within(time, MOST_SECONDS))
			return REFUSE(
				"task %u takes %g seconds on node %u, outside 0 to %g",
				task + 1, time, node + 1, MOST_SECONDS);
		model->seconds[i] = time;
	}
	return MOTLEY_OK;
}

static motley_status_t check_transfers(const motley_energy_model_t *model,
				       motley_error_t *err)
{
	const motley_energy_problem_t *problem = &model->problem;
	uint32_t nodes = model->nodes;
	double most_bytes = 0;

	for (uint32_t e = 0; e < model->edges; e++) {
		const motley_edge_t *edge = &problem->graph->edges[e];

		if (MAX(edge->parent, edge->child) >= model->tasks ||
		    !(edge->bytes >= 0))
			return REFUSE(
				"edge %u joins an unknown task or has a negative size",
				e + 1);
		most_bytes = MAX(most_bytes, edge->bytes);
	}
	for (uint32_t i = 0; model->edges && i < nodes * nodes; i++)
		if (i / nodes != i % nodes &&
		    (!within(most_bytes * problem->slowness[i], MOST_SECONDS) ||
		     (problem->delay &&
		      !within(problem->delay[i], MOST_SECONDS))))
			return REFUSE(
				"a transfer from node %u to node %u is outside 0 to %g seconds",
				i / nodes + 1, i % nodes + 1, MOST_SECONDS);
	return MOTLEY_OK;
}

static void index_sends(motley_energy_model_t *model)
{
	const motley_edge_t *edges = model->problem.graph->edges;
	uint32_t *first = g_new0(uint32_t, model->tasks + 1);

	model->first_send = first;
	model->outgoing = g_new0(uint32_t, model->edges + 1);
	for (uint32_t e = 0; e < model->edges; e++)
		first[edges[e].parent]++;
	for (uint32_t t = 0; t < model->tasks; t++)
		first[t + 1] += first[t];
	for (uint32_t e = model->edges; e--;)
		model->outgoing[--first[edges[e].parent]] = e;
}

static bool children_below(const motley_energy_model_t *model, uint32_t task,
			   uint32_t level)
{
	const motley_edge_t *edges = model->problem.graph->edges;

	for (uint32_t i = model->first_send[task];
	     i < model->first_send[task + 1]; i++)
		if (model->level[edges[model->outgoing[i]].child] >= level)
			return false;
	return true;
}

/* Returns false if there is a cycle. */
static bool find_levels(motley_energy_model_t *model)
{
	uint32_t left = model->tasks;

	model->level = g_new(uint32_t, model->tasks);
	model->by_level = g_new0(uint32_t, model->tasks);
	memset(model->level, 0xff, model->tasks * sizeof(uint32_t));
	for (uint32_t level = 0; left; level++) {
		uint32_t before = left;

		for (uint32_t t = 0; t < model->tasks; t++)
			if (model->level[t] == UINT32_MAX &&
			    children_below(model, t, level)) {
				model->level[t] = level;
				model->by_level[--left] = t;
			}
		if (left == before)
			return false;
	}
	return true;
}

motley_status_t motley_energy_model_init(motley_energy_model_t *model,
					 const motley_energy_problem_t *problem,
					 motley_error_t *err)
{
	*model = (motley_energy_model_t){
		.problem = *problem,
		.tasks = problem->graph->task_count,
		.edges = problem->graph->edge_count,
		.nodes = problem->node_count,
	};
	if (!model->tasks || model->tasks > MOST_TASKS ||
	    model->edges > MOST_EDGES)
		return REFUSE(
			"the graph has %u tasks and %u edges; energy schedules take 1 to %d tasks and up to %d edges",
			model->tasks, model->edges, MOST_TASKS, MOST_EDGES);
	if (!(problem->deadline > 0 && problem->budget > 0))
		return REFUSE(
			"the deadline and the energy budget must be above 0");
	if (!within(problem->run_variation, MOST_VARIATION) ||
	    !within(problem->transfer_variation, MOST_VARIATION) ||
	    !within(problem->delay_variation, MOST_VARIATION))
		return REFUSE("a variation is outside 0 to %d", MOST_VARIATION);
	if (read_nodes(model, err) || read_times(model, err) ||
	    check_transfers(model, err))
		return MOTLEY_INVALID;
	index_sends(model);
	return find_levels(model) ? MOTLEY_OK : REFUSE("the graph has a cycle");
}

void motley_energy_model_clear(motley_energy_model_t *model)
{
	g_free(model->core);
	g_free(model->seconds);
	g_free(model->first_send);
	g_free(model->outgoing);
	g_free(model->level);
	g_free(model->by_level);
}

motley_agenda_t *motley_agenda_create(const motley_energy_model_t *model)
{
	motley_agenda_t *agenda = g_new(motley_agenda_t, 1);

	*agenda = (motley_agenda_t){
		.first = model->tasks,
		.order = g_memdup2(model->by_level,
				   model->tasks * sizeof(uint32_t)),
		.sends = g_memdup2(model->outgoing,
				   (model->edges + 1) * sizeof(uint32_t)),
		.seat = g_new0(motley_seat_t, model->tasks),
	};
	return agenda;
}

void motley_agenda_copy(motley_agenda_t *to, const motley_agenda_t *from,
			const motley_energy_model_t *model)
{
	to->first = from->first;
	memcpy(to->order, from->order, model->tasks * sizeof(*to->order));
	memcpy(to->sends, from->sends, model->edges * sizeof(*to->sends));
	memcpy(to->seat, from->seat, model->tasks * sizeof(*to->seat));
}

motley_agenda_t *motley_agenda_clone(const motley_agenda_t *from,
				     const motley_energy_model_t *model)
{
	motley_agenda_t *agenda = motley_agenda_create(model);

	motley_agenda_copy(agenda, from, model);
	return agenda;
}

void motley_agenda_destroy(motley_agenda_t *agenda)
{
	if (!agenda)
		return;
	g_free(agenda->order);
	g_free(agenda->sends);
	g_free(agenda->seat);
	g_free(agenda);
}

void motley_agenda_sort_sends(motley_agenda_t *agenda,
			      const motley_energy_model_t *model, uint32_t task,
			      const uint32_t *position)
{
	const motley_edge_t *edges = model->problem.graph->edges;
	uint32_t *sends = agenda->sends, first = model->first_send[task];

	for (uint32_t i = first; i < model->first_send[task + 1]; i++) {
		uint32_t edge = sends[i], at = i;

		for (; at > first && position[edges[sends[at - 1]].child] >
					     position[edges[edge].child];
		     at--)
			sends[at] = sends[at - 1];
		sends[at] = edge;
	}
}
