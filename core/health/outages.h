/* outages.h - pick nodes' own failures out of all the times they are away. */
#pragma once

#include "core/health/health.h"

typedef enum {
	MOTLEY_NODE_SERVING,
	MOTLEY_NODE_SILENT,  /* it does not answer, but is not given up yet */
	MOTLEY_NODE_LOST,    /* given up, with nobody having asked for that */
	MOTLEY_NODE_EXCUSED, /* drained, set down, asleep, told to reboot */
} motley_condition_t;

typedef struct motley_outages motley_outages_t;

motley_outages_t *motley_outages_create(void);

/* booted is 0 if it is not known. */
void motley_outages_see(motley_outages_t *outages, const char *node,
			motley_condition_t condition, double booted,
			double now);

/* A job that began at start has vanished from the node. */
void motley_outages_note_lost_job(motley_outages_t *outages, const char *node,
				  double start, double now);

/*
 * After seeing every node: pass on the outages that are window seconds old.
 * Those that took most nodes within that time are dropped.
 */
void motley_outages_settle(motley_outages_t *outages, motley_health_t *health,
			   double window, double now);

/* Accepts NULL. */
void motley_outages_destroy(motley_outages_t *outages);
