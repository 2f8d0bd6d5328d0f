#include "driver/replay/play.h"

#include <math.h>
#include <stdio.h>
#include <unistd.h>

enum {
	BAR_WIDTH = 40,
	QUIET_TIME = G_USEC_PER_SEC,
	REDRAW_TIME = G_USEC_PER_SEC / 5,
};

typedef struct {
	const scenario_t *scenario;
	const motley_config_t *config;
	double *joules;
	GAsyncQueue *finished;
	GThread *thread;
	gint ended;
} player_t;

static void note_progress(uint32_t ended, void *data)
{
	g_atomic_int_set(&((player_t *) data)->ended, (gint) ended);
}

static void *run_player(void *data)
{
	player_t *player = data;
	sim_result_t *results = simulate(player->joules, player->scenario,
					 player->config, note_progress, player);

	note_progress(player->scenario->job_count, player);
	g_async_queue_push(player->finished, player);
	return results;
}

static void draw_bar(const play_t *play, player_t *players,
		     const progress_t *progress)
{
	double share = 1;
	char bar[BAR_WIDTH + 1] = { 0 };

	for (uint32_t p = 0; p < play->policy_count; p++)
		share = fmin(share,
			     (double) g_atomic_int_get(&players[p].ended) /
				     play->job_count);
	share = (progress->round + share) / progress->rounds;
	for (int i = 0; i < BAR_WIDTH; i++)
		bar[i] = i < share * BAR_WIDTH ? '#' : '.';
	fprintf(stderr, "\rReplaying [%s] %3.0f %%", bar, floor(100 * share));
}

void play_run(play_t *play, const scenario_t *scenario,
	      const progress_t *progress)
{
	g_autoptr(GAsyncQueue) finished = g_async_queue_new();
	player_t players[MOST_POLICIES];
	bool watched = isatty(STDERR_FILENO), drawn = false;

	play->job_count = scenario->job_count;
	for (uint32_t p = 0; p < play->policy_count; p++) {
		players[p] = (player_t){ .scenario = scenario,
					 .config = play->policies[p].config,
					 .joules = &play->joules[p],
					 .finished = finished };
		players[p].thread =
			g_thread_new("replay", run_player, &players[p]);
	}
	for (uint32_t left = play->policy_count; left;) {
		if (watched &&
		    g_get_monotonic_time() - progress->began > QUIET_TIME) {
			draw_bar(play, players, progress);
			drawn = true;
		}
		left -= !!g_async_queue_timeout_pop(finished, REDRAW_TIME);
	}
	for (uint32_t p = 0; p < play->policy_count; p++)
		play->results[p] = g_thread_join(players[p].thread);
	if (drawn)
		fputs("\r\033[K", stderr);
}

bool play_ran(const play_t *play, uint32_t job)
{
	for (uint32_t p = 0; p < play->policy_count; p++)
		if (isnan(play->results[p][job].start))
			return false;
	return true;
}

void play_clear(play_t *play)
{
	for (uint32_t p = 0; p < play->policy_count; p++)
		simulate_free(g_steal_pointer(&play->results[p]),
			      play->job_count);
}
