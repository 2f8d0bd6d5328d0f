/* timeline.h - what is free on one node, from now on. */
#pragma once

#include "core/model/cluster.h"

typedef struct {
	double from; /* it lasts until the next step; the last one, for ever */
	motley_resources_t free;
} motley_step_t;

typedef struct {
	motley_step_t *steps;
	uint32_t count;
	uint32_t room;
} motley_timeline_t;

void motley_timeline_init(motley_timeline_t *line, double now,
			  motley_resources_t free_now);
void motley_timeline_clear(motley_timeline_t *line);

/* Free more from when on, which is no earlier than the last step. */
void motley_timeline_release(motley_timeline_t *line, double when,
			     motley_resources_t resources);

/* Take resources for a time. What is free may become negative. */
void motley_timeline_take(motley_timeline_t *line, double from, double until,
			  motley_resources_t resources);

/* What stays free from now until then. */
motley_resources_t motley_timeline_free_until(const motley_timeline_t *line,
					      double until);

/* The first start in [from, before) that has room; else INFINITY. */
double motley_timeline_earliest(const motley_timeline_t *line, double from,
				double before, double seconds,
				motley_resources_t need);
