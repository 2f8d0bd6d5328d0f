/* energy_nodes.h - a problem's machines as the energy model sees them. */
#pragma once

#include "core/energy/offline/energy.h"
#include "driver/dag/problem.h"

/* What motley.conf says of a machine; all zero if nothing. */
const motley_power_t *dag_machine_power(const dag_problem_t *problem,
					uint32_t machine);

/* c1_share applies unless motley.conf gives IdleWatts. */
motley_energy_node_t dag_energy_node(const dag_problem_t *problem,
				     uint32_t machine, double c1_share,
				     double interference);
