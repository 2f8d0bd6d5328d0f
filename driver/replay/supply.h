/* supply.h - what a replay knows of power, and when its nodes go to sleep. */
#pragma once

#include "driver/replay/stage.h"

/*
 * Set the scenario's power and suspend times, if the site or the jobs have
 * figures, and note what they lack. slurm_conf is the site's file.
 */
bool supply_connect(stage_t *stage, const char *slurm_conf,
		    motley_error_t *err);
