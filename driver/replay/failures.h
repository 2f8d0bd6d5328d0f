/* failures.h - a list of node failures to replay: rows of node,start,end. */
#pragma once

#include "driver/cluster/site.h"

/* An array of sim_outage_t, in order of start. NULL on failure. */
GArray *failures_read(const char *path, const site_t *site,
		      motley_error_t *err);
