/* hardware.h - what Slurm makes of a NodeName= line. */
#pragma once

#include "core/model/cluster.h"
#include "core/model/node_type.h"
#include "driver/cluster/conf_file.h"

/* The keys that say what a node is, and those that only matter on its site. */
#define HARDWARE_KEYS                                               \
	"Boards|CoresPerSocket|CPUs|Feature|Gres|Procs|RealMemory|" \
	"Sockets|SocketsPerBoard|ThreadsPerCore|TmpDisk|Weight"
#define HARDWARE_SITE_KEYS                                                    \
	"BcastAddr|CoreSpecCount|CpuBind|CPUSpecList|GresConf|MemSpecLimit|"  \
	"NodeAddr|NodeHostname|Parameters|Port|Reason|RestrictedCoresPerGPU|" \
	"State|SuspendTime|Topology|TRESWeights"

/* Fills all of node but its type and GPUs, and the numbers of hardware. */
motley_status_t hardware_measure(motley_node_t *node,
				 motley_hardware_t *hardware,
				 const conf_line_t *line, bool by_socket,
				 motley_error_t *err);

/* One entry of Gres=, which is NAME[:TYPE][:no_consume][:COUNT]. */
typedef struct {
	char name[64];
	char type[64];	/* may be empty */
	uint64_t count; /* without its suffix, such as G */
} gres_entry_t;

gres_entry_t hardware_gres_entry(const char *entry);
