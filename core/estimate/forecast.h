/*
 * forecast.h - the model behind the estimator:
 *
 *	log run time = the campaign's level + the type's effect + noise
 */
#pragma once

#include "core/estimate/estimator.h"
#include "core/estimate/group.h"

struct motley_estimator {
	motley_groups_t groups;
	motley_carry_t carry[MOTLEY_SCOPES][MOTLEY_GAP_CLASSES];
};

/* What is believed of one job, on whichever type it runs. */
typedef struct {
	motley_lineage_t lineage;
	bool limited;
	float log_limit;
	motley_guess_t guess;		   /* from the trends alone */
	const motley_campaign_t *campaign; /* the nearest; may be NULL */
	motley_scope_t campaign_scope;
	int gap_class;
	float carry;
	float departure; /* of campaign from guess */
	motley_slots_t effects;
	motley_level_t level;
	motley_slots_t mix_covariance;
} motley_forecast_t;

/* The log run time on one type, without the noise. */
typedef struct {
	float mean;
	float variance;
} motley_normal_t;

void motley_forecast_init(motley_forecast_t *forecast,
			  const motley_estimator_t *estimator,
			  const motley_lineage_t *lineage,
			  const motley_job_class_t *job);

/* Go by the trends alone. */
void motley_forecast_leave_campaign(motley_forecast_t *forecast);

motley_normal_t motley_forecast_on(const motley_forecast_t *forecast,
				   uint64_t type);

/* The effects that the wider groups suggest for the class's slots. */
motley_slots_t motley_forecast_priors(const motley_lineage_t *lineage);
