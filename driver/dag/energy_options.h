/* energy_options.h - the options of motley dag that concern energy. */
#pragma once

#include <stdbool.h>

#include "core/energy/offline/energy.h"

typedef struct {
	char *deadline, *budget, *samples, *variation, *c1, *interference;
} energy_texts_t;

typedef struct {
	motley_energy_options_t search;
	double deadline, budget; /* INFINITY if not given */
	double variation, c1_share, interference;
} energy_request_t;

/* Gives the defaults to what was not typed. On a bad value, says why. */
bool energy_options_check(energy_request_t *out, const energy_texts_t *text);
