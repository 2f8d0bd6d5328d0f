/* choice.h - decide where one job goes, given those placed before it. */
#pragma once

#include "core/plan/options.h"
#include "core/plan/trials.h"

#define MOTLEY_ANY_TYPE UINT32_MAX

typedef struct {
	motley_board_t *board;
	motley_search_t search;
	motley_options_t options;
	motley_trials_t trials;
	double *weight_rank; /* for each type: 0 for the site's first, up to 1
			      */
	GArray *shares;	     /* of motley_share_t: the last job's place */
} motley_chooser_t;

void motley_chooser_init(motley_chooser_t *chooser, motley_board_t *board);
void motley_chooser_clear(motley_chooser_t *chooser);

/*
 * Fill in prospects and slot, except for its shares, which are left in
 * chooser->shares, and take the place on the board. type may dictate the
 * choice.
 */
void motley_chooser_place(motley_chooser_t *chooser, const motley_job_t *job,
			  uint32_t type, motley_guard_t guard,
			  motley_slot_t *slot, motley_prospect_t *prospects);
