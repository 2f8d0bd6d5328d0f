/* compat.h - Slurm's headers, and all that differs between its releases. */
#pragma once

#include "config.h"

#include "slurm/slurm.h"
#include "slurm/slurm_errno.h"

#define SLURM_SINCE(year, month) \
	(SLURM_VERSION_NUMBER >= SLURM_VERSION_NUM(year, month, 0))

#if !SLURM_SINCE(22, 5) || (SLURM_SINCE(23, 2) && !SLURM_SINCE(24, 11))
#error "motley's plugins support Slurm 22.05, and 24.11 or later"
#endif

#include "src/common/assoc_mgr.h"
#include "src/common/job_resources.h"
#include "src/common/read_config.h"
#include "src/common/uid.h"
#include "src/common/xmalloc.h"
#include "src/common/xstring.h"
#include "src/slurmctld/job_scheduler.h"
#include "src/slurmctld/licenses.h"
#include "src/slurmctld/locks.h"
#include "src/slurmctld/node_scheduler.h"
#include "src/slurmctld/reservation.h"
#include "src/slurmctld/slurmctld.h"
#include "src/slurmctld/state_save.h"

#if SLURM_SINCE(24, 11)
#include "src/common/job_features.h"
#include "src/common/node_features.h"
#include "src/interfaces/gres.h"
#include "src/interfaces/select.h"
#include "src/interfaces/topology.h"
#include "src/slurmctld/proc_req.h"
#else
#include "src/common/gres.h"
#include "src/common/select.h"
#include "src/common/slurm_topology.h"
#include "src/slurmctld/srun_comm.h"
#endif

/* GLib defines them again. */
#undef MIN
#undef MAX

#if SLURM_SINCE(24, 11)
#include "plugin/compat/since_24_11.h"
#else
#include "plugin/compat/release_22_05.h"
#endif

/* The select operations, of any release, that go straight to Slurm's own. */
#define COMPAT_FORWARDED_SELECT_OPERATIONS(X) \
	X(state_save);                        \
	X(state_restore);                     \
	X(job_init);                          \
	X(node_init);                         \
	X(job_begin);                         \
	X(job_ready);                         \
	X(job_expand);                        \
	X(job_resized);                       \
	X(job_mem_reduce);                    \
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

#if SLURM_SINCE(25, 11)
#define CR_MEMORY SELECT_MEMORY
#define CR_SOCKET SELECT_SOCKET
#endif

static inline slurmctld_lock_t compat_locks(lock_level_t jobs_and_nodes)
{
	slurmctld_lock_t locks = { .conf = READ_LOCK,
				   .job = jobs_and_nodes,
				   .node = jobs_and_nodes,
				   .part = READ_LOCK,
				   .fed = READ_LOCK };

#if SLURM_SINCE(26, 5)
	if (jobs_and_nodes == WRITE_LOCK)
		locks.select_node = WRITE_LOCK;
#endif
	return locks;
}

/*
 * The plugins are loaded well before the controller can start a job. The
 * thread that purges files is the last that it creates.
 */
static inline bool compat_controller_is_up(void)
{
	return slurmctld_config.thread_id_purge_files &&
	       !slurmctld_config.shutdown_time &&
	       !slurmctld_config.scheduling_disabled;
}
