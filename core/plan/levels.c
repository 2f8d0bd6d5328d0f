#include "core/plan/levels.h"

#include <glib.h>
#include <math.h>
#include <stdlib.h>

#include "core/compare.h"

#define NONE UINT32_MAX

/* Over the first job of each id; a list of parents for each child. */
typedef struct {
	uint32_t *first_edge, *next_edge, *parent;
	uint32_t *children_left;
} graph_t;

typedef struct {
	uint32_t user, place, job;
	float level;
} rank_t;

static int compare_floats(const void *a, const void *b)
{
	MOTLEY_ORDER_BY(*(const float *) a, *(const float *) b);
	return 0;
}

static float median_seconds(const motley_job_t *job,
			    const motley_node_set_t *set, float *scratch)
{
	uint32_t count = 0;

	for (uint32_t p = 0; p < set->pool_count; p++)
		if (!p ||
		    set->pools[p].kind->type != set->pools[p - 1].kind->type)
			scratch[count++] =
				job->etc[set->pools[p].kind->type].seconds;
	if (!count)
		return 0;
	qsort(scratch, count, sizeof(*scratch), compare_floats);
	return (float) MIN((scratch[(count - 1) / 2] + scratch[count / 2]) / 2,
			   job->time_limit);
}

static uint32_t index_of(GHashTable *indexes, uint32_t id)
{
	return GPOINTER_TO_UINT(
		       g_hash_table_lookup(indexes, GUINT_TO_POINTER(id))) -
	       1;
}

static void link_jobs(graph_t *graph, const motley_snapshot_t *snapshot,
		      GHashTable *indexes)
{
	for (uint32_t j = snapshot->job_count; j--;) {
		g_hash_table_insert(indexes,
				    GUINT_TO_POINTER(snapshot->jobs[j].id),
				    GUINT_TO_POINTER(j + 1));
		graph->first_edge[j] = NONE;
	}
	for (uint32_t e = 0; e < snapshot->dependency_count; e++) {
		uint32_t parent =
			index_of(indexes, snapshot->dependencies[e].parent);
		uint32_t child =
			index_of(indexes, snapshot->dependencies[e].child);

		if (parent == NONE || child == NONE)
			continue;
		graph->parent[e] = parent;
		graph->next_edge[e] = graph->first_edge[child];
		graph->first_edge[child] = e;
		graph->children_left[parent]++;
	}
}

/* From the leaves up. A job on a cycle, which can never start, keeps 0. */
static void add_up_chains(float *levels, const graph_t *graph,
			  const motley_snapshot_t *snapshot)
{
	g_autofree uint32_t *stack = g_new(uint32_t, snapshot->job_count);
	g_autofree float *scratch = g_new(float, snapshot->cluster->type_count);
	uint32_t height = 0;

	for (uint32_t j = 0; j < snapshot->job_count; j++)
		if (!graph->children_left[j])
			stack[height++] = j;
	while (height) {
		uint32_t j = stack[--height];
		const motley_job_t *job = &snapshot->jobs[j];
		float level =
			levels[j] +
			median_seconds(job, snapshot->node_sets[job->node_set],
				       scratch);

		levels[j] = levels[j] > 0 ? level : -level;
		for (uint32_t e = graph->first_edge[j]; e != NONE;
		     e = graph->next_edge[e]) {
			uint32_t parent = graph->parent[e];

			levels[parent] = MAX(levels[parent], level);
			if (!--graph->children_left[parent])
				stack[height++] = parent;
		}
	}
}

float *motley_levels_create(const motley_snapshot_t *snapshot)
{
	g_autoptr(GHashTable) indexes = NULL;
	graph_t graph;
	float *levels;

	if (!snapshot->dependency_count)
		return NULL;
	indexes = g_hash_table_new(NULL, NULL);
	levels = g_new0(float, snapshot->job_count);
	graph = (graph_t){
		.first_edge = g_new0(uint32_t, snapshot->job_count),
		.next_edge = g_new0(uint32_t, snapshot->dependency_count),
		.parent = g_new0(uint32_t, snapshot->dependency_count),
		.children_left = g_new0(uint32_t, snapshot->job_count),
	};
	link_jobs(&graph, snapshot, indexes);
	add_up_chains(levels, &graph, snapshot);
	for (uint32_t j = 0; j < snapshot->job_count; j++)
		levels[j] = levels[index_of(indexes, snapshot->jobs[j].id)];
	g_free(graph.first_edge);
	g_free(graph.next_edge);
	g_free(graph.parent);
	g_free(graph.children_left);
	return levels;
}

static int compare_places(const void *left, const void *right)
{
	const rank_t *a = left, *b = right;

	MOTLEY_ORDER_BY(a->user, b->user);
	MOTLEY_ORDER_BY(a->place, b->place);
	return 0;
}

static int compare_levels(const void *left, const void *right)
{
	MOTLEY_ORDER_BY(((const rank_t *) right)->level,
			((const rank_t *) left)->level);
	return compare_places(left, right);
}

/* Jobs that head no chain and are shorter than every chain keep their order. */
static void order_one_user(uint32_t *order, rank_t *ranks, uint32_t count)
{
	g_autofree uint32_t *places = NULL;
	float shortest_chain = INFINITY;

	for (uint32_t i = 0; i < count; i++)
		if (ranks[i].level > 0)
			shortest_chain = MIN(shortest_chain, ranks[i].level);
	if (isinf(shortest_chain))
		return;
	places = g_new(uint32_t, count);
	for (uint32_t i = 0; i < count; i++) {
		float level = fabsf(ranks[i].level);

		places[i] = ranks[i].place;
		ranks[i].level = level >= shortest_chain ? level : 0;
	}
	qsort(ranks, count, sizeof(*ranks), compare_levels);
	for (uint32_t i = 0; i < count; i++)
		order[places[i]] = ranks[i].job;
}

void motley_levels_order(uint32_t *order, uint32_t count, const float *levels,
			 const motley_snapshot_t *snapshot)
{
	g_autofree rank_t *ranks = g_new(rank_t, count);

	for (uint32_t i = 0; i < count; i++)
		ranks[i] = (rank_t){ snapshot->jobs[order[i]].user, i, order[i],
				     levels[order[i]] };
	qsort(ranks, count, sizeof(*ranks), compare_places);
	for (uint32_t first = 0, end = 0; first < count; first = end) {
		while (end < count && ranks[end].user == ranks[first].user)
			end++;
		order_one_user(order, ranks + first, end - first);
	}
}
