#include "core/plan/choice.h"

#include <math.h>

/*
 * Once a plan has looked at this many nodes, later jobs get no reservation,
 * only a rough start; after the second figure they no longer backfill.
 */
#define RESERVING_EFFORT 10000000
#define TOTAL_EFFORT 40000000

/* A gain in time smaller than this share does not outweigh the site's Weight.
 */
#define WEIGHT_MARGIN 0.03

static void rank_weights(motley_chooser_t *chooser)
{
	const motley_cluster_t *cluster = chooser->board->snapshot->cluster;
	g_autofree uint32_t *lowest = g_new(uint32_t, cluster->type_count);

	for (uint32_t t = 0; t < cluster->type_count; t++)
		lowest[t] = UINT32_MAX;
	for (uint32_t n = 0; n < cluster->node_count; n++) {
		const motley_node_t *node = &cluster->nodes[n];

		lowest[node->type] = MIN(lowest[node->type], node->weight);
	}
	chooser->weight_rank = g_new0(double, cluster->type_count);
	for (uint32_t t = 0; t < cluster->type_count; t++)
		for (uint32_t other = 0; other < cluster->type_count; other++)
			if (lowest[other] < lowest[t])
				chooser->weight_rank[t] +=
					1.0 / (cluster->type_count - 1);
}

void motley_chooser_init(motley_chooser_t *chooser, motley_board_t *board)
{
	chooser->board = board;
	chooser->shares = g_array_new(FALSE, FALSE, sizeof(motley_share_t));
	motley_search_init(&chooser->search, board);
	motley_options_init(&chooser->options, board->snapshot);
	motley_trials_init(&chooser->trials, board->snapshot);
	rank_weights(chooser);
}

void motley_chooser_clear(motley_chooser_t *chooser)
{
	g_array_unref(chooser->shares);
	motley_search_clear(&chooser->search);
	motley_options_clear(&chooser->options);
	motley_trials_clear(&chooser->trials);
	g_free(chooser->weight_rank);
}

/* The option's earliest start; search.shares holds its place, or nothing. */
static double find_start(motley_chooser_t *chooser,
			 const motley_option_t *option)
{
	const motley_board_t *board = chooser->board;
	motley_search_t *search = &chooser->search;
	double now = board->snapshot->now;

	if (search->visits < TOTAL_EFFORT &&
	    motley_search_now(search, &option->query))
		return now;
	if (search->visits < RESERVING_EFFORT)
		return motley_search_later(search, &option->query);
	g_array_set_size(search->shares, 0);
	return now + 1 +
	       board->type_work[option->type] / board->type_cpus[option->type];
}

static void take_place(motley_chooser_t *chooser, const motley_option_t *option,
		       const motley_slot_t *slot, motley_guard_t guard)
{
	const motley_shape_t *shape = &option->query.shape;

	for (guint i = 0; i < chooser->shares->len; i++)
		motley_board_take(
			chooser->board,
			&g_array_index(chooser->shares, motley_share_t, i),
			slot->start, slot->start + slot->seconds, guard);
	if (!chooser->shares->len)
		chooser->board->type_work[slot->type] +=
			slot->seconds * shape->nodes * shape->each.cpus;
	if (motley_slot_is_due(slot))
		motley_trials_add(&chooser->trials, option->query.job->program,
				  slot->type);
}

static void keep_shares(motley_chooser_t *chooser)
{
	GArray *found = chooser->search.shares;

	chooser->search.shares = chooser->shares;
	chooser->shares = found;
}

void motley_chooser_place(motley_chooser_t *chooser, const motley_job_t *job,
			  uint32_t type, motley_guard_t guard,
			  motley_slot_t *slot, motley_prospect_t *prospects)
{
	const motley_option_t *best = NULL, *soberly_best = NULL;
	double now = chooser->board->snapshot->now;
	double least = INFINITY, soberly_least = INFINITY;
	bool could_start = false;

	g_array_set_size(chooser->shares, 0);
	motley_options_list(&chooser->options, job, prospects);
	if (job->blocked && chooser->options.count) {
		slot->why = MOTLEY_WHY_BLOCKED;
		slot->type = chooser->options.list[0].type;
		return;
	}
	for (uint32_t i = 0; i < chooser->options.count; i++) {
		const motley_option_t *option = &chooser->options.list[i];
		double start = find_start(chooser, option);
		double cost =
			start - now +
			option->query.seconds *
				(1 +
				 WEIGHT_MARGIN *
					 chooser->weight_rank[option->type]);

		prospects[option->type].wait =
			(float) fmin(prospects[option->type].wait, start - now);
		could_start |= start <= now;
		if (type != MOTLEY_ANY_TYPE &&
		    (option->type != type || option->mixed))
			continue;
		if (cost < soberly_least) {
			soberly_least = cost;
			soberly_best = option;
		}
		if (start <= now && !option->mixed)
			cost *= motley_trials_hope(&chooser->trials, job,
						   option->type);
		if (cost < least) {
			least = cost;
			best = option;
			slot->start = start;
			keep_shares(chooser);
		}
	}
	if (!best)
		return;
	slot->type = best->type;
	slot->mixed = best->mixed;
	slot->seconds = best->query.seconds;
	if (slot->start > now)
		slot->why = could_start ? MOTLEY_WHY_FASTER : MOTLEY_WHY_BUSY;
	else
		slot->why = best == soberly_best ? MOTLEY_WHY_BEST
						 : MOTLEY_WHY_TRIAL;
	take_place(chooser, best, slot, guard);
}
