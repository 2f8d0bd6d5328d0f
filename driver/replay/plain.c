#include "driver/replay/plain.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/compare.h"
#include "driver/cluster/host_list.h"

enum {
	MOST_NODES = 100000,
};

/* From this time on, so much more is in use. */
typedef struct {
	double time;
	int32_t cpus, gpus;
} change_t;

static int32_t total(int32_t overall, int32_t each, uint32_t nodes)
{
	return (int32_t) MIN(MAX(overall, (int64_t) each * nodes), INT32_MAX);
}

motley_request_t plain_pool_request(const motley_request_t *request)
{
	uint32_t nodes = MAX(request->min_nodes, 1);
	motley_resources_t all = {
		.cpus = total(request->cpus, MAX(request->per_node.cpus, 1),
			      nodes),
		.gpus = total(request->gpus, request->per_node.gpus, nodes),
	};

	return (motley_request_t){ .min_nodes = 1,
				   .max_nodes = 1,
				   .cpus = all.cpus,
				   .cpus_per_task = 1,
				   .per_node = all };
}

static void widen(motley_resources_t *size, int64_t cpus, int64_t gpus)
{
	size->cpus = (int32_t) CLAMP(cpus, size->cpus, INT32_MAX / 2);
	size->gpus = (int32_t) CLAMP(gpus, size->gpus, INT32_MAX / 2);
}

/* Record an even share of the job, and widen *largest to hold it. */
static void add_use(GArray *changes, motley_resources_t *largest,
		    const workload_job_t *job, uint32_t parts)
{
	motley_resources_t all = plain_pool_request(&job->request).per_node;
	double start = isnan(job->start) ? job->eligible : job->start;
	int32_t cpus = (int32_t) ceil((double) all.cpus / parts);
	int32_t gpus = (int32_t) ceil((double) all.gpus / parts);
	change_t pair[] = { { start, cpus, gpus },
			    { start + job->seconds, -cpus, -gpus } };

	g_array_append_vals(changes, pair, 2);
	widen(largest, cpus, gpus);
}

static int compare_changes(const void *a, const void *b)
{
	const change_t *x = a, *y = b;

	MOTLEY_ORDER_BY(x->time, y->time);
	MOTLEY_ORDER_BY(x->cpus, y->cpus);
	return 0;
}

static motley_resources_t peak_of(GArray *changes)
{
	motley_resources_t peak = { 0 };
	int64_t cpus = 0, gpus = 0;

	g_array_sort(changes, compare_changes);
	for (guint i = 0; i < changes->len; i++) {
		cpus += g_array_index(changes, change_t, i).cpus;
		gpus += g_array_index(changes, change_t, i).gpus;
		widen(&peak, cpus, gpus);
	}
	return peak;
}

/* Each node's changes by its name; empty if the lists say too little. */
static GHashTable *use_by_node(motley_resources_t *largest, const GArray *jobs)
{
	GHashTable *use = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
						(GDestroyNotify) g_array_unref);
	guint listed = 0;

	for (guint i = 0; i < jobs->len && g_hash_table_size(use) <= MOST_NODES;
	     i++) {
		const workload_job_t *job =
			&g_array_index(jobs, workload_job_t, i);
		g_auto(GStrv) names =
			job->nodes ? host_list_expand(job->nodes, NULL) : NULL;
		guint count = names ? g_strv_length(names) : 0;

		listed += count > 0;
		for (guint n = 0; n < count; n++) {
			GArray *changes = g_hash_table_lookup(use, names[n]);

			if (!changes) {
				changes = g_array_new(FALSE, FALSE,
						      sizeof(change_t));
				g_hash_table_insert(use, g_strdup(names[n]),
						    changes);
			}
			add_use(changes, largest, job, count);
		}
	}
	if (listed <= jobs->len / 2 || g_hash_table_size(use) > MOST_NODES)
		g_hash_table_remove_all(use);
	return use;
}

static int compare_names(const void *a, const void *b)
{
	const char *x = *(char *const *) a, *y = *(char *const *) b;

	return strverscmp(x, y);
}

static int compare_cpus(const void *a, const void *b)
{
	MOTLEY_ORDER_BY(((const motley_resources_t *) a)->cpus,
			((const motley_resources_t *) b)->cpus);
	return 0;
}

/* A node holds the median node's peak, and any one job's share. */
static site_t *infer_nodes(GHashTable *use, motley_resources_t size,
			   GPtrArray *notes)
{
	guint count;
	g_autofree const char **names =
		(const char **) g_hash_table_get_keys_as_array(use, &count);
	g_autofree motley_resources_t *peaks = g_new(motley_resources_t, count);

	qsort(names, count, sizeof(*names), compare_names);
	for (guint n = 0; n < count; n++) {
		peaks[n] = peak_of(g_hash_table_lookup(use, names[n]));
		widen(&size, 0, peaks[n].gpus);
	}
	qsort(peaks, count, sizeof(*peaks), compare_cpus);
	widen(&size, peaks[count / 2].cpus, 0);
	g_ptr_array_add(
		notes,
		g_strdup_printf(
			"Without --cluster, the cluster is inferred from the history's node lists: equal nodes (%u) of %d CPUs and %d GPUs, with no partitions and no limit on memory.",
			count, size.cpus, size.gpus));
	return site_create_plain(names, count, size);
}

static motley_resources_t infer_pool(const GArray *jobs, GPtrArray *notes)
{
	g_autoptr(GArray) changes = g_array_new(FALSE, FALSE, sizeof(change_t));
	motley_resources_t size = { 0 }, peak;
	bool has_starts = false;

	for (guint i = 0; i < jobs->len; i++) {
		const workload_job_t *job =
			&g_array_index(jobs, workload_job_t, i);

		add_use(changes, &size, job, 1);
		has_starts |= !isnan(job->start);
	}
	peak = peak_of(changes);
	widen(&size, peak.cpus, peak.gpus);
	g_ptr_array_add(
		notes,
		g_strdup_printf(
			"Without --cluster, the cluster is inferred from the history's peak use: one pool of %d CPUs and %d GPUs.%s",
			size.cpus, size.gpus,
			has_starts
				? ""
				: " It has no start times, so that is enough for no job to wait."));
	return size;
}

site_t *plain_infer(bool *pooled, const workload_t *workload, GPtrArray *notes)
{
	static const char *const pool[] = { "pool" };
	motley_resources_t size = { 0 };
	g_autoptr(GHashTable) use = use_by_node(&size, workload->jobs);

	*pooled = workload->processors || !g_hash_table_size(use);
	if (!*pooled)
		return infer_nodes(use, size, notes);
	if (workload->processors)
		size = (motley_resources_t){
			.cpus = (int32_t) MIN(workload->processors, INT32_MAX)
		};
	else
		size = infer_pool(workload->jobs, notes);
	return site_create_plain(pool, 1, size);
}
