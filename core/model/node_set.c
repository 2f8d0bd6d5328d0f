#include "core/model/node_set.h"

#include <glib.h>

#include "core/compare.h"

static int compare_kinds(const motley_node_t *a, const motley_node_t *b)
{
	MOTLEY_ORDER_BY(a->type, b->type);
	MOTLEY_ORDER_BY(a->asleep, b->asleep);
	MOTLEY_ORDER_BY(a->unreliability, b->unreliability);
	MOTLEY_ORDER_BY(a->weight, b->weight);
	MOTLEY_ORDER_BY(a->capacity.gpus, b->capacity.gpus);
	MOTLEY_ORDER_BY(a->capacity.memory, b->capacity.memory);
	MOTLEY_ORDER_BY(a->capacity.cpus, b->capacity.cpus);
	MOTLEY_ORDER_BY(a->cpu_unit, b->cpu_unit);
	return 0;
}

static int compare_nodes(const void *a, const void *b, void *data)
{
	const motley_node_t *nodes = data;

	return compare_kinds(&nodes[*(const uint32_t *) a],
			     &nodes[*(const uint32_t *) b]);
}

motley_node_set_t *motley_node_set_create(const motley_cluster_t *cluster,
					  const uint32_t *nodes, uint32_t count)
{
	motley_node_set_t *set = g_new0(motley_node_set_t, 1);
	GArray *pools = g_array_new(FALSE, FALSE, sizeof(motley_pool_t));

	set->nodes = g_memdup2(nodes, count * sizeof(*nodes));
	set->node_count = count;
	/* Stable, so a pool keeps the cluster's order. */
	g_qsort_with_data(set->nodes, (int) count, sizeof(*nodes),
			  compare_nodes, (void *) cluster->nodes);
	for (uint32_t first = 0; first < count;) {
		motley_pool_t pool = { &cluster->nodes[set->nodes[first]],
				       &set->nodes[first], 1 };

		while (first + pool.count < count &&
		       !compare_kinds(pool.kind,
				      &cluster->nodes[pool.nodes[pool.count]]))
			pool.count++;
		g_array_append_val(pools, pool);
		first += pool.count;
	}
	set->pool_count = pools->len;
	set->pools = (void *) g_array_free(pools, FALSE);
	return set;
}

void motley_node_set_destroy(motley_node_set_t *set)
{
	if (!set)
		return;
	g_free(set->pools);
	g_free(set->nodes);
	g_free(set);
}
