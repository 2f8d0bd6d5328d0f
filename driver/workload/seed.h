/* seed.h - add the jobs of a workload to a site's history. */
#pragma once

#include "driver/cluster/site.h"
#include "driver/workload/workload.h"

typedef struct {
	size_t added;
	size_t known;	/* the history had them already */
	size_t too_old; /* also counted as skipped */
	size_t untyped; /* of those added: they spanned several node types */
} seed_result_t;

/*
 * Jobs that are left out are counted in workload. The history keeps the newest
 * max_runs, or as many as it has now if that is more.
 */
motley_status_t seed_history(seed_result_t *out, const char *path,
			     workload_t *workload, const site_t *site,
			     guint max_runs, double now, motley_error_t *err);
