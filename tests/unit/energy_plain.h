/* energy_plain.h - the energy model and Bottoms-Up, one sample at a time. */
#pragma once

#include "core/energy/offline/search.h"

motley_energy_point_t plain_evaluate(const motley_energy_model_t *model,
				     const motley_agenda_t *agenda,
				     const motley_row_t *block, int sample);

/* Over all of the lab's samples. */
motley_energy_point_t plain_mean(const motley_lab_t *lab,
				 const motley_agenda_t *agenda);

/* Tries every task of a level on every core, in every P-state and sample. */
motley_agenda_t *plain_bu_rb(const motley_lab_t *lab);
