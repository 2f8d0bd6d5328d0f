#include "driver/sandbox/nodes.h"

#include "driver/cluster/hardware.h"
#include "driver/cluster/host_list.h"

/* Each node is a slurmd, and its name stands twice in a socket's path. */
#define MAX_NODES 256
#define MAX_NAME 28
#define MAX_GPUS 64

/* These speak of the real site: its hosts and its accounts. */
#define PARTITION_IGNORED                                             \
	"AllocNodes|AllowAccounts|AllowGroups|AllowQos|DenyAccounts|" \
	"DenyQos|QOS|ResumeTimeout|SuspendTime|SuspendTimeout|Topology"

static const char default_cluster[] =
	"NodeName=new[1-2] CPUs=8 RealMemory=16000 Features=new Weight=1\n"
	"NodeName=old[1-2] CPUs=4 RealMemory=8000 Features=old Weight=2\n"
	"NodeName=gpu[1-2] CPUs=4 RealMemory=16000 Features=gpu Weight=3 "
	"Gres=gpu:v100:2\n";

static void node_destroy(void *data)
{
	node_t *node = data;

	g_free(node->name);
	g_free(node->hardware);
	g_array_unref(node->gpus);
	g_free(node);
}

static void append_pair(GString *text, const char *key, const char *value)
{
	g_string_append_c(text, ' ');
	conf_file_append(text, key, value);
}

static void append_hardware(void *key, void *value, void *text)
{
	if (conf_word_in(key, HARDWARE_KEYS))
		append_pair(text, key, value);
}

static void append_rule(void *key, void *value, void *text)
{
	if (!conf_word_in(key, PARTITION_IGNORED))
		append_pair(text, key, value);
}

static motley_status_t take_gres(nodes_t *nodes, GArray *gpus,
				 const char *entry, motley_error_t *err)
{
	gres_entry_t gres = hardware_gres_entry(entry);

	if (*gres.name &&
	    !g_ptr_array_find_with_equal_func(nodes->gres_types, gres.name,
					      g_str_equal, NULL))
		g_ptr_array_add(nodes->gres_types, g_strdup(gres.name));
	if (strcmp(gres.name, "gpu") != 0)
		return MOTLEY_OK;
	if (gres.count > MAX_GPUS)
		return motley_error_set(err, MOTLEY_INVALID,
					"%.40s: the limit is %d GPUs", entry,
					MAX_GPUS);
	g_array_append_val(gpus, gres);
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

static motley_status_t take_nodes(void *nodes, const conf_line_t *line,
				  motley_error_t *err)
{
	g_auto(GStrv) entries =
		g_strsplit(conf_value(line->values, "Gres"), ",", 0);
	g_autoptr(GArray) gpus =
		g_array_new(false, false, sizeof(gres_entry_t));
	g_autoptr(GString) text = g_string_new(NULL);
	g_auto(GStrv) names = host_list_expand(line->name, err);
	motley_status_t status = MOTLEY_OK;
	motley_hardware_t hardware;
	motley_node_t measured;

	/* Slurm would name a mistake by its line in our copy. */
	if (!names || hardware_measure(&measured, &hardware, line, false, err))
		return MOTLEY_INVALID;
	g_hash_table_foreach(line->values, append_hardware, text);
	for (char **entry = entries; *entry && !status; entry++)
		status = take_gres(nodes, gpus, *entry, err);
	for (char **name = names; *name && !status; name++)
		status = add_node(nodes, *name, text->str, gpus, err);
	return status;
}

static void take_partitions(GString *text, const conf_file_t *file)
{
	bool found = false;

	for (guint i = 0; i < file->lines->len; i++) {
		const conf_line_t *line = file->lines->pdata[i];

		if (!conf_word_in(line->kind, "NodeSet|PartitionName"))
			continue;
		found |= conf_word_in(line->kind, "PartitionName");
		conf_file_append(text, line->kind, line->name);
		g_hash_table_foreach(line->values, append_rule, text);
		g_string_append_c(text, '\n');
	}
	if (!found)
		g_string_append(text,
				"PartitionName=all Nodes=ALL Default=YES\n");
}

motley_status_t nodes_read(nodes_t **out, const char *path, motley_error_t *err)
{
	g_autoptr(conf_file_t) file =
		path ? conf_file_read(path, NULL, err)
		     : conf_file_read("default", default_cluster, err);
	g_autoptr(nodes_t) nodes = g_new0(nodes_t, 1);

	nodes->nodes = g_ptr_array_new_with_free_func(node_destroy);
	nodes->gres_types = g_ptr_array_new_with_free_func(g_free);
	nodes->partitions = g_string_new(NULL);
	if (!file || conf_file_visit(file, "NodeName", take_nodes, nodes, err))
		return MOTLEY_INVALID;
	if (!nodes->nodes->len)
		return motley_error_set(err, MOTLEY_INVALID,
					"%s: no NodeName= line", path);
	take_partitions(nodes->partitions, file);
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
