/* exposure.c - how long each resource must not fail, and what more costs. */
#include "core/dag/exposure.h"

void motley_exposure_init(motley_exposure_t *exposure,
			  const motley_network_t *network)
{
	uint32_t machines = motley_network_machines(network);
	uint32_t resources = motley_network_resources(network);

	*exposure = (motley_exposure_t){
		.network = network,
		.machines = machines,
		.resources = resources,
		.rate = g_new(double, resources),
		.level = g_new0(double, resources),
		.cuts = g_new0(motley_cut_t **, machines),
		.scratch = g_new(uint32_t, resources),
	};
	for (uint32_t r = 0; r < resources; r++) {
		exposure->rate[r] = motley_network_failure_rate(network, r);
		exposure->can_fail |= exposure->rate[r] > 0;
	}
}

void motley_exposure_clear(motley_exposure_t *exposure)
{
	for (uint32_t a = 0; a < exposure->machines; a++) {
		for (uint32_t b = 0;
		     exposure->cuts[a] && b < exposure->machines; b++)
			g_free(exposure->cuts[a][b]);
		g_free(exposure->cuts[a]);
	}
	g_free(exposure->cuts);
	g_free(exposure->rate);
	g_free(exposure->level);
	g_free(exposure->scratch);
}

static motley_cut_t *find_cut(motley_exposure_t *exposure, uint32_t a,
			      uint32_t b)
{
	uint32_t count =
		motley_network_cut(exposure->scratch, exposure->network, a, b);
	motley_cut_t *cut = g_malloc0(sizeof(*cut) + count * sizeof(uint32_t));

	for (uint32_t i = 0; i < count; i++) {
		uint32_t r = exposure->scratch[i];

		if (exposure->rate[r] > 0) {
			cut->resources[cut->count++] = r;
			cut->rate += exposure->rate[r];
		}
	}
	return cut;
}

const motley_cut_t *motley_exposure_cut(motley_exposure_t *exposure, uint32_t a,
					uint32_t b)
{
	if (!exposure->cuts[a])
		exposure->cuts[a] = g_new0(motley_cut_t *, exposure->machines);
	if (!exposure->cuts[a][b])
		exposure->cuts[a][b] = find_cut(exposure, a, b);
	return exposure->cuts[a][b];
}

void motley_exposure_raise(motley_exposure_t *exposure, const motley_cut_t *cut,
			   double level)
{
	for (uint32_t i = 0; i < cut->count; i++) {
		double *own = &exposure->level[cut->resources[i]];

		*own = MAX(*own, level);
	}
}
