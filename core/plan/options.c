#include "core/plan/options.h"

#include <math.h>

#include "core/plan/access.h"

void motley_options_init(motley_options_t *options,
			 const motley_snapshot_t *snapshot)
{
	const motley_cluster_t *cluster = snapshot->cluster;

	*options = (motley_options_t){
		.snapshot = snapshot,
		.list = g_new(motley_option_t, 2 * cluster->type_count),
		.pools = g_new(const motley_pool_t *, cluster->node_count),
		.types = g_new(uint32_t, cluster->type_count),
	};
}

void motley_options_clear(motley_options_t *options)
{
	g_free(options->list);
	g_free(options->pools);
	g_free(options->types);
}

static bool can_hold(const motley_pool_t *pool, const motley_job_t *job)
{
	motley_shape_t shape;

	return motley_request_shape(&shape, &job->request, pool->kind);
}

/* Offer the pools from first to end, if they have enough nodes. */
static bool add_option(motley_options_t *options, const motley_job_t *job,
		       uint32_t first, uint32_t end)
{
	motley_option_t *option = &options->list[options->count];

	if (!motley_query_init(&option->query, job, &options->pools[first],
			       end - first))
		return false;
	option->type = options->pools[end - 1]->kind->type;
	option->mixed = options->pools[first]->kind->type != option->type;
	option->query.seconds = motley_estimate_remaining(
		&job->etc[option->type], 0, job->time_limit);
	options->count++;
	return true;
}

static void add_types(motley_options_t *options, const motley_job_t *job,
		      uint32_t type_count)
{
	const motley_node_set_t *set =
		options->snapshot->node_sets[job->node_set];
	uint32_t end = 0;

	for (uint32_t rank = 0; rank < type_count; rank++) {
		uint32_t first = end;
		bool one_node_will_do;

		for (uint32_t p = 0; p < set->pool_count; p++)
			if (set->pools[p].kind->type == options->types[rank] &&
			    can_hold(&set->pools[p], job))
				options->pools[end++] = &set->pools[p];
		one_node_will_do =
			add_option(options, job, first, end) &&
			options->list[options->count - 1].query.shape.nodes ==
				1;
		if (rank && (!one_node_will_do ||
			     motley_request_is_divisible(&job->request)))
			add_option(options, job, 0, end);
	}
}

static void open_types(const motley_options_t *options, const motley_job_t *job,
		       motley_prospect_t *prospects)
{
	const motley_node_set_t *set =
		options->snapshot->node_sets[job->node_set];

	for (uint32_t p = 0; p < set->pool_count; p++)
		if (can_hold(&set->pools[p], job))
			prospects[set->pools[p].kind->type].access =
				MOTLEY_OPEN;
}

void motley_options_list(motley_options_t *options, const motley_job_t *job,
			 motley_prospect_t *prospects)
{
	uint32_t type_count = options->snapshot->cluster->type_count;
	uint32_t open;

	options->count = 0;
	open_types(options, job, prospects);
	open = motley_access_rank(options->types, prospects, job->etc,
				  type_count, job->time_limit);
	add_types(options, job, open);
	if (options->count)
		return;
	/* The safe types have too few nodes for it: any will have to do. */
	open_types(options, job, prospects);
	open = motley_access_rank(options->types, prospects, job->etc,
				  type_count, INFINITY);
	add_types(options, job, open);
}
