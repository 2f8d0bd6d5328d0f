#include "core/plan/board.h"

#include <math.h>
#include <stdlib.h>

#include "core/compare.h"

typedef struct {
	double end;
	const motley_running_t *job;
} ending_t;

static int compare_ends(const void *a, const void *b)
{
	MOTLEY_ORDER_BY(((const ending_t *) a)->end,
			((const ending_t *) b)->end);
	return 0;
}

static uint32_t type_of(const motley_board_t *board, uint32_t node)
{
	return board->snapshot->cluster->nodes[node].type;
}

static void update_first_free(motley_board_t *board, uint32_t node)
{
	motley_lane_t *lane = &board->lanes[node];
	double now = board->snapshot->now;
	bool was_open = lane->first_free <= now;

	lane->first_free = motley_timeline_earliest(
		&lane->line, lane->first_free, INFINITY, 0,
		(motley_resources_t){ .cpus = 1, INT32_MIN, INT32_MIN });
	if (was_open && lane->first_free > now)
		board->type_open[type_of(board, node)]--;
}

static void add_running(motley_board_t *board)
{
	const motley_snapshot_t *snapshot = board->snapshot;
	g_autofree ending_t *endings =
		g_new(ending_t, snapshot->running_count + 1);

	for (uint32_t j = 0; j < snapshot->running_count; j++) {
		const motley_running_t *job = &snapshot->running[j];
		double left = motley_estimate_remaining(
			&job->estimate, job->elapsed, job->time_limit);

		endings[j] = (ending_t){ snapshot->now + left, job };
		for (uint32_t s = 0; s < job->share_count; s++) {
			const motley_share_t *share = &job->shares[s];

			motley_timeline_take(&board->lanes[share->node].line,
					     snapshot->now, INFINITY,
					     share->resources);
			board->type_work[type_of(board, share->node)] +=
				left * share->resources.cpus;
		}
	}
	qsort(endings, snapshot->running_count, sizeof(*endings), compare_ends);
	for (uint32_t j = 0; j < snapshot->running_count; j++) {
		const motley_running_t *job = endings[j].job;

		for (uint32_t s = 0; s < job->share_count; s++)
			motley_timeline_release(
				&board->lanes[job->shares[s].node].line,
				endings[j].end, job->shares[s].resources);
	}
}

static void add_closures(motley_board_t *board)
{
	const motley_snapshot_t *snapshot = board->snapshot;

	for (uint32_t i = 0; i < snapshot->closure_count; i++) {
		const motley_closure_t *closure = &snapshot->closures[i];
		motley_lane_t *lane = &board->lanes[closure->node];

		motley_timeline_take(
			&lane->line, closure->from, closure->until,
			snapshot->cluster->nodes[closure->node].capacity);
		lane->guard.against_all |= closure->from > snapshot->now;
	}
}

void motley_board_init(motley_board_t *board, const motley_snapshot_t *snapshot)
{
	const motley_cluster_t *cluster = snapshot->cluster;

	board->snapshot = snapshot;
	board->lanes = g_new0(motley_lane_t, cluster->node_count);
	board->type_cpus = g_new0(double, cluster->type_count);
	board->type_work = g_new0(double, cluster->type_count);
	board->type_open = g_new0(uint32_t, cluster->type_count);
	for (uint32_t n = 0; n < cluster->node_count; n++) {
		const motley_node_t *node = &cluster->nodes[n];

		motley_timeline_init(&board->lanes[n].line, snapshot->now,
				     node->capacity);
		board->lanes[n].first_free = snapshot->now;
		board->type_cpus[node->type] += node->capacity.cpus;
		board->type_open[node->type]++;
	}
	add_running(board);
	add_closures(board);
	board->free_cpus = 0;
	for (uint32_t n = 0; n < cluster->node_count; n++) {
		update_first_free(board, n);
		board->free_cpus +=
			MAX(board->lanes[n].line.steps[0].free.cpus, 0);
	}
}

void motley_board_clear(motley_board_t *board)
{
	for (uint32_t n = 0; n < board->snapshot->cluster->node_count; n++)
		motley_timeline_clear(&board->lanes[n].line);
	g_free(board->lanes);
	g_free(board->type_cpus);
	g_free(board->type_work);
	g_free(board->type_open);
}

void motley_board_take(motley_board_t *board, const motley_share_t *share,
		       double from, double until, motley_guard_t guard)
{
	motley_lane_t *lane = &board->lanes[share->node];

	motley_timeline_take(&lane->line, from, until, share->resources);
	update_first_free(board, share->node);
	if (isfinite(until))
		board->type_work[type_of(board, share->node)] +=
			(until - from) * share->resources.cpus;
	if (from <= board->snapshot->now) {
		board->free_cpus -= share->resources.cpus;
		return;
	}
	lane->guard.tier = MAX(lane->guard.tier, guard.tier);
	lane->guard.priority = MAX(lane->guard.priority, guard.priority);
	lane->guard.against_all |= guard.against_all;
}
