#include "core/plan/grades.h"

#include <math.h>

/* The geometric mean, which a few bad nodes hardly move. */
static double usual_rate(const motley_snapshot_t *snapshot)
{
	double sum = 0;

	for (uint32_t n = 0; n < snapshot->cluster->node_count; n++)
		sum += logf(MAX(snapshot->health[n].failure_rate, FLT_MIN));
	return exp(sum / snapshot->cluster->node_count);
}

static uint8_t grade_of(const motley_node_health_t *health, double usual)
{
	return health->failure_rate < 2 * usual
		       ? 0
		       : (uint8_t) MIN(ilogb(health->failure_rate / usual),
				       UINT8_MAX);
}

static void regroup(motley_graded_t *graded, const motley_snapshot_t *source)
{
	g_autofree uint32_t *kept = g_new(uint32_t, graded->cluster.node_count);

	graded->node_sets = g_ptr_array_new_with_free_func(
		(GDestroyNotify) motley_node_set_destroy);
	for (uint32_t s = 0; s < source->node_set_count; s++) {
		const motley_node_set_t *set = source->node_sets[s];
		uint32_t count = 0;

		for (uint32_t i = 0; i < set->node_count; i++)
			if (!source->health[set->nodes[i]].suspect)
				kept[count++] = set->nodes[i];
		g_ptr_array_add(
			graded->node_sets,
			motley_node_set_create(&graded->cluster, kept, count));
	}
	graded->snapshot.cluster = &graded->cluster;
	graded->snapshot.node_sets = (const void *) graded->node_sets->pdata;
}

void motley_graded_init(motley_graded_t *graded,
			const motley_snapshot_t *source)
{
	uint32_t count = source->cluster->node_count;
	bool all_alike = true;
	double usual;

	*graded = (motley_graded_t){ .snapshot = *source,
				     .cluster = *source->cluster };
	if (!source->health || !count)
		return;
	usual = usual_rate(source);
	graded->nodes = g_memdup2(source->cluster->nodes,
				  count * sizeof(motley_node_t));
	graded->cluster.nodes = graded->nodes;
	for (uint32_t n = 0; n < count; n++) {
		graded->nodes[n].unreliability =
			grade_of(&source->health[n], usual);
		all_alike &= !graded->nodes[n].unreliability &&
			     !source->health[n].suspect;
	}
	if (all_alike)
		graded->snapshot.health = NULL;
	else
		regroup(graded, source);
}

void motley_graded_clear(motley_graded_t *graded)
{
	g_free(graded->nodes);
	g_clear_pointer(&graded->node_sets, g_ptr_array_unref);
}
