/* since_24_11.h - for compat.h alone; release_22_05.h explains each name. */
#pragma once

typedef hostlist_t *compat_hostlist_t;
typedef list_itr_t *compat_iterator_t;

#define COMPAT_TEST_PARAMETERS resv_exc_t *excluded, will_run_data_t *will_run
#define COMPAT_TEST_FIELDS    \
	resv_exc_t *excluded; \
	will_run_data_t *will_run
#define COMPAT_TEST_ARGUMENTS(from) from excluded, from will_run

#define compat_node_address topology_g_get_node_addr

#define COMPAT_FIXED_FREQUENCY_GOVERNOR CPU_FREQ_USERSPACE

static inline int compat_select_nodes(job_record_t *job)
{
	job_node_select_t selection = { .job_ptr = job };

	return select_nodes(&selection, false, false, SLURMDB_JOB_FLAG_SCHED);
}

static inline bitstr_t *compat_host_bitmap(char *hosts)
{
	bitstr_t *nodes = NULL;

	node_name2bitmap(hosts, true, &nodes, NULL);
	return nodes;
}

static inline bool compat_job_is_special(const job_record_t *job)
{
	return job->qos_list || job->extra_constraints ||
	       job->details->segment_size || job->details->job_size_bitmap;
}
