/* workflow.c - a graph and its machines, arranged for the schedulers. */
#include "core/dag/workflow.h"

#include <math.h>
#include <string.h>

/* Far enough below overflow that sums and squares of times stay finite. */
#define MOST_SECONDS 1e100

static motley_arcs_t gather_arcs(const motley_graph_t *graph, bool of_parents)
{
	motley_arcs_t side = {
		.first = g_new0(uint32_t, (size_t) graph->task_count + 1),
		.arcs = g_new0(motley_arc_t, (size_t) graph->edge_count + 1),
	};
	const motley_edge_t *edges = graph->edges;

	for (uint32_t e = 0; e < graph->edge_count; e++)
		side.first[of_parents ? edges[e].child : edges[e].parent]++;
	for (uint32_t t = 0; t < graph->task_count; t++)
		side.first[t + 1] += side.first[t];
	for (uint32_t e = graph->edge_count; e--;) {
		uint32_t own = of_parents ? edges[e].child : edges[e].parent;

		side.arcs[--side.first[own]] = (motley_arc_t){
			.task = of_parents ? edges[e].parent : edges[e].child,
			.bytes = edges[e].bytes,
		};
	}
	return side;
}

/* Returns false if there is a cycle. */
static bool sort_topologically(motley_workflow_t *flow)
{
	g_autofree uint32_t *waiting = g_new0(uint32_t, flow->tasks);
	const uint32_t *first = flow->parents.first;
	uint32_t count = 0;

	flow->order = g_new0(uint32_t, flow->tasks);
	for (uint32_t t = 0; t < flow->tasks; t++) {
		waiting[t] = first[t + 1] - first[t];
		if (!waiting[t])
			flow->order[count++] = t;
	}
	for (uint32_t i = 0; i < count; i++)
		FOR_EACH_ARC (arc, flow->children, flow->order[i]) {
			if (!--waiting[arc->task])
				flow->order[count++] = arc->task;
		}
	return count == flow->tasks;
}

/* Returns the greatest slowness. */
static double read_machines(motley_workflow_t *flow)
{
	uint32_t machines = flow->machines;
	double sum = 0, most = 0;

	flow->speed = g_new(double, machines);
	flow->slowness = g_new(const double *, machines);
	for (uint32_t j = 0; j < machines; j++) {
		flow->speed[j] = motley_network_vertex(flow->network, j)->speed;
		flow->slowness[j] = motley_network_slowness(flow->network, j);
		for (uint32_t k = 0; k < machines; k++) {
			sum += flow->slowness[j][k];
			most = MAX(most, flow->slowness[j][k]);
		}
	}
	if (machines > 1)
		flow->mean_slowness = sum / machines / (machines - 1);
	return most;
}

static bool in_range(double seconds)
{
	return seconds >= 0 && seconds <= MOST_SECONDS;
}

static motley_status_t check_times(motley_workflow_t *flow, double slowness,
				   motley_error_t *err)
{
	for (uint32_t t = 0; t < flow->tasks; t++)
		for (uint32_t j = 0; j < flow->machines; j++) {
			double time = motley_workflow_time(flow, t, j);

			if (!in_range(time))
				return motley_error_set(
					err, MOTLEY_INVALID,
					"task %u takes %g seconds, outside 0 to %g",
					t + 1, time, MOST_SECONDS);
			flow->shortest = MIN(flow->shortest, time);
		}
	for (uint32_t e = 0; e < flow->edges; e++) {
		const motley_edge_t *edge = &flow->graph->edges[e];

		if (MAX(edge->parent, edge->child) >= flow->tasks)
			return motley_error_set(err, MOTLEY_INVALID,
						"edge %u joins an unknown task",
						e + 1);
		if (!in_range(edge->bytes * slowness))
			return motley_error_set(
				err, MOTLEY_INVALID,
				"edge %u takes %g seconds, outside 0 to %g",
				e + 1, edge->bytes * slowness, MOST_SECONDS);
	}
	return MOTLEY_OK;
}

motley_status_t motley_workflow_init(motley_workflow_t *flow,
				     const motley_graph_t *graph,
				     const motley_network_t *network,
				     motley_error_t *err)
{
	motley_status_t status;

	*flow = (motley_workflow_t){
		.tasks = graph->task_count,
		.machines = motley_network_machines(network),
		.edges = graph->edge_count,
		.graph = graph,
		.network = network,
		.shortest = INFINITY,
	};
	status = check_times(flow, read_machines(flow), err);
	if (status != MOTLEY_OK)
		return status;
	flow->parents = gather_arcs(graph, true);
	flow->children = gather_arcs(graph, false);
	if (!sort_topologically(flow))
		return motley_error_set(err, MOTLEY_INVALID,
					"the graph has a cycle");
	return MOTLEY_OK;
}

void motley_workflow_clear(motley_workflow_t *flow)
{
	g_free(flow->parents.first);
	g_free(flow->parents.arcs);
	g_free(flow->children.first);
	g_free(flow->children.arcs);
	g_free(flow->order);
	g_free(flow->speed);
	g_free(flow->slowness);
}

void motley_workflow_ready_all(double *ready, const motley_workflow_t *flow,
			       const motley_schedule_t *schedule, uint32_t task)
{
	memset(ready, 0, flow->machines * sizeof(*ready));
	FOR_EACH_ARC (arc, flow->parents, task) {
		const double *row =
			flow->slowness[schedule->machine[arc->task]];
		double finish = schedule->finish[arc->task], bytes = arc->bytes;

		for (uint32_t j = 0; j < flow->machines; j++) {
			double arrival = finish + bytes * row[j];

			ready[j] = MAX(ready[j], arrival);
		}
	}
}

void motley_workflow_deliveries(double *last, const motley_workflow_t *flow,
				const motley_schedule_t *schedule)
{
	memset(last, 0, flow->machines * sizeof(*last));
	for (uint32_t t = 0; t < flow->tasks; t++) {
		uint32_t j = schedule->machine[t];
		double longest = 0;

		FOR_EACH_ARC (arc, flow->children, t) {
			double transfer =
				arc->bytes *
				flow->slowness[j][schedule->machine[arc->task]];

			longest = MAX(longest, transfer);
		}
		last[j] = MAX(last[j], schedule->finish[t] + longest);
	}
}

void motley_workflow_levels(double *weight, const motley_workflow_t *flow,
			    double slowness)
{
	for (uint32_t i = flow->tasks; i--;) {
		double after = 0;

		FOR_EACH_ARC (arc, flow->children, flow->order[i]) {
			after = MAX(after,
				    arc->bytes * slowness + weight[arc->task]);
		}
		weight[flow->order[i]] += after;
	}
}

motley_schedule_t *motley_schedule_create(uint32_t tasks)
{
	motley_schedule_t *schedule = g_new0(motley_schedule_t, 1);

	schedule->machine = g_new0(uint32_t, tasks);
	schedule->start = g_new0(double, tasks);
	schedule->finish = g_new0(double, tasks);
	schedule->lower_bound = NAN;
	return schedule;
}

void motley_schedule_copy(motley_schedule_t *to, const motley_schedule_t *from,
			  uint32_t tasks)
{
	memcpy(to->machine, from->machine, tasks * sizeof(*to->machine));
	memcpy(to->start, from->start, tasks * sizeof(*to->start));
	memcpy(to->finish, from->finish, tasks * sizeof(*to->finish));
	to->length = from->length;
}

void motley_schedule_destroy(motley_schedule_t *schedule)
{
	if (!schedule)
		return;
	g_free(schedule->machine);
	g_free(schedule->start);
	g_free(schedule->finish);
	g_free(schedule);
}
