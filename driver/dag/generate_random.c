#include "driver/dag/generate_random.h"

#include <math.h>

#define MEGABIT (1e6 / 8)

graph_recipe_t graph_recipe_defaults(void)
{
	return (graph_recipe_t){
		.tasks = 30, .parents = 3, .ccr = 1, .bandwidth = 5.5 * MEGABIT
	};
}

static double draw_seconds(GRand *random)
{
	return round(60 * g_rand_double_range(random, 10, 120));
}

static uint32_t draw_below(GRand *random, uint32_t limit)
{
	return (uint32_t) g_rand_int_range(random, 0, (gint32) limit);
}

/* Returns their mean. */
static double draw_times(double *times, uint32_t count, GRand *random)
{
	double sum = 0;

	for (uint32_t m = 0; m < count; m++)
		sum += times[m] = draw_seconds(random);
	return sum / count;
}

motley_graph_t random_graph(const graph_recipe_t *recipe, GRand *random)
{
	uint32_t tasks = recipe->tasks, machines = recipe->machines, count = 0;
	double *seconds = g_new(double, tasks);
	double *times = g_new(double, (size_t) tasks *machines);
	motley_edge_t *edges =
		g_new(motley_edge_t, (size_t) tasks * recipe->parents);
	g_autofree uint32_t *last_child = g_new0(uint32_t, tasks);

	for (uint32_t t = 0; t < tasks; t++)
		seconds[t] = machines
				     ? draw_times(&times[(size_t) t * machines],
						  machines, random)
				     : draw_seconds(random);
	for (uint32_t child = 1; child < tasks; child++) {
		uint32_t wanted = 1 + draw_below(random, recipe->parents);

		for (wanted = MIN(wanted, child); wanted;) {
			uint32_t parent = draw_below(random, child);
			double mean = recipe->ccr * seconds[parent] *
				      recipe->bandwidth;

			if (last_child[parent] == child)
				continue;
			last_child[parent] = child;
			edges[count++] = (motley_edge_t){
				parent, child,
				round(mean * g_rand_double_range(random, 0, 2))
			};
			wanted--;
		}
	}
	return (motley_graph_t){ .task_count = tasks,
				 .seconds = seconds,
				 .times = times,
				 .edge_count = count,
				 .edges = edges };
}

void random_graph_clear(motley_graph_t *graph)
{
	g_free((void *) graph->seconds);
	g_free((void *) graph->times);
	g_free((void *) graph->edges);
}

network_recipe_t network_recipe_defaults(void)
{
	return (network_recipe_t){ .machines = 10,
				   .switches = 20,
				   .extra_links = 10 };
}

uint32_t random_network_room(uint32_t switches)
{
	return switches < 3 ? 0 : (switches - 1) * (switches - 2) / 2;
}

static double draw_failure_rate(GRand *random)
{
	return g_rand_double_range(random, 1e-4, 1e-3) / 3600;
}

static void add_link(GArray *links, uint32_t a, uint32_t b, GRand *random)
{
	motley_link_t link = { .ends = { a, b } };

	link.bandwidth = g_rand_double_range(random, 1, 10) * MEGABIT;
	link.failure_rate = draw_failure_rate(random);
	g_array_append_val(links, link);
}

/* A tree first, then the extra links; no two switches are joined twice. */
static void join_switches(GArray *links, const network_recipe_t *recipe,
			  GRand *random)
{
	uint32_t count = recipe->switches, first = recipe->machines;
	g_autofree bool *joined = g_new0(bool, (size_t) count *count);

	for (uint32_t made = 1; made < count + recipe->extra_links;) {
		uint32_t a = made < count ? made : draw_below(random, count);
		uint32_t b = draw_below(random, MIN(made, count));

		if (a <= b || joined[a * count + b])
			continue;
		joined[a * count + b] = true;
		add_link(links, first + b, first + a, random);
		made++;
	}
}

motley_network_t *random_network(const network_recipe_t *recipe, GRand *random)
{
	uint32_t machines = recipe->machines;
	uint32_t count = machines + recipe->switches;
	g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
	g_autofree motley_vertex_t *vertices = g_new(motley_vertex_t, count);
	g_autoptr(GArray) links =
		g_array_new(FALSE, FALSE, sizeof(motley_link_t));
	motley_network_t *network;

	for (uint32_t v = 0; v < count; v++) {
		g_ptr_array_add(
			names, v < machines ? g_strdup_printf("m%u", v + 1)
					    : g_strdup_printf(
						      "s%u", v - machines + 1));
		vertices[v].name = names->pdata[v];
		vertices[v].speed = g_rand_double_range(random, 0.5, 1.5);
		vertices[v].failure_rate = draw_failure_rate(random);
	}
	for (uint32_t m = 0; m < machines; m++)
		add_link(links, m,
			 machines + draw_below(random, recipe->switches),
			 random);
	join_switches(links, recipe, random);
	motley_network_create(&network, vertices, count, machines,
			      (void *) links->data, links->len, NULL);
	return network;
}
