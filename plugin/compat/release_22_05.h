/* release_22_05.h - for compat.h alone. */
#pragma once

typedef struct job_details job_details_t;
typedef struct xlist list_t;
typedef hostlist_t compat_hostlist_t;
typedef ListIterator compat_iterator_t;

/* What select_p_job_test takes after the list of jobs to preempt. */
#define COMPAT_TEST_PARAMETERS bitstr_t *excluded_cores
#define COMPAT_TEST_FIELDS bitstr_t *excluded_cores
#define COMPAT_TEST_ARGUMENTS(from) from excluded_cores

/* The switches above a node, as in SLURM_TOPOLOGY_ADDR. */
#define compat_node_address slurm_topo_get_node_addr

/* The governor that goes with a plain --cpu-freq=KHZ. */
#define COMPAT_FIXED_FREQUENCY_GOVERNOR NO_VAL

/* Slurm's last checks, then the allocation. */
static inline int compat_select_nodes(job_record_t *job)
{
	return select_nodes(job, false, NULL, NULL, false,
			    SLURMDB_JOB_FLAG_SCHED);
}

/* A new bitmap of those of the hosts that exist. */
static inline bitstr_t *compat_host_bitmap(char *hosts)
{
	bitstr_t *nodes = NULL;

	node_name2bitmap(hosts, true, &nodes);
	return nodes;
}

/* Whether it uses an option that only this release has, and the plan ignores.
 */
static inline bool compat_job_is_special(const job_record_t *job)
{
	(void) job;
	return false;
}
