/* plain_network.c - a network that needs no files. */
#include "driver/cluster/site_network.h"

motley_network_t *site_network_plain(const double *speeds, uint32_t count,
				     double bandwidth)
{
	g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
	g_autofree motley_vertex_t *vertices =
		g_new0(motley_vertex_t, (size_t) count + 1);
	g_autofree motley_link_t *links = g_new(motley_link_t, count);
	motley_network_t *network;

	for (uint32_t m = 0; m < count; m++) {
		g_ptr_array_add(names, g_strdup_printf("m%u", m + 1));
		vertices[m].name = names->pdata[m];
		vertices[m].speed = speeds[m];
		links[m] = (motley_link_t){ { m, count }, bandwidth, 0 };
	}
	vertices[count].name = SITE_ONLY_SWITCH;
	motley_network_create(&network, vertices, count + 1, count, links,
			      count, NULL);
	return network;
}
