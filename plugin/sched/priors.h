/* priors.h - the failure rates that motley.conf gives to Slurm's nodes. */
#pragma once

#include "plugin/sched/inventory.h"

/*
 * Under the node read lock. Each returns a rate per second for every node
 * index, 0 where there is none. Release it with g_free().
 */
double *priors_of_nodes(const motley_config_t *config);

/* The sum over the switches above each node. */
double *priors_of_switches(const motley_config_t *config);
