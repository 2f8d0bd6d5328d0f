/* failure.h - how likely a network is to last; after Dogan and Özgüner. */
#pragma once

#include "core/network/network.h"

/* The summed failure rates of the cut between two machines. */
double motley_network_cut_rate(const motley_network_t *network, uint32_t a,
			       uint32_t b);

/*
 * The chance that two machines stay connected for this long: exact on a tree,
 * and otherwise an upper bound.
 */
double motley_network_reliability(const motley_network_t *network, uint32_t a,
				  uint32_t b, double seconds);

/* The same to first order, and at least 0: the paper's equation 9. */
double motley_network_linear_reliability(const motley_network_t *network,
					 uint32_t a, uint32_t b,
					 double seconds);

/*
 * The chance that a resource fails while a schedule needs it. last_delivery
 * says for each machine when its last output arrives, or 0 if it is unused;
 * its cut to source is needed until then.
 */
double motley_network_failure_probability(const motley_network_t *network,
					  uint32_t source,
					  const double *last_delivery);
