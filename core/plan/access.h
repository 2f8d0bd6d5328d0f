/* access.h - which node types a job should be kept from. */
#pragma once

#include "core/plan/plan.h"

/*
 * Of the open types, close those where the job is expected to crash or to
 * exceed its limit, as long as a better one stays open.
 */
void motley_access_restrict(motley_prospect_t *prospects,
			    const motley_estimate_t *etc, uint32_t type_count,
			    double time_limit);

/*
 * Immediate mode, for a job that someone is waiting at: write the types that
 * it should use to order, the fastest first, and return their number.
 */
uint32_t motley_access_rank(uint32_t *order, motley_prospect_t *prospects,
			    const motley_estimate_t *etc, uint32_t type_count,
			    double time_limit);
