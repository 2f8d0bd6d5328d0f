#include "core/model/request.h"

#include <glib.h>

static int64_t divide_up(int64_t total, int64_t parts)
{
	return (total + parts - 1) / parts;
}

static int32_t round_up(int64_t count, int32_t unit)
{
	return (int32_t) (unit > 1 ? divide_up(count, unit) * unit : count);
}

int32_t motley_request_usable_cpus(const motley_request_t *request,
				   const motley_node_t *node,
				   motley_resources_t room)
{
	int32_t cpus = room.cpus / (request->whole_cores ? node->cpu_unit : 1);

	if (!motley_resources_cover(room, request->per_node))
		return 0;
	if (request->memory_per_cpu)
		cpus = MIN(cpus, room.memory / request->memory_per_cpu);
	if (cpus < request->per_node.cpus)
		return 0;
	return request->cpus_per_task > 1 ? cpus - cpus % request->cpus_per_task
					  : cpus;
}

motley_resources_t motley_request_take(const motley_request_t *request,
				       const motley_node_t *node, int32_t cpus,
				       int32_t gpus)
{
	motley_resources_t take = request->per_node;
	int64_t memory;

	if (request->whole_nodes)
		return node->capacity;
	cpus = MAX(take.cpus, cpus);
	take.cpus = MIN(request->whole_cores ? cpus * node->cpu_unit
					     : round_up(cpus, node->cpu_unit),
			node->capacity.cpus);
	take.gpus = MAX(take.gpus, gpus);
	memory = MAX(take.memory,
		     (int64_t) (request->whole_cores ? cpus : take.cpus) *
			     request->memory_per_cpu);
	take.memory = request->all_memory
			      ? node->capacity.memory
			      : (int32_t) MIN(memory, node->capacity.memory);
	return take;
}

bool motley_request_shape(motley_shape_t *out, const motley_request_t *request,
			  const motley_node_t *kind)
{
	int32_t usable =
		motley_request_usable_cpus(request, kind, kind->capacity);
	int64_t nodes = MAX(request->min_nodes, 1);

	if (usable <= 0 || (request->gpus && !kind->capacity.gpus))
		return false;
	if (request->cpus > usable)
		nodes = MAX(nodes, divide_up(request->cpus, usable));
	if (request->gpus)
		nodes = MAX(nodes,
			    divide_up(request->gpus, kind->capacity.gpus));
	if (nodes > request->max_nodes)
		return false;
	out->nodes = (uint32_t) nodes;
	out->each =
		motley_request_take(request, kind,
				    round_up(divide_up(request->cpus, nodes),
					     request->cpus_per_task),
				    (int32_t) divide_up(request->gpus, nodes));
	return true;
}

bool motley_request_is_divisible(const motley_request_t *request)
{
	return request->max_nodes > 1 && !request->whole_nodes &&
	       !request->all_memory && !request->gpus &&
	       request->cpus >
		       (int64_t) request->min_nodes * request->per_node.cpus;
}
