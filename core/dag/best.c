/* best.c - the default scheduler: a search that starts from the others. */
#include "core/dag/best.h"

#include "core/dag/dls.h"
#include "core/dag/list.h"

void motley_dag_best(motley_schedule_t *out, const motley_workflow_t *flow,
		     const motley_dag_options_t *options)
{
	g_autoptr(motley_schedule_t) other =
		motley_schedule_create(flow->tasks);
	motley_dag_options_t plain = *options;

	plain.algorithm = MOTLEY_DAG_DLS;
	motley_dag_heft(out, flow);
	motley_dag_dls(other, flow, &plain);
	if (other->length < out->length)
		motley_schedule_copy(out, other, flow->tasks);
}
