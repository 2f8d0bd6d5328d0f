#include "core/plan/order.h"

#include "core/compare.h"

static int compare_jobs(const void *left, const void *right, void *data)
{
	const motley_job_t *jobs = data;
	const motley_job_t *a = &jobs[*(const uint32_t *) left];
	const motley_job_t *b = &jobs[*(const uint32_t *) right];

	MOTLEY_ORDER_BY(a->blocked, b->blocked);
	MOTLEY_ORDER_BY(b->tier, a->tier);
	MOTLEY_ORDER_BY(b->priority, a->priority);
	MOTLEY_ORDER_BY(a->id, b->id);
	return 0;
}

uint32_t *motley_order_by_priority(const motley_snapshot_t *snapshot)
{
	uint32_t *order = g_new(uint32_t, snapshot->job_count);

	for (uint32_t j = 0; j < snapshot->job_count; j++)
		order[j] = j;
	g_qsort_with_data(order, (int) snapshot->job_count, sizeof(*order),
			  compare_jobs, (void *) snapshot->jobs);
	return order;
}

bool motley_order_is_overdue(const motley_job_t *job, double now,
			     const motley_config_t *config)
{
	return !job->blocked && now - job->eligible >= config->overtake_time;
}

uint32_t motley_order_band(const uint32_t *order, uint32_t count,
			   const motley_snapshot_t *snapshot,
			   const motley_config_t *config)
{
	const motley_job_t *first = &snapshot->jobs[order[0]];
	uint32_t size = 0;

	while (size < count) {
		const motley_job_t *job = &snapshot->jobs[order[size]];

		if (job->tier != first->tier ||
		    2 * (uint64_t) job->priority < first->priority ||
		    motley_order_is_overdue(job, snapshot->now, config))
			break;
		size++;
	}
	return MAX(size, 1);
}
