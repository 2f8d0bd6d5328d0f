#include "driver/sandbox/nodes.h"

#include "driver/sandbox/conf_text.h"
#include "driver/slurm_client.h"

/* Each node is a slurmd, and its name stands twice in a socket's path. */
#define MAX_NODES 256
#define MAX_NAME 28
#define MAX_GPUS 64
#define MAX_FILES 100

#define NODE_NUMBERS                                                  \
	"Boards|CoresPerSocket|CPUs|Procs|RealMemory|Sockets|Weight|" \
	"SocketsPerBoard|ThreadsPerCore|TmpDisk"
#define NODE_TEXTS "Feature|Features|Gres"
/* These speak of the real site: its hosts, its accounts, its broken nodes. */
#define NODE_IGNORED                                                     \
	"BcastAddr|NodeAddr|NodeHostname|Port|State|Reason|TRESWeights|" \
	"CoreSpecCount|CPUSpecList|MemSpecLimit|CpuBind|Topology|"       \
	"RestrictedCoresPerGPU|Parameters"
#define PARTITION_IGNORED                                             \
	"AllocNodes|AllowAccounts|AllowGroups|AllowQos|DenyAccounts|" \
	"DenyQos|QOS|ResumeTimeout|SuspendTime|SuspendTimeout|Topology"

static const char default_cluster[] =
	"NodeName=new[1-2] CPUs=8 RealMemory=16000 Features=new Weight=1\n"
	"NodeName=old[1-2] CPUs=4 RealMemory=8000 Features=old Weight=2\n"
	"NodeName=gpu[1-2] CPUs=4 RealMemory=16000 Features=gpu Weight=3 "
	"Gres=gpu:v100:2\n";

typedef struct {
	nodes_t *out;
	GHashTable *defaults; /* from NodeName=DEFAULT, by lower-case key */
	unsigned files, partitions;
} reader_t;

static motley_status_t read_file(reader_t *reader, const char *path,
				 motley_error_t *err);

static void node_destroy(void *data)
{
	node_t *node = data;

	g_free(node->name);
	g_free(node->hardware);
	g_array_unref(node->gpus);
	g_free(node);
}

static GHashTable *settings_create(void)
{
	return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

static void copy_setting(void *key, void *value, void *settings)
{
	g_hash_table_insert(settings, g_ascii_strdown(key, -1),
			    g_strdup(value));
}

static void append_setting(void *key, void *value, void *text)
{
	g_string_append_c(text, ' ');
	conf_text_append(text, key, value);
}

static motley_status_t take_hardware(GHashTable *settings, char **pairs,
				     motley_error_t *err)
{
	for (; *pairs; pairs += 2) {
		bool number = conf_text_key_in(pairs[0], NODE_NUMBERS);

		if (conf_text_key_in(pairs[0], NODE_IGNORED))
			continue;
		if (!number && !conf_text_key_in(pairs[0], NODE_TEXTS))
			return motley_error_set(err, MOTLEY_INVALID,
						"a node has no '%.40s'",
						pairs[0]);
		if (number && !g_regex_match_simple("^[0-9]+[kK]?$", pairs[1],
						    G_REGEX_RAW, 0))
			return motley_error_set(
				err, MOTLEY_INVALID,
				"%s=%.40s is not a whole number", pairs[0],
				pairs[1]);
		copy_setting(pairs[0], pairs[1], settings);
	}
	return MOTLEY_OK;
}

/* One entry of Gres=, which is NAME[:TYPE][:no_consume][:COUNT]. */
static motley_status_t take_gres(nodes_t *nodes, GArray *gpus,
				 const char *entry, motley_error_t *err)
{
	g_auto(GStrv) parts = g_strsplit(entry, ":", 0);
	unsigned length = g_strv_length(parts);
	gpu_group_t group = { .count = 1 };
	guint64 count = 1;

	if (!length)
		return MOTLEY_OK;
	if (!g_ptr_array_find_with_equal_func(nodes->gres_types, parts[0],
					      g_str_equal, NULL))
		g_ptr_array_add(nodes->gres_types, g_strdup(parts[0]));
	if (strcmp(parts[0], "gpu") != 0)
		return MOTLEY_OK;
	if (length > 1 && g_ascii_string_to_unsigned(parts[length - 1], 10, 0,
						     G_MAXUINT64, &count, NULL))
		length--;
	if (count > MAX_GPUS)
		return motley_error_set(err, MOTLEY_INVALID,
					"%.40s: the limit is %d GPUs", entry,
					MAX_GPUS);
	if (length > 1 && strcmp(parts[1], "no_consume") != 0)
		g_strlcpy(group.type, parts[1], sizeof(group.type));
	group.count = count;
	if (count)
		g_array_append_val(gpus, group);
	return MOTLEY_OK;
}

static gboolean has_name(const void *node, const void *name)
{
	return !strcmp(((const node_t *) node)->name, name);
}

static motley_status_t add_node(nodes_t *nodes, const char *name,
				const char *hardware, GArray *gpus,
				motley_error_t *err)
{
	node_t *node;

	if (nodes->nodes->len == MAX_NODES)
		return motley_error_set(err, MOTLEY_INVALID,
					"a sandbox holds at most %d nodes",
					MAX_NODES);
	if (strlen(name) > MAX_NAME ||
	    !g_regex_match_simple("^\\w[\\w.-]*$", name, G_REGEX_RAW, 0))
		return motley_error_set(
			err, MOTLEY_INVALID,
			"'%.40s' is not a node name of up to %d letters, digits, '.', '_' and '-'",
			name, MAX_NAME);
	if (g_ptr_array_find_with_equal_func(nodes->nodes, name, has_name,
					     NULL))
		return motley_error_set(err, MOTLEY_INVALID,
					"node %s is described twice", name);
	node = g_new0(node_t, 1);
	node->name = g_strdup(name);
	node->hardware = g_strdup(hardware);
	node->gpus = g_array_ref(gpus);
	g_ptr_array_add(nodes->nodes, node);
	return MOTLEY_OK;
}

static motley_status_t add_nodes(nodes_t *nodes, const char *host_list,
				 GHashTable *settings, motley_error_t *err)
{
	const char *argv[] = { "scontrol",  "--",      "show",
			       "hostnames", host_list, NULL };
	const char *gres = g_hash_table_lookup(settings, "gres");
	g_auto(GStrv) entries = g_strsplit(gres ? gres : "", ",", 0);
	g_autoptr(GArray) gpus = g_array_new(false, false, sizeof(gpu_group_t));
	g_autoptr(GString) hardware = g_string_new(NULL);
	g_autofree char *listing = NULL;
	g_auto(GStrv) names = NULL;
	motley_status_t status = MOTLEY_OK;

	if (slurm_client_run(&listing, argv, NULL) || !*g_strstrip(listing))
		return motley_error_set(err, MOTLEY_INVALID,
					"scontrol cannot expand '%.60s'",
					host_list);
	names = g_strsplit(listing, "\n", MAX_NODES + 1);
	g_hash_table_foreach(settings, append_setting, hardware);
	for (char **entry = entries; *entry && !status; entry++)
		status = take_gres(nodes, gpus, *entry, err);
	for (char **name = names; *name && !status; name++)
		status = add_node(nodes, *name, hardware->str, gpus, err);
	return status;
}

static motley_status_t take_nodes(reader_t *reader, char **pairs,
				  motley_error_t *err)
{
	g_autoptr(GHashTable) settings = settings_create();
	motley_status_t status;

	if (conf_text_key_in(pairs[1], "DEFAULT"))
		return take_hardware(reader->defaults, pairs + 2, err);
	g_hash_table_foreach(reader->defaults, copy_setting, settings);
	if ((status = take_hardware(settings, pairs + 2, err)))
		return status;
	return add_nodes(reader->out, pairs[1], settings, err);
}

static void take_partition(reader_t *reader, char **pairs)
{
	GString *text = reader->out->partitions;

	reader->partitions += conf_text_key_in(pairs[0], "PartitionName") &&
			      !conf_text_key_in(pairs[1], "DEFAULT");
	conf_text_append(text, pairs[0], pairs[1]);
	for (pairs += 2; *pairs; pairs += 2)
		if (!conf_text_key_in(pairs[0], PARTITION_IGNORED))
			append_setting(pairs[0], pairs[1], text);
	g_string_append_c(text, '\n');
}

static motley_status_t take_include(reader_t *reader, const char *from,
				    const char *name, motley_error_t *err)
{
	g_autofree char *folder = g_path_get_dirname(from);
	g_autofree char *beside = g_build_filename(folder, name, NULL);

	if (++reader->files > MAX_FILES)
		return motley_error_set(err, MOTLEY_INVALID,
					"more than %d included files",
					MAX_FILES);
	return read_file(reader, g_path_is_absolute(name) ? name : beside, err);
}

static motley_status_t take_line(reader_t *reader, const char *key,
				 const char *line, motley_error_t *err)
{
	g_auto(GStrv) pairs = NULL;
	motley_status_t status;

	if (!conf_text_key_in(key, "NodeName|NodeSet|PartitionName"))
		return MOTLEY_OK;
	if ((status = conf_text_pairs(&pairs, line, err)))
		return status;
	if (conf_text_key_in(key, "NodeName"))
		return take_nodes(reader, pairs, err);
	take_partition(reader, pairs);
	return MOTLEY_OK;
}

static motley_status_t read_text(reader_t *reader, const char *path,
				 const char *text, motley_error_t *err)
{
	motley_status_t status = MOTLEY_OK;

	for (unsigned count = 0; *text && !status;) {
		unsigned number = count + 1;
		g_autofree char *line = conf_text_next_line(&text, &count);
		g_autofree char *key = g_strndup(line, strcspn(line, " \t="));
		motley_error_t cause;

		if (conf_text_key_in(key, "Include"))
			status = take_include(reader, path,
					      g_strchug(line + strlen(key)),
					      err);
		else if ((status = take_line(reader, key, line, &cause)))
			motley_error_set(err, status, "%s:%u: %s", path, number,
					 cause.text);
	}
	return status;
}

static motley_status_t read_file(reader_t *reader, const char *path,
				 motley_error_t *err)
{
	g_autofree char *text = NULL;
	motley_status_t status = conf_text_read(&text, path, err);

	return status ? status : read_text(reader, path, text, err);
}

motley_status_t nodes_read(nodes_t **out, const char *path, motley_error_t *err)
{
	g_autoptr(nodes_t) nodes = g_new0(nodes_t, 1);
	g_autoptr(GHashTable) defaults = settings_create();
	reader_t reader = { .out = nodes, .defaults = defaults };
	motley_status_t status;

	nodes->nodes = g_ptr_array_new_with_free_func(node_destroy);
	nodes->gres_types = g_ptr_array_new_with_free_func(g_free);
	nodes->partitions = g_string_new(NULL);
	status = path ? read_file(&reader, path, err)
		      : read_text(&reader, "default", default_cluster, err);
	if (status)
		return status;
	if (!nodes->nodes->len)
		return motley_error_set(err, MOTLEY_INVALID,
					"%s: no NodeName= line", path);
	if (!reader.partitions)
		g_string_append(nodes->partitions,
				"PartitionName=all Nodes=ALL Default=YES\n");
	*out = g_steal_pointer(&nodes);
	return MOTLEY_OK;
}

void nodes_destroy(nodes_t *nodes)
{
	if (!nodes)
		return;
	g_ptr_array_unref(nodes->nodes);
	g_ptr_array_unref(nodes->gres_types);
	g_string_free(nodes->partitions, true);
	g_free(nodes);
}
