#include "driver/cluster/hardware.h"

/* As the line gives them; 0 if it does not. */
typedef struct {
	uint64_t cpus, boards, sockets, sockets_per_board, cores, threads;
	uint64_t reserved_cores, memory, reserved_memory, weight;
} figures_t;

static motley_status_t read_figures(figures_t *out, const conf_line_t *line,
				    motley_error_t *err)
{
	const struct {
		const char *key;
		uint64_t *figure;
		uint64_t max;
	} keys[] = {
		{ "Procs", &out->cpus, UINT16_MAX },
		{ "CPUs", &out->cpus, UINT16_MAX },
		{ "Boards", &out->boards, UINT16_MAX },
		{ "Sockets", &out->sockets, UINT16_MAX },
		{ "SocketsPerBoard", &out->sockets_per_board, UINT16_MAX },
		{ "CoresPerSocket", &out->cores, UINT16_MAX },
		{ "ThreadsPerCore", &out->threads, UINT16_MAX },
		{ "CoreSpecCount", &out->reserved_cores, UINT16_MAX },
		{ "RealMemory", &out->memory, INT64_MAX },
		{ "MemSpecLimit", &out->reserved_memory, INT64_MAX },
		{ "Weight", &out->weight, UINT32_MAX },
	};
	GHashTableIter given;
	void *key;

	g_hash_table_iter_init(&given, line->values);
	while (g_hash_table_iter_next(&given, &key, NULL))
		if (!conf_word_in(key, HARDWARE_KEYS "|" HARDWARE_SITE_KEYS))
			return motley_error_set(err, MOTLEY_INVALID,
						"a node has no '%.40s'",
						(char *) key);
	for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
		if (conf_number(keys[i].figure, line, keys[i].key, keys[i].max,
				err))
			return MOTLEY_INVALID;
	return MOTLEY_OK;
}

static void complete(figures_t *node)
{
	uint64_t per_socket;

	node->boards = MAX(node->boards, 1);
	node->cores = MAX(node->cores, 1);
	node->threads = MAX(node->threads, 1);
	per_socket = node->cores * node->threads;
	if (node->sockets_per_board)
		node->sockets = node->boards * node->sockets_per_board;
	else if (!node->sockets && node->cpus && node->cpus % per_socket == 0)
		node->sockets = node->cpus / per_socket;
	else if (!node->sockets)
		node->sockets = node->boards;
	/* A CPU may be a socket or a core; anything else means a thread. */
	if (node->cpus != node->sockets &&
	    node->cpus != node->sockets * node->cores)
		node->cpus = node->sockets * per_socket;
	if (node->reserved_memory >= node->memory)
		node->reserved_memory = 0;
}

/* CPUSpecList reserves the whole core of each CPU that it names. */
static uint64_t count_listed_cores(const char *list, uint64_t cpus,
				   uint64_t cpus_per_core)
{
	g_autofree bool *taken = g_new0(bool, cpus);
	uint64_t count = 0;

	while (g_ascii_isdigit(*list)) {
		char *end;
		uint64_t cpu = g_ascii_strtoull(list, &end, 10);
		uint64_t last =
			*end == '-' ? g_ascii_strtoull(end + 1, &end, 10) : cpu;

		for (; cpu <= last && cpu < cpus; cpu++) {
			count += !taken[cpu / cpus_per_core];
			taken[cpu / cpus_per_core] = true;
		}
		list = end + (*end == ',');
	}
	return count;
}

motley_status_t hardware_measure(motley_node_t *node,
				 motley_hardware_t *hardware,
				 const conf_line_t *line, bool by_socket,
				 motley_error_t *err)
{
	const char *listed = conf_value(line->values, "CPUSpecList");
	figures_t given = { .memory = 1, .weight = 1 };
	uint64_t cores, cpus_per_core;

	if (read_figures(&given, line, err))
		return MOTLEY_INVALID;
	complete(&given);
	cores = given.sockets * given.cores;
	if (cores > UINT16_MAX || given.cpus > UINT16_MAX)
		return motley_error_set(err, MOTLEY_INVALID,
					"a node has at most %d CPUs",
					UINT16_MAX);
	cpus_per_core = cores >= given.cpus ? 1 : given.threads;
	if (*listed)
		given.reserved_cores =
			count_listed_cores(listed, given.cpus, cpus_per_core);
	else if (given.reserved_cores >= cores)
		given.reserved_cores = 1;
	hardware->sockets = given.sockets;
	hardware->cores_per_socket = given.cores;
	hardware->threads_per_core = given.threads;
	node->weight = MIN(given.weight, UINT32_MAX - 1);
	node->cpu_unit =
		MAX(given.cpus / MAX(by_socket ? given.sockets : cores, 1), 1);
	node->capacity.cpus = (int32_t) (given.cpus - MIN(given.reserved_cores *
								  cpus_per_core,
							  given.cpus));
	node->capacity.memory = (int32_t) MIN(
		given.memory - given.reserved_memory, INT32_MAX / 16);
	return MOTLEY_OK;
}

gres_entry_t hardware_gres_entry(const char *entry)
{
	g_auto(GStrv) parts = g_strsplit(entry, ":", 0);
	unsigned length = g_strv_length(parts);
	gres_entry_t gres = { .count = 1 };

	if (length > 1 &&
	    g_regex_match_simple("^[0-9]+[kKmMgGtTpP]?$", parts[length - 1],
				 G_REGEX_RAW, 0))
		gres.count = g_ascii_strtoull(parts[--length], NULL, 10);
	if (length)
		g_strlcpy(gres.name, parts[0], sizeof(gres.name));
	if (length > 1 && strcmp(parts[1], "no_consume") != 0)
		g_strlcpy(gres.type, parts[1], sizeof(gres.type));
	return gres;
}
