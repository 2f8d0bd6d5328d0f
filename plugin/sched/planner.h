/* planner.h - the planner's thread. */
#pragma once

#include "plugin/hooks.h"

#include <glib.h>

typedef struct planner planner_t;

/* Returns at once; the thread sets the hooks when it is ready to plan. */
planner_t *planner_start(hooks_t *hooks);

/* Have motley.conf read again. */
void planner_reconfigure(planner_t *planner);

/* Call it with none of Slurm's locks held. */
void planner_stop(planner_t *planner);
