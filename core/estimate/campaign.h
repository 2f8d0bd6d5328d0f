/* campaign.h - jobs that ask for the same and were submitted together. */
#pragma once

#include <stdbool.h>

#include "core/estimate/job_class.h"
#include "core/estimate/speeds.h"

#define MOTLEY_CAMPAIGNS 8
#define MOTLEY_GAP_CLASSES 12

/*
 * A log size: mean, less the effects of the types that it was measured on,
 * which mix weighs. It thus improves whenever those effects do.
 */
typedef struct {
	float mean;
	float variance;
	motley_slots_t mix;
} motley_level_t;

typedef struct {
	uint64_t shape;
	double first_submit, last_submit;
	uint32_t array_id;
	uint32_t runs;
	motley_level_t level;
} motley_campaign_t;

/* Most recently learned first. All zero is empty. */
typedef struct {
	int count;
	motley_campaign_t at[MOTLEY_CAMPAIGNS];
} motley_campaigns_t;

/* How well a campaign has foretold jobs submitted some time apart from it. */
typedef struct {
	float xx, xy;
} motley_carry_t;

/* A hash of what the job asks for: nodes, CPUs, GPUs and time. */
uint64_t motley_campaign_shape(const motley_job_class_t *job);

/*
 * The campaign of the job's shape that was submitted nearest to it, or NULL.
 * *gap_class grows with the log of the time between them.
 */
const motley_campaign_t *
motley_campaigns_nearest(int *gap_class, const motley_campaigns_t *campaigns,
			 const motley_job_class_t *job);

/* Add the job to joined, or to a new campaign if that is NULL. */
void motley_campaigns_store(motley_campaigns_t *campaigns,
			    const motley_campaign_t *joined,
			    const motley_job_class_t *job,
			    const motley_level_t *level);

/*
 * The share, 0 to 1, of a campaign's departure from the trend that lasts.
 * Unless same_program, the campaign is one of the user's other programs.
 */
float motley_carry_share(const motley_carry_t *carry, int gap_class,
			 bool same_program);

/* Learn how far a campaign and then a run departed from the trend. */
void motley_carry_add(motley_carry_t *carry, float campaign, float run);
