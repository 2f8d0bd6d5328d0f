/* outlook.h - what the node types mean for a job that has no plan yet. */
#pragma once

#include "plugin/sched/state.h"

typedef struct {
	motley_estimate_t *etc;	      /* for each type */
	motley_prospect_t *prospects; /* likewise */
	uint32_t *order;	      /* the open types, fastest first */
	uint32_t count;		      /* of those */
} outlook_t;

/* False if no type is open. Clear it either way. */
bool outlook_take(outlook_t *outlook, state_t *state, const job_record_t *job);

/* The note of a decision for this type. Release it with g_free(). */
char *outlook_note(const outlook_t *outlook, const inventory_t *inventory,
		   motley_why_t why, uint32_t type);

void outlook_clear(outlook_t *outlook);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(outlook_t, outlook_clear)
