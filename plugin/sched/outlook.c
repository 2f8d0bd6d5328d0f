#include "plugin/sched/outlook.h"

#include <math.h>

#include "core/plan/access.h"
#include "core/plan/note.h"
#include "plugin/sched/allowed.h"
#include "plugin/sched/job_record.h"
#include "plugin/sched/loops.h"

static void predict(motley_estimate_t *etc, state_t *state,
		    const job_record_t *job)
{
	const motley_cluster_t *cluster = &state->inventory.cluster;
	motley_job_class_t job_class;

	job_class = job_classify(job);
	g_rw_lock_reader_lock(&state->estimator_lock);
	motley_estimator_predict(etc, state->estimator, &job_class,
				 cluster->type_keys, cluster->type_count);
	g_rw_lock_reader_unlock(&state->estimator_lock);
	motley_job_class_clear(&job_class);
}

static void open_types(motley_prospect_t *prospects,
		       const inventory_t *inventory, const job_record_t *job)
{
	motley_request_t request = job_request(job);
	bitstr_t *nodes = allowed_nodes(job, inventory);
	motley_shape_t shape;

	for (uint32_t t = 0; t < inventory->cluster.type_count; t++)
		prospects[t] = (motley_prospect_t){ MOTLEY_CLOSED, INFINITY };
	FOR_EACH_NODE (n, nodes) {
		if (motley_request_shape(&shape, &request,
					 &inventory->nodes[n]))
			prospects[inventory->nodes[n].type].access =
				MOTLEY_OPEN;
	}
	FREE_NULL_BITMAP(nodes);
}

bool outlook_take(outlook_t *outlook, state_t *state, const job_record_t *job)
{
	uint32_t type_count = state->inventory.cluster.type_count;

	*outlook = (outlook_t){
		.etc = g_new(motley_estimate_t, type_count),
		.prospects = g_new(motley_prospect_t, type_count),
		.order = g_new(uint32_t, type_count),
	};
	predict(outlook->etc, state, job);
	open_types(outlook->prospects, &state->inventory, job);
	outlook->count = motley_access_rank(outlook->order, outlook->prospects,
					    outlook->etc, type_count,
					    job_limit_seconds(job));
	return outlook->count;
}

char *outlook_note(const outlook_t *outlook, const inventory_t *inventory,
		   motley_why_t why, uint32_t type)
{
	motley_slot_t slot = { .why = why,
			       .type = type,
			       .prospects = outlook->prospects };

	if (motley_slot_is_due(&slot))
		outlook->prospects[type].wait = 0;
	return motley_note_write(&slot, outlook->etc,
				 (const char *const *) inventory->labels->pdata,
				 inventory->cluster.type_count,
				 (double) time(NULL));
}

void outlook_clear(outlook_t *outlook)
{
	g_free(outlook->etc);
	g_free(outlook->prospects);
	g_free(outlook->order);
}
