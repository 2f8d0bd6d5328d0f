/* components.c - biconnected components, and the cuts that they give. */
#include "core/network/layout.h"

typedef struct {
	uint32_t parent;
	uint32_t link; /* from the parent */
	uint32_t next; /* neighbour to try */
	uint32_t low;  /* the earliest order that its subtree has a link to */
} visit_t;

/* Hopcroft and Tarjan's search; the parents serve as its stack. */
static uint32_t search(uint32_t *reached, visit_t *visits,
		       motley_network_t *network)
{
	place_t *places = network->places;
	uint32_t count = 1, at = 0;

	reached[0] = 0;
	places[0].order = 1;
	visits[0] = (visit_t){ NOWHERE, NOWHERE, 0, 1 };
	while (at != NOWHERE) {
		visit_t *visit = &visits[at];
		neighbour_t to;

		if (visit->next == network->first[at + 1]) {
			at = visit->parent;
			if (at != NOWHERE)
				visits[at].low =
					MIN(visits[at].low, visit->low);
			continue;
		}
		to = network->neighbours[visit->next++];
		if (!places[to.vertex].order) {
			reached[count++] = to.vertex;
			places[to.vertex].order = count;
			visits[to.vertex] =
				(visit_t){ at, to.link,
					   network->first[to.vertex], count };
			at = to.vertex;
		} else if (to.link != visit->link) {
			visit->low = MIN(visit->low, places[to.vertex].order);
		}
	}
	return count;
}

void motley_network_find_components(motley_network_t *network)
{
	g_autofree visit_t *visits = g_new0(visit_t, network->vertex_count);
	g_autofree uint32_t *reached = g_new(uint32_t, network->vertex_count);
	uint32_t count = search(reached, visits, network);
	uint32_t components = 0;

	network->places[0].component = MOTLEY_NO_COMPONENT;
	for (uint32_t i = 1; i < count; i++) {
		const visit_t *visit = &visits[reached[i]];
		place_t *place = &network->places[reached[i]];
		place_t *parent = &network->places[visit->parent];

		if (visit->low < parent->order) {
			place->component = parent->component;
			place->gate = parent->gate;
		} else {
			place->component = components++;
			place->gate = visit->parent;
			parent->gate_to++;
		}
		place->depth = network->places[place->gate].depth + 1;
		place->bridge = visit->low > parent->order
					? network->vertex_count + visit->link
					: NOWHERE;
	}
}

/* The end that the search reached last is never the component's gate. */
static const place_t *far_end(const motley_network_t *network,
			      const motley_link_t *link)
{
	const place_t *a = &network->places[link->ends[0]];
	const place_t *b = &network->places[link->ends[1]];

	if (a->order == b->order)
		return NULL;
	return a->order > b->order ? a : b;
}

uint32_t motley_network_component(const motley_network_t *network,
				  uint32_t link_resource)
{
	const place_t *end =
		far_end(network, motley_network_link(network, link_resource));

	return end ? end->component : MOTLEY_NO_COMPONENT;
}

bool motley_network_separates(const motley_network_t *network,
			      uint32_t resource)
{
	const motley_link_t *link = motley_network_link(network, resource);
	const place_t *end;

	/* The root has no component above it, so it needs two below. */
	if (!link)
		return network->places[resource].gate_to >= (resource ? 1 : 2);
	end = far_end(network, link);
	return end && end->bridge == resource;
}

uint32_t motley_network_cut(uint32_t *out, const motley_network_t *network,
			    uint32_t a, uint32_t b)
{
	const place_t *places = network->places;
	uint32_t count = 0;

	while (places[a].component != places[b].component) {
		uint32_t *deeper = places[a].depth > places[b].depth ? &a : &b;
		const place_t *place = &places[*deeper];

		out[count++] = *deeper;
		if (place->bridge != NOWHERE)
			out[count++] = place->bridge;
		*deeper = place->gate;
	}
	out[count++] = a;
	if (a != b)
		out[count++] = b;
	return count;
}
