#include "core/network/failure.h"

#include <math.h>

double motley_network_cut_rate(const motley_network_t *network, uint32_t a,
			       uint32_t b)
{
	g_autofree uint32_t *cut =
		g_new(uint32_t, motley_network_resources(network));
	uint32_t count = motley_network_cut(cut, network, a, b);
	double rate = 0;

	for (uint32_t i = 0; i < count; i++)
		rate += motley_network_failure_rate(network, cut[i]);
	return rate;
}

double motley_network_reliability(const motley_network_t *network, uint32_t a,
				  uint32_t b, double seconds)
{
	return exp(-seconds * motley_network_cut_rate(network, a, b));
}

double motley_network_linear_reliability(const motley_network_t *network,
					 uint32_t a, uint32_t b, double seconds)
{
	return fmax(0, 1 - seconds * motley_network_cut_rate(network, a, b));
}

double motley_network_failure_probability(const motley_network_t *network,
					  uint32_t source,
					  const double *last_delivery)
{
	uint32_t resources = motley_network_resources(network);
	g_autofree uint32_t *cut = g_new(uint32_t, resources);
	g_autofree double *needed_until = g_new0(double, resources);
	double expected_failures = 0;

	for (uint32_t m = 0; m < motley_network_machines(network); m++) {
		uint32_t count = 0;

		if (last_delivery[m] > 0)
			count = motley_network_cut(cut, network, m, source);
		for (uint32_t i = 0; i < count; i++)
			needed_until[cut[i]] =
				MAX(needed_until[cut[i]], last_delivery[m]);
	}
	for (uint32_t r = 0; r < resources; r++)
		expected_failures += needed_until[r] *
				     motley_network_failure_rate(network, r);
	return -expm1(-expected_failures);
}
