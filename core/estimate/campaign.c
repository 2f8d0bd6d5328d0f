/* campaign.c - jobs that ask for the same and were submitted together. */
#include "core/estimate/campaign.h"

#include <glib.h>
#include <math.h>
#include <string.h>

#include "core/estimate/key.h"

/* Two arrays count as at least this many seconds apart. */
#define ARRAY_GAP 3600.0
#define CARRY_PRIOR 15.0F
/* A share nearer to 1 than this differs from it by sampling error only. */
#define CERTAIN_CARRY 0.97F
#define OTHER_PROGRAM_CARRY 0.85F
#define CARRY_KEEP 0.998F

uint64_t motley_campaign_shape(const motley_job_class_t *job)
{
	uint64_t shape;

	memcpy(&shape, &job->time_limit, sizeof(shape));
	shape = motley_key_add(MOTLEY_KEY_START, GUINT64_SWAP_LE_BE(shape));
	shape = motley_key_add(shape, job->nodes);
	shape = motley_key_add(shape, job->cpus);
	return motley_key_add(shape, job->gpus);
}

static double gap_to(const motley_campaign_t *campaign,
		     const motley_job_class_t *job)
{
	double gap = MAX(campaign->first_submit - job->submit,
			 job->submit - campaign->last_submit);

	if (campaign->array_id != job->array_id)
		return MAX(gap, 0) + ARRAY_GAP;
	return job->array_id ? 0 : MAX(gap, 0);
}

const motley_campaign_t *
motley_campaigns_nearest(int *gap_class, const motley_campaigns_t *campaigns,
			 const motley_job_class_t *job)
{
	const motley_campaign_t *nearest = NULL;
	uint64_t shape = motley_campaign_shape(job);
	double least = INFINITY;

	for (int i = 0; i < campaigns->count && least > 0; i++) {
		const motley_campaign_t *campaign = &campaigns->at[i];

		if (campaign->shape == shape && gap_to(campaign, job) < least) {
			least = gap_to(campaign, job);
			nearest = campaign;
		}
	}
	/* Under 2 s, 8 s, 32 s and so on. */
	*gap_class = (int) g_bit_storage((gulong) MIN(least, 1e9)) / 2;
	*gap_class = MIN(*gap_class, MOTLEY_GAP_CLASSES - 1);
	return nearest;
}

void motley_campaigns_store(motley_campaigns_t *campaigns,
			    const motley_campaign_t *joined,
			    const motley_job_class_t *job,
			    const motley_level_t *level)
{
	motley_campaign_t campaign = {
		.shape = motley_campaign_shape(job),
		.first_submit = job->submit,
		.last_submit = job->submit,
		.array_id = job->array_id,
		.runs = 1,
		.level = *level,
	};

	if (joined) {
		campaign.first_submit = MIN(job->submit, joined->first_submit);
		campaign.last_submit = MAX(job->submit, joined->last_submit);
		campaign.runs += joined->runs;
	} else {
		campaigns->count = MIN(campaigns->count + 1, MOTLEY_CAMPAIGNS);
		joined = &campaigns->at[campaigns->count - 1];
	}
	memmove(campaigns->at + 1, campaigns->at,
		(size_t) (joined - campaigns->at) * sizeof(campaign));
	campaigns->at[0] = campaign;
}

float motley_carry_share(const motley_carry_t *carry, int gap_class,
			 bool same_program)
{
	/* Until the cluster shows otherwise, likeness fades over hours. */
	static const float usual[MOTLEY_GAP_CLASSES] = {
		1, 1, 1, 0.99F, 0.98F, 0.95F, 0.9F, 0.8F, 0.7F, 0.6F, 0.5F, 0.4F
	};
	float prior =
		usual[gap_class] * (same_program ? 1 : OTHER_PROGRAM_CARRY);
	float share =
		(carry->xy + CARRY_PRIOR * prior) / (carry->xx + CARRY_PRIOR);

	if (!same_program)
		return CLAMP(share, 0, CERTAIN_CARRY);
	return gap_class && share < CERTAIN_CARRY ? MAX(share, 0) : 1;
}

void motley_carry_add(motley_carry_t *carry, float campaign, float run)
{
	carry->xx = CARRY_KEEP * carry->xx + campaign * campaign;
	carry->xy = CARRY_KEEP * carry->xy + campaign * run;
}
