/* frequency.h - the P-state for an option, and what its energy counts as. */
#pragma once

#include "core/plan/options.h"

/*
 * Set the option's pstate, joules and energy_cost, and stretch its seconds.
 * price is what a second on its type counts as.
 */
void motley_frequency_choose(motley_option_t *option,
			     const motley_snapshot_t *snapshot, double price);
