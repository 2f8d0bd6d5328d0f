/* node_type.h - which nodes count as the same hardware. */
#pragma once

#include <stdint.h>

typedef struct {
	const char *features; /* comma-separated, in any order; may be NULL */
	const char *gres;     /* "gpu:a100:4,nic:1", likewise */
	uint32_t sockets;
	uint32_t cores_per_socket;
	uint32_t threads_per_core;
} motley_hardware_t;

/*
 * The key under which history is kept for this hardware, such as
 * "avx512+ib/2x24x1/gpu:a100:4". It depends on no other node, so it outlasts
 * changes to the cluster. A type named in motley.conf has its name as key.
 * Release it with g_free().
 */
char *motley_type_key(const motley_hardware_t *hardware);

/*
 * The name that people see for keys[index]: the features alone where they
 * tell it from the other keys. Release it with g_free().
 */
char *motley_type_label(const char *const *keys, uint32_t count,
			uint32_t index);
