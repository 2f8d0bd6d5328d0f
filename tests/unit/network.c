#include "core/network/network.h"

#include <math.h>

#include "core/network/failure.h"
#include "tests/unit/unit.h"

enum {
	MOST = 32, /* resources of a small network, which fit a bit mask */
};

#define BIT(resource) (UINT32_C(1) << (resource))

/* Connected, with loops and parallel links if there are extra ones. */
static motley_network_t *small_network(GRand *random, uint32_t extra_links)
{
	uint32_t count = 2 + g_rand_int(random) % 9, order[MOST] = { 0 };
	motley_vertex_t vertices[MOST];
	motley_link_t links[MOST];
	motley_network_t *network;

	for (uint32_t v = 0; v < count; v++) {
		uint32_t other = g_rand_int(random) % (v + 1);

		order[v] = order[other];
		order[other] = v;
		vertices[v] =
			(motley_vertex_t){ "v", 1, g_rand_double(random) / 10 };
	}
	for (uint32_t l = 0; l < count - 1 + extra_links; l++) {
		uint32_t a = l + 1 < count ? l + 1 : g_rand_int(random) % count;

		links[l].ends[0] = order[a];
		links[l].ends[1] =
			order[g_rand_int(random) % MIN(l + 1, count)];
		links[l].bandwidth = g_rand_int_range(random, 1, 9);
		links[l].failure_rate = g_rand_double(random) / 10;
	}
	ck_assert(!motley_network_create(&network, vertices, count,
					 count - count / 4, links,
					 count - 1 + extra_links, NULL));
	return network;
}

/* The vertices that a search from one of them finds, without those lost. */
static uint32_t reach(const motley_network_t *network, uint32_t from,
		      uint32_t lost)
{
	uint32_t found = BIT(from) & ~lost, before = 0;

	while (found != before) {
		before = found;
		for (uint32_t r = 0; r < motley_network_resources(network);
		     r++) {
			const motley_link_t *link =
				motley_network_link(network, r);
			uint32_t ends =
				link ? BIT(link->ends[0]) | BIT(link->ends[1])
				     : 0;

			if (!(lost & BIT(r)) && (ends & found))
				found |= ends & ~lost;
		}
	}
	return found;
}

static void check_cut(const motley_network_t *network, uint32_t a, uint32_t b)
{
	uint32_t cut[MOST], listed = 0, wanted = 0;
	uint32_t count = motley_network_cut(cut, network, a, b);

	for (uint32_t i = 0; i < count; i++)
		listed |= BIT(cut[i]);
	for (uint32_t r = 0; r < motley_network_resources(network); r++)
		if (!(reach(network, a, BIT(r)) & BIT(b)))
			wanted |= BIT(r);
	ck_assert(listed == wanted &&
		  count == (uint32_t) __builtin_popcount(wanted));
}

/* Two links share a component unless one vertex stands between them. */
static bool on_one_cycle(const motley_network_t *network, const uint32_t *a,
			 const uint32_t *b)
{
	for (uint32_t v = 0; v < motley_network_vertices(network); v++)
		if (!(reach(network, a[a[0] == v], BIT(v)) & BIT(b[b[0] == v])))
			return false;
	return true;
}

static void check_components(const motley_network_t *network, uint32_t link)
{
	const uint32_t *a = motley_network_link(network, link)->ends;
	uint32_t component = motley_network_component(network, link);

	ck_assert((component == MOTLEY_NO_COMPONENT) == (a[0] == a[1]));
	for (uint32_t r = motley_network_vertices(network); r < link; r++) {
		const uint32_t *b = motley_network_link(network, r)->ends;

		if (a[0] != a[1] && b[0] != b[1])
			ck_assert(on_one_cycle(network, a, b) ==
				  (motley_network_component(network, r) ==
				   component));
	}
}

START_TEST(structure_agrees_with_brute_force)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(1);

	for (uint32_t round = 0; round < 1000; round++) {
		g_autoptr(motley_network_t) network =
			small_network(random, round % 7);
		uint32_t machines = motley_network_machines(network);
		uint32_t all = BIT(motley_network_vertices(network)) - 1;

		for (uint32_t pair = 0; pair < machines * machines; pair++)
			check_cut(network, pair / machines, pair % machines);
		for (uint32_t r = 0; r < motley_network_resources(network);
		     r++) {
			ck_assert(motley_network_separates(network, r) ==
				  (reach(network, !r, BIT(r)) !=
				   (all & ~BIT(r))));
			if (motley_network_link(network, r))
				check_components(network, r);
		}
	}
}
END_TEST

/* The share of trials in which some output cannot reach machine 0 in time. */
static double sample_failures(const motley_network_t *network,
			      const double *last_delivery, GRand *random)
{
	const int trials = 20000;
	uint32_t resources = motley_network_resources(network);
	int failed = 0;

	for (int trial = 0; trial < trials; trial++) {
		double life[MOST];
		bool fails = false;

		for (uint32_t r = 0; r < resources; r++)
			life[r] = -log(1 - g_rand_double(random)) /
				  motley_network_failure_rate(network, r);
		for (uint32_t m = 0; m < motley_network_machines(network);
		     m++) {
			uint32_t lost = 0;

			for (uint32_t r = 0; r < resources; r++)
				lost |= life[r] < last_delivery[m] ? BIT(r) : 0;
			fails |= lost && !(reach(network, m, lost) & 1);
		}
		failed += fails;
	}
	return (double) failed / trials;
}

START_TEST(failure_probability_is_exact_on_trees_and_else_a_lower_bound)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(2);

	for (uint32_t round = 0; round < 16; round++) {
		uint32_t extra_links = round % 2 * 3;
		g_autoptr(motley_network_t) network =
			small_network(random, extra_links);
		double last_delivery[MOST], excess;

		for (uint32_t m = 0; m < MOST; m++)
			last_delivery[m] =
				fmax(0, g_rand_double_range(random, -1, 2));
		excess = sample_failures(network, last_delivery, random) -
			 motley_network_failure_probability(network, 0,
							    last_delivery);
		ck_assert_double_gt(excess, -0.012);
		if (!extra_links)
			ck_assert_double_lt(excess, 0.012);
	}
}
END_TEST

/* The paper's machines 7 to 11, as 0 to 4. */
START_TEST(a_pair_in_one_component_depends_on_itself_alone)
{
	motley_vertex_t vertices[5];
	const motley_link_t links[] = {
		{ { 0, 1 }, 1, 0.1 }, { { 0, 2 }, 2, 0.1 },
		{ { 1, 4 }, 8, 0.1 }, { { 2, 3 }, 4, 0.1 },
		{ { 2, 4 }, 8, 0.1 }, { { 3, 4 }, 1, 0.1 },
	};
	g_autoptr(motley_network_t) network = NULL;

	for (int v = 0; v < 5; v++)
		vertices[v] = (motley_vertex_t){ "m", 1, 0.1 };
	ck_assert(!motley_network_create(&network, vertices, 5, 5, links, 6,
					 NULL));
	ck_assert_double_eq_tol(
		motley_network_linear_reliability(network, 0, 3, 1), 0.8, 1e-9);
	ck_assert_double_eq(motley_network_linear_reliability(network, 0, 3, 9),
			    0);
	ck_assert_double_eq_tol(motley_network_reliability(network, 0, 3, 1),
				0.8187, 1e-4);
	/* The fewest hops come first, and then the widest route. */
	ck_assert_double_eq(motley_network_slowness(network, 3)[4], 1);
	ck_assert_double_eq(motley_network_slowness(network, 0)[4], 0.5);
	ck_assert_double_eq(motley_network_slowness(network, 4)[0], 0.5);
	ck_assert_double_eq(motley_network_slowness(network, 4)[4], 0);
}
END_TEST

static void *first_row(void *network)
{
	return (void *) motley_network_slowness(network, 0);
}

START_TEST(a_long_chain_serves_several_threads)
{
	const uint32_t count = 200000;
	g_autofree motley_vertex_t *vertices = g_new(motley_vertex_t, count);
	g_autofree motley_link_t *links = g_new(motley_link_t, count);
	g_autofree uint32_t *cut = g_new(uint32_t, (size_t) 2 * count);
	g_autoptr(motley_network_t) network = NULL;
	GThread *threads[4];

	for (uint32_t v = 0; v < count; v++) {
		vertices[v] = (motley_vertex_t){ "m", 1, 0 };
		links[v] = (motley_link_t){ { v, v + 1 }, 4, 0 };
	}
	ck_assert(!motley_network_create(&network, vertices, count, count,
					 links, count - 1, NULL));
	ck_assert_uint_eq(motley_network_cut(cut, network, 0, count - 1),
			  2 * count - 1);
	for (size_t i = 0; i < G_N_ELEMENTS(threads); i++)
		threads[i] = g_thread_new(NULL, first_row, network);
	for (size_t i = 0; i < G_N_ELEMENTS(threads); i++) {
		const double *row = g_thread_join(threads[i]);

		ck_assert(row == first_row(network) && row[count - 1] == 0.25);
	}
}
END_TEST

START_TEST(only_machines_must_be_connected)
{
	const motley_vertex_t vertices[] = { { "a", 1, 0 },
					     { "b", 1, 0 },
					     { "island", 1, 0 } };
	motley_link_t link = { { 0, 1 }, 1, 0 };
	motley_network_t *network;
	motley_error_t err;

	ck_assert(!motley_network_create(&network, vertices, 3, 2, &link, 1,
					 &err));
	motley_network_destroy(network);
	ck_assert(motley_network_create(&network, vertices, 3, 3, &link, 1,
					&err));
	ck_assert(!network && strstr(err.text, "from a to island"));
	link.bandwidth = 0;
	ck_assert(motley_network_create(&network, vertices, 3, 2, &link, 1,
					&err));
	ck_assert(strstr(err.text, "link 1"));
}
END_TEST

UNIT_MAIN("network", structure_agrees_with_brute_force,
	  failure_probability_is_exact_on_trees_and_else_a_lower_bound,
	  a_pair_in_one_component_depends_on_itself_alone,
	  a_long_chain_serves_several_threads, only_machines_must_be_connected)
