/* dls.h - dynamic level scheduling, plain and reliable. */
#pragma once

#include "core/dag/workflow.h"

/* options->algorithm is DLS or one of the RDLS. */
void motley_dag_dls(motley_schedule_t *out, const motley_workflow_t *flow,
		    const motley_dag_options_t *options);
