/* map.h - map independent tasks onto machines. */
#pragma once

#include <stdbool.h>

#include "core/error.h"
#include "core/model/matrix.h"

typedef enum {
	MOTLEY_MAP_BEST,
	MOTLEY_MAP_MET,
	MOTLEY_MAP_MCT,
	MOTLEY_MAP_OLB,
	MOTLEY_MAP_MIN_MIN,
	MOTLEY_MAP_MAX_MIN,
	MOTLEY_MAP_SUFFERAGE,
	MOTLEY_MAP_SWA,
	MOTLEY_MAP_KPB,
	MOTLEY_MAP_GENITOR,
	MOTLEY_MAP_QOS_MIN_MIN,
	MOTLEY_MAP_QOS_PRIORITY_GROUPING,
	MOTLEY_MAP_QOS_SUFFERAGE,
	MOTLEY_MAP_ALGORITHMS,
} motley_map_algorithm_t;

/* In the order of the enum. */
#define MOTLEY_MAP_NAMES                                                       \
	"best", "met", "mct", "olb", "min-min", "max-min", "sufferage", "swa", \
		"kpb", "genitor", "qos-min-min", "qos-priority-grouping",      \
		"qos-sufferage"

typedef enum {
	MOTLEY_TIES_LOWEST,
	MOTLEY_TIES_HIGHEST,
	MOTLEY_TIES_RANDOM,
} motley_ties_t;

#define MOTLEY_ALL_ITERATIONS UINT32_MAX

typedef struct {
	motley_map_algorithm_t algorithm;
	motley_ties_t ties;
	uint32_t seed;
	uint32_t iterations; /* times the last machine is frozen; 0 for none */
	bool seeded;	     /* an iteration is kept only if it is no worse */
	double percent;	     /* of the machines, for kpb */
	double low, high;    /* swa's thresholds */
	double time_limit;   /* seconds; 0 for a fixed effort, which repeats */
	uint32_t threads;    /* the most that may run at once, ours included */
} motley_map_options_t;

typedef struct {
	uint32_t *machine; /* for each task */
	uint32_t *order;   /* all tasks; a machine runs its own in this order */
	double *finish; /* for each machine; its ready time if it has no task */
	double makespan;    /* the latest of those */
	double lower_bound; /* on any mapping's makespan; NAN if not computed */
} motley_mapping_t;

motley_map_options_t motley_map_defaults(void);

/*
 * Fails if a task fits nowhere. On success the caller releases *out with
 * motley_mapping_destroy(); on failure it is NULL.
 */
motley_status_t motley_map(motley_mapping_t **out,
			   const motley_matrix_t *matrix,
			   const motley_map_options_t *options,
			   motley_error_t *err);

/* Accepts NULL. */
void motley_mapping_destroy(motley_mapping_t *mapping);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(motley_mapping_t, motley_mapping_destroy)
