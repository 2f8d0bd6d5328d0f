#include "core/plan/access.h"

#include <math.h>

/* Deviations of the run time that should fit under the limit, if any can. */
#define SAFETY_MARGIN 1.0

enum {
	RISK_NONE,
	RISK_NEAR_LIMIT,
	RISK_OVER_LIMIT,
	RISK_CRASH,
};

static int risk_of(const motley_estimate_t *estimate, double time_limit)
{
	if (estimate->crashes)
		return RISK_CRASH;
	if (estimate->seconds > time_limit)
		return RISK_OVER_LIMIT;
	if (estimate->as_before > time_limit)
		return RISK_NEAR_LIMIT;
	/* Doubt is left out, or no untried type would ever be tried. */
	if (estimate->runs &&
	    estimate->seconds * (1 + SAFETY_MARGIN * (estimate->spread -
						      estimate->doubt)) >
		    time_limit)
		return RISK_NEAR_LIMIT;
	return RISK_NONE;
}

void motley_access_restrict(motley_prospect_t *prospects,
			    const motley_estimate_t *etc, uint32_t type_count,
			    double time_limit)
{
	int least = RISK_CRASH;

	for (uint32_t t = 0; t < type_count; t++)
		if (prospects[t].access == MOTLEY_OPEN)
			least = MIN(least, risk_of(&etc[t], time_limit));
	for (uint32_t t = 0; t < type_count; t++)
		if (prospects[t].access == MOTLEY_OPEN &&
		    risk_of(&etc[t], time_limit) > least)
			prospects[t].access = etc[t].crashes
						      ? MOTLEY_CRASHES
						      : MOTLEY_OVER_LIMIT;
}

uint32_t motley_access_rank(uint32_t *order, motley_prospect_t *prospects,
			    const motley_estimate_t *etc, uint32_t type_count,
			    double time_limit)
{
	uint32_t count = 0;

	motley_access_restrict(prospects, etc, type_count, time_limit);
	for (uint32_t t = 0; t < type_count; t++) {
		uint32_t at = count;

		if (prospects[t].access != MOTLEY_OPEN)
			continue;
		for (; at && etc[order[at - 1]].seconds > etc[t].seconds; at--)
			order[at] = order[at - 1];
		order[at] = t;
		count++;
	}
	return count;
}
