#include "hwloc_probe/record.h"

#include <glib.h>

/* A socket that is offline stays in the topology if it has memory. */
static int count_working(hwloc_topology_t topology, hwloc_obj_type_t type)
{
	hwloc_obj_t at = NULL;
	int count = 0;

	while ((at = hwloc_get_next_obj_by_type(topology, type, at)))
		count += !hwloc_bitmap_iszero(at->cpuset);
	return count;
}

/* hwloc notes the model on the socket, or on the machine if it sees none. */
static json_object *cpu_model(hwloc_topology_t topology)
{
	hwloc_obj_t at = hwloc_get_obj_by_type(topology, HWLOC_OBJ_PU, 0);

	for (; at; at = at->parent) {
		const char *model = hwloc_obj_get_info_by_name(at, "CPUModel");

		if (model) {
			g_autofree char *text = g_utf8_make_valid(model, -1);

			return json_object_new_string(g_strstrip(text));
		}
	}
	return NULL;
}

static void add_number(json_object *record, const char *key, uint64_t value)
{
	json_object_object_add(record, key, json_object_new_uint64(value));
}

json_object *record_create(hwloc_topology_t topology)
{
	json_object *record = json_object_new_object();
	int sockets = count_working(topology, HWLOC_OBJ_PACKAGE);
	int cores = count_working(topology, HWLOC_OBJ_CORE);
	int threads = count_working(topology, HWLOC_OBJ_PU);

	/* Some virtual machines show neither sockets nor cores. */
	add_number(record, "sockets", sockets ? sockets : 1);
	add_number(record, "cores", cores ? cores : threads);
	add_number(record, "threads", threads);
	add_number(record, "numa_nodes",
		   hwloc_get_nbobjs_by_type(topology, HWLOC_OBJ_NUMANODE));
	add_number(record, "memory_bytes",
		   hwloc_get_root_obj(topology)->total_memory);
	json_object_object_add(record, "cpu_model", cpu_model(topology));
	return record;
}
