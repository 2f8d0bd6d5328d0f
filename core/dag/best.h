/* best.h - the default scheduler: a search that starts from the others. */
#pragma once

#include "core/dag/workflow.h"

void motley_dag_best(motley_schedule_t *out, const motley_workflow_t *flow,
		     const motley_dag_options_t *options);
