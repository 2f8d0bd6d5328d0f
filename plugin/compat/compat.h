/* compat.h - Slurm's headers, and all that differs between its releases. */
#pragma once

#include "config.h"

#include "slurm/slurm.h"
#include "slurm/slurm_errno.h"
#include "src/common/assoc_mgr.h"
#include "src/common/gres.h"
#include "src/common/job_resources.h"
#include "src/common/read_config.h"
#include "src/common/run_in_daemon.h"
#include "src/common/select.h"
#include "src/common/uid.h"
#include "src/common/xmalloc.h"
#include "src/common/xstring.h"
#include "src/slurmctld/job_scheduler.h"
#include "src/slurmctld/licenses.h"
#include "src/slurmctld/locks.h"
#include "src/slurmctld/node_scheduler.h"
#include "src/slurmctld/reservation.h"
#include "src/slurmctld/slurmctld.h"
#include "src/slurmctld/srun_comm.h"
#include "src/slurmctld/state_save.h"

/* GLib defines them again. */
#undef MIN
#undef MAX

#if SLURM_VERSION_NUMBER >= SLURM_VERSION_NUM(23, 2, 0) || \
	SLURM_VERSION_NUMBER < SLURM_VERSION_NUM(22, 5, 0)
#error "motley's plugins support Slurm 22.05"
#endif

typedef struct job_details job_details_t;

/* What select_p_job_test takes after the list of jobs to preempt. */
#define COMPAT_TEST_PARAMETERS bitstr_t *excluded_cores
#define COMPAT_TEST_ARGUMENTS(from) from excluded_cores
#define COMPAT_TEST_FIELDS bitstr_t *excluded_cores

/* The select operations that go straight to Slurm's own plugin. */
#define COMPAT_FORWARDED_SELECT_OPERATIONS(X) \
	X(state_save);                        \
	X(state_restore);                     \
	X(job_init);                          \
	X(node_init);                         \
	X(job_begin);                         \
	X(job_ready);                         \
	X(job_expand);                        \
	X(job_resized);                       \
	X(job_signal);                        \
	X(job_suspend);                       \
	X(job_resume);                        \
	X(step_pick_nodes);                   \
	X(step_start);                        \
	X(step_finish);                       \
	X(select_nodeinfo_pack);              \
	X(select_nodeinfo_unpack);            \
	X(select_nodeinfo_alloc);             \
	X(select_nodeinfo_free);              \
	X(select_nodeinfo_set_all);           \
	X(select_nodeinfo_set);               \
	X(select_nodeinfo_get);               \
	X(select_jobinfo_alloc);              \
	X(select_jobinfo_free);               \
	X(select_jobinfo_set);                \
	X(select_jobinfo_get);                \
	X(select_jobinfo_copy);               \
	X(select_jobinfo_pack);               \
	X(select_jobinfo_unpack);             \
	X(select_jobinfo_sprint);             \
	X(select_jobinfo_xstrdup);            \
	X(get_info_from_plugin);              \
	X(update_node_config);                \
	X(reconfigure);                       \
	X(resv_test)

#define COMPAT_LOCKS(jobs_and_nodes)                   \
	((slurmctld_lock_t){ .conf = READ_LOCK,        \
			     .job = (jobs_and_nodes),  \
			     .node = (jobs_and_nodes), \
			     .part = READ_LOCK,        \
			     .fed = READ_LOCK })

/* Slurm's last checks, then the allocation. */
static inline int compat_select_nodes(job_record_t *job)
{
	return select_nodes(job, false, NULL, NULL, false,
			    SLURMDB_JOB_FLAG_SCHED);
}

/* The plugins are loaded well before the controller can start a job. */
static inline bool compat_controller_is_up(void)
{
	return slurmctld_config.thread_id_rpc &&
	       !slurmctld_config.shutdown_time &&
	       !slurmctld_config.scheduling_disabled;
}
