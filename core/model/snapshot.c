#include "core/model/snapshot.h"

#include <glib.h>

uint32_t motley_program_id(const motley_job_class_t *job_class)
{
	return g_str_hash(job_class->user) * 1000003 +
	       g_str_hash(job_class->program);
}

void motley_running_describe(motley_running_t *job,
			     const motley_job_class_t *job_class,
			     const motley_estimate_t *etc,
			     const motley_cluster_t *cluster)
{
	job->program = motley_program_id(job_class);
	job->etc = etc;
	job->estimate = etc[0];
	for (uint32_t s = 0; s < job->share_count; s++) {
		const motley_estimate_t *here =
			&etc[cluster->nodes[job->shares[s].node].type];

		if (!s || here->seconds > job->estimate.seconds)
			job->estimate = *here;
	}
}
