#include "driver/dag/energy_nodes.h"

#include <math.h>

/* The middle of each range in Young et al., 2013. */
#define PAPER_PSTATES 5
#define PAPER_SPEED_STEP 1.2
#define PAPER_CORE_WATTS 130.0
#define PAPER_HIGH_VOLTS 1.475
#define PAPER_LOW_VOLTS 1.075
#define PAPER_G1_SHARE 0.1

const motley_power_t *dag_machine_power(const dag_problem_t *problem,
					uint32_t machine)
{
	static const motley_power_t unknown;
	const site_t *site = problem->site;

	return site && site->power
		       ? &site->power[site->cluster.nodes[machine].type]
		       : &unknown;
}

static uint32_t cores_of(const motley_energy_node_t *node)
{
	return node->processors * node->cores_per_processor;
}

static void use_paper_states(motley_energy_node_t *node)
{
	node->pstate_count = PAPER_PSTATES;
	for (uint32_t p = 0; p < PAPER_PSTATES; p++) {
		double volts = PAPER_HIGH_VOLTS -
			       (PAPER_HIGH_VOLTS - PAPER_LOW_VOLTS) * p /
				       (PAPER_PSTATES - 1);

		node->pstate_speed[p] = 1 / pow(PAPER_SPEED_STEP, p);
		node->pstate_watts[p] = PAPER_CORE_WATTS *
					node->pstate_speed[p] *
					pow(volts / PAPER_HIGH_VOLTS, 2);
	}
	node->memory = (motley_device_t){ 4, 2 };
	node->disk = (motley_device_t){ 9.5, 7 };
	node->nic = (motley_device_t){ 6, 1.5 };
}

/* A site's watts are for the whole node, so the devices add nothing. */
static void use_site_states(motley_energy_node_t *node,
			    const motley_power_t *power)
{
	double assumed =
		power->watts.count ? 0 : PAPER_CORE_WATTS * cores_of(node);

	node->pstate_count = MAX(power->mhz.count, 1);
	for (uint32_t p = 0; p < node->pstate_count; p++) {
		node->pstate_speed[p] = 1 / motley_power_slowdown(power, p);
		node->pstate_watts[p] =
			motley_power_watts(power, p, assumed) / cores_of(node);
	}
}

/* Choose the shares that make an idle and a sleeping node draw as stated. */
static void fit_rest(motley_energy_node_t *node, const motley_power_t *power)
{
	double devices = node->memory.idle + node->disk.idle + node->nic.idle;
	double cores =
		cores_of(node) * node->pstate_watts[node->pstate_count - 1];

	if (power->idle_watts > 0)
		node->c1_share =
			CLAMP((power->idle_watts - devices) / cores, 0, 1);
	if (power->sleep_watts > 0)
		node->g1_share = power->sleep_watts /
				 fmax(power->sleep_watts,
				      devices + node->c1_share * cores);
}

motley_energy_node_t dag_energy_node(const dag_problem_t *problem,
				     uint32_t machine, double c1_share,
				     double interference)
{
	const motley_power_t *power = dag_machine_power(problem, machine);
	site_layout_t layout = { 1, 1 };
	motley_energy_node_t node = {
		.speed =
			motley_network_vertex(problem->network, machine)->speed,
		.c1_share = c1_share,
		.g1_share = PAPER_G1_SHARE,
		.interference = interference,
	};

	if (problem->site)
		layout = g_array_index(problem->site->layouts, site_layout_t,
				       machine);
	node.processors = layout.sockets;
	node.cores_per_processor = layout.cores_per_socket;
	if (power->mhz.count || power->watts.count)
		use_site_states(&node, power);
	else
		use_paper_states(&node);
	fit_rest(&node, power);
	return node;
}
