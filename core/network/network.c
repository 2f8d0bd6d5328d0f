#include "core/network/network.h"

#include <math.h>

#include "core/network/layout.h"

static bool is_rate(double rate)
{
	return isfinite(rate) && rate >= 0;
}

static motley_status_t check_figures(const motley_network_t *network,
				     motley_error_t *err)
{
	for (uint32_t v = 0; v < network->vertex_count; v++) {
		const motley_vertex_t *vertex = &network->vertices[v];

		if (!is_rate(vertex->failure_rate) ||
		    (v < network->machine_count && !(vertex->speed > 0)))
			return motley_error_set(
				err, MOTLEY_INVALID,
				"%.60s has no usable speed or failure rate",
				vertex->name);
	}
	for (uint32_t l = 0; l < network->link_count; l++) {
		const motley_link_t *link = &network->links[l];

		if (MAX(link->ends[0], link->ends[1]) >=
			    network->vertex_count ||
		    !(link->bandwidth > 0) || !is_rate(link->failure_rate))
			return motley_error_set(
				err, MOTLEY_INVALID,
				"link %u has no usable ends, bandwidth or failure rate",
				l + 1);
	}
	return MOTLEY_OK;
}

static void list_neighbours(motley_network_t *network)
{
	uint32_t *first = network->first;

	for (uint32_t l = 0; l < network->link_count; l++)
		for (int end = 0; end < 2; end++)
			first[network->links[l].ends[end]]++;
	for (uint32_t v = 0; v < network->vertex_count; v++)
		first[v + 1] += first[v];
	for (uint32_t l = 0; l < network->link_count; l++) {
		const uint32_t *ends = network->links[l].ends;

		for (int end = 0; end < 2; end++)
			network->neighbours[--first[ends[end]]] =
				(neighbour_t){ ends[!end], l };
	}
}

static motley_status_t connect_machines(motley_network_t *network,
					motley_error_t *err)
{
	if (!network->machine_count ||
	    network->machine_count > network->vertex_count)
		return motley_error_set(err, MOTLEY_INVALID,
					"the network has no machines");
	if (check_figures(network, err))
		return MOTLEY_INVALID;
	list_neighbours(network);
	motley_network_find_components(network);
	for (uint32_t m = 0; m < network->machine_count; m++)
		if (!network->places[m].order)
			return motley_error_set(
				err, MOTLEY_INVALID,
				"the network is not connected: no route leads from %.60s to %.60s",
				network->vertices[0].name,
				network->vertices[m].name);
	return MOTLEY_OK;
}

motley_status_t motley_network_create(motley_network_t **out,
				      const motley_vertex_t *vertices,
				      uint32_t vertex_count,
				      uint32_t machine_count,
				      const motley_link_t *links,
				      uint32_t link_count, motley_error_t *err)
{
	motley_network_t *network = g_new(motley_network_t, 1);
	motley_status_t status;

	*network = (motley_network_t){
		.machine_count = machine_count,
		.vertex_count = vertex_count,
		.link_count = link_count,
		.vertices =
			g_memdup2(vertices, vertex_count * sizeof(*vertices)),
		.links = g_memdup2(links, link_count * sizeof(*links)),
		.names = g_string_chunk_new(1024),
		.first = g_new0(uint32_t, (size_t) vertex_count + 1),
		.neighbours = g_new(neighbour_t, (size_t) link_count * 2),
		.places = g_new0(place_t, vertex_count),
		.slowness = g_new0(double *, machine_count),
	};
	for (uint32_t v = 0; v < vertex_count; v++)
		network->vertices[v].name = g_string_chunk_insert(
			network->names,
			vertices[v].name ? vertices[v].name : "");
	status = connect_machines(network, err);
	if (status)
		g_clear_pointer(&network, motley_network_destroy);
	*out = network;
	return status;
}

void motley_network_destroy(motley_network_t *network)
{
	if (!network)
		return;
	for (uint32_t m = 0; m < network->machine_count; m++)
		g_free(network->slowness[m]);
	g_free((void *) network->slowness);
	g_free(network->vertices);
	g_free(network->links);
	g_string_chunk_free(network->names);
	g_free(network->first);
	g_free(network->neighbours);
	g_free(network->places);
	g_free(network);
}

uint32_t motley_network_machines(const motley_network_t *network)
{
	return network->machine_count;
}

uint32_t motley_network_vertices(const motley_network_t *network)
{
	return network->vertex_count;
}

uint32_t motley_network_resources(const motley_network_t *network)
{
	return network->vertex_count + network->link_count;
}

const motley_vertex_t *motley_network_vertex(const motley_network_t *network,
					     uint32_t vertex)
{
	return &network->vertices[vertex];
}

const motley_link_t *motley_network_link(const motley_network_t *network,
					 uint32_t resource)
{
	if (resource < network->vertex_count)
		return NULL;
	return &network->links[resource - network->vertex_count];
}

double motley_network_failure_rate(const motley_network_t *network,
				   uint32_t resource)
{
	const motley_link_t *link = motley_network_link(network, resource);

	return link ? link->failure_rate
		    : network->vertices[resource].failure_rate;
}

/* Of routes with equally few hops the widest wins, so both ways agree. */
static double *measure_routes(const motley_network_t *network, uint32_t from)
{
	g_autofree uint32_t *queue = g_new(uint32_t, network->vertex_count);
	g_autofree uint32_t *level = g_new0(uint32_t, network->vertex_count);
	double *row = g_new0(double, network->vertex_count);
	uint32_t count = 1;

	queue[0] = from;
	level[from] = 1;
	for (uint32_t i = 0; i < count; i++) {
		uint32_t at = queue[i];

		for (uint32_t n = network->first[at];
		     n < network->first[at + 1]; n++) {
			neighbour_t to = network->neighbours[n];
			double slowness = MAX(
				row[at], 1 / network->links[to.link].bandwidth);

			if (!level[to.vertex]) {
				level[to.vertex] = level[at] + 1;
				row[to.vertex] = slowness;
				queue[count++] = to.vertex;
			} else if (level[to.vertex] > level[at]) {
				row[to.vertex] = MIN(row[to.vertex], slowness);
			}
		}
	}
	return g_renew(double, row, network->machine_count);
}

const double *motley_network_slowness(const motley_network_t *network,
				      uint32_t from)
{
	double **slot = &network->slowness[from];
	double *row = g_atomic_pointer_get(slot);

	if (row)
		return row;
	/* Threads may race to fill a row; the losers drop their copies. */
	row = measure_routes(network, from);
	if (!g_atomic_pointer_compare_and_exchange(slot, NULL, row))
		g_free(row);
	return g_atomic_pointer_get(slot);
}
