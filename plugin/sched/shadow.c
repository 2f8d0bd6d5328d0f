#include "plugin/sched/shadow.h"

#include "core/plan/note.h"
#include "plugin/sched/job_record.h"
#include "plugin/sched/loops.h"
#include "plugin/sched/notes.h"
#include "plugin/sched/outlook.h"

/* Reckoned here: a trial in Slurm's own code would leave marks on the job. */
static bool has_room(const motley_cluster_t *cluster, uint32_t type,
		     const motley_resources_t *room, const job_record_t *job,
		     bitstr_t *candidates)
{
	motley_request_t request = job_request(job);
	uint32_t fitting = 0;
	motley_shape_t shape;

	FOR_EACH_NODE (n, candidates) {
		if (cluster->nodes[n].type == type &&
		    motley_request_shape(&shape, &request,
					 &cluster->nodes[n]) &&
		    motley_resources_cover(room[n], shape.each) &&
		    ++fitting >= shape.nodes)
			return true;
	}
	return false;
}

/*
 * Immediate mode's type, or -1 if none that is open has room. Among equally
 * fast types it agrees with Slurm, which took this one (-1 for several).
 */
static int choose(const outlook_t *outlook, const motley_cluster_t *cluster,
		  int taken, const job_record_t *job, bitstr_t *candidates)
{
	bool may_agree =
		taken >= 0 && outlook->prospects[taken].access == MOTLEY_OPEN;
	g_autofree motley_resources_t *room = NULL;

	for (uint32_t i = 0; i < outlook->count; i++) {
		uint32_t type = outlook->order[i];

		if (may_agree &&
		    outlook->etc[taken].seconds <= outlook->etc[type].seconds)
			return taken;
		if (!room)
			room = capture_room(cluster);
		if (has_room(cluster, type, room, job, candidates))
			return (int) type;
	}
	return -1;
}

/* NULL if motley would have left the job to Slurm. */
static char *decide_at_once(state_t *state, int taken, const job_record_t *job,
			    bitstr_t *candidates)
{
	const inventory_t *inventory = &state->inventory;
	g_auto(outlook_t) outlook = { 0 };
	int type;

	if (!outlook_take(&outlook, state, job))
		return NULL;
	type = choose(&outlook, &inventory->cluster, taken, job, candidates);
	if (type >= 0)
		return outlook_note(&outlook, inventory, MOTLEY_WHY_BEST, type);
	if (taken >= 0)
		return outlook_note(&outlook, inventory, MOTLEY_WHY_FASTER,
				    outlook.order[0]);
	return NULL;
}

/* Whether the last plan knew that the job could start, and left its note. */
static bool plan_stands(const entry_t *entry, const job_record_t *job)
{
	return entry && entry->planned &&
	       motley_note_is_ours(job->system_comment) && !job->array_recs &&
	       (entry->why == MOTLEY_WHY_BEST ||
		entry->why == MOTLEY_WHY_TRIAL ||
		entry->why == MOTLEY_WHY_FASTER);
}

static void note_start(const job_test_t *test, state_t *state,
		       const entry_t *entry, bitstr_t *candidates)
{
	job_record_t *job = test->job;
	int taken = inventory_common_type(&state->inventory, test->nodes);
	g_autofree char *note =
		plan_stands(entry, job)
			? g_strdup(job->system_comment)
			: decide_at_once(state, taken, job, candidates);

	if (note)
		set_note(job,
			 motley_note_in_shadow(
				 note, taken < 0 ? ""
						 : state->inventory.labels
							   ->pdata[taken]));
}

int shadow_test_job(const job_test_t *test, state_t *state, entry_t *entry)
{
	bitstr_t *candidates = bit_copy(test->nodes);
	int status = test->ask_slurm(test);

	if (status == SLURM_SUCCESS)
		note_start(test, state, entry, candidates);
	else if (entry)
		entry->asked = true;
	FREE_NULL_BITMAP(candidates);
	return status;
}
