/* scene.h - build small snapshots for the planner's tests. */
#pragma once

#include <math.h>

#include "core/plan/plan.h"

#define NOW 1000.0

enum {
	MOST_NODES = 16,
	MOST_TYPES = 4,
	MOST_JOBS = 64,
};

typedef struct {
	motley_node_t nodes[MOST_NODES];
	motley_cluster_t cluster;
	motley_job_t jobs[MOST_JOBS];
	motley_estimate_t etc[MOST_JOBS][MOST_TYPES];
	motley_estimate_t same_everywhere[MOST_TYPES];
	motley_running_t running[MOST_JOBS];
	motley_share_t shares[MOST_JOBS];
	motley_closure_t closures[MOST_NODES];
	motley_snapshot_t snapshot;
	motley_config_t *config;
	motley_plan_t *plan;
} scene_t;

static inline void scene_destroy(scene_t *scene)
{
	motley_plan_destroy(scene->plan);
	motley_config_destroy(scene->config);
	g_free(scene);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(scene_t, scene_destroy)

/* Node n has type n / per_type, and that is also its weight. */
static inline scene_t *scene_create(uint32_t types, uint32_t per_type,
				    int32_t cpus)
{
	scene_t *scene = g_new0(scene_t, 1);

	for (uint32_t n = 0; n < types * per_type; n++)
		scene->nodes[n] = (motley_node_t){
			.type = n / per_type,
			.weight = n / per_type,
			.capacity = { .cpus = cpus, .memory = 1000 },
			.cpu_unit = 1,
		};
	scene->cluster = (motley_cluster_t){ .nodes = scene->nodes,
					     .node_count = types * per_type,
					     .type_count = types };
	scene->snapshot = (motley_snapshot_t){ .now = NOW,
					       .cluster = &scene->cluster,
					       .jobs = scene->jobs,
					       .running = scene->running,
					       .closures = scene->closures };
	for (uint32_t t = 0; t < MOST_TYPES; t++)
		scene->same_everywhere[t].seconds = 1;
	motley_config_load(&scene->config, NULL, NULL);
	return scene;
}

static inline motley_estimate_t well_known(double seconds)
{
	return (motley_estimate_t){ .seconds = (float) seconds,
				    .spread = 0.01f,
				    .runs = 20 };
}

/* A job for one CPU, with its time on the first type and on the others. */
static inline motley_job_t *scene_queue(scene_t *scene, double first,
					double others)
{
	uint32_t index = scene->snapshot.job_count++;

	for (uint32_t t = 0; t < MOST_TYPES; t++)
		scene->etc[index][t] = well_known(t ? others : first);
	scene->jobs[index] = (motley_job_t){
		.id = index + 1,
		.priority = 1000,
		.program = index + 1,
		.eligible = NOW,
		.time_limit = 1e6,
		.request = { .min_nodes = 1,
			     .max_nodes = 1,
			     .cpus = 1,
			     .per_node.cpus = 1 },
		.etc = scene->etc[index],
	};
	return &scene->jobs[index];
}

static inline motley_job_t *widened(motley_job_t *job, uint32_t nodes)
{
	job->request.min_nodes = job->request.max_nodes = nodes;
	job->request.cpus = (int32_t) nodes;
	job->request.whole_nodes = true;
	return job;
}

static inline void scene_occupy(scene_t *scene, uint32_t node, int32_t cpus,
				double seconds)
{
	uint32_t index = scene->snapshot.running_count++;

	scene->shares[index] = (motley_share_t){ node, { .cpus = cpus } };
	scene->running[index] =
		(motley_running_t){ .time_limit = INFINITY,
				    .etc = scene->same_everywhere,
				    .estimate = well_known(seconds),
				    .shares = &scene->shares[index],
				    .share_count = 1 };
}

/* Every job may use every node. */
static inline void scene_plan(scene_t *scene)
{
	uint32_t all[MOST_NODES];
	motley_node_set_t *set;

	for (uint32_t n = 0; n < MOST_NODES; n++)
		all[n] = n;
	set = motley_node_set_create(&scene->cluster, all,
				     scene->cluster.node_count);
	scene->snapshot.node_sets = (const motley_node_set_t *const *) &set;
	scene->snapshot.node_set_count = 1;
	motley_plan_destroy(scene->plan);
	scene->plan = motley_plan_create(&scene->snapshot, scene->config);
	scene->snapshot.node_sets = NULL;
	motley_node_set_destroy(set);
}

static inline const motley_slot_t *slot_of(const scene_t *scene, uint32_t job)
{
	return motley_plan_slot(scene->plan, job);
}
