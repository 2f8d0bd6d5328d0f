#include "core/site/config.h"

#include "core/map/map.h"
#include "core/site/settings.h"

enum {
	MAX_FILE_BYTES = 1024 * 1024,
	YEAR = 365 * 24 * 3600,
};

#define SETTING(field) offsetof(motley_config_t, field)
#define NODE_TYPE(field) offsetof(motley_type_override_t, field)
#define FACT(field) offsetof(motley_fact_t, field)

static const motley_record_t node_type = { SETTING(type_overrides),
					   NODE_TYPE(line) };
static const motley_record_t node_line = { SETTING(node_facts), FACT(line) };
static const motley_record_t switch_line = { SETTING(switch_facts),
					     FACT(line) };
static const motley_record_t link_line = { SETTING(links), FACT(line) };

const char *const motley_policy_names[] = { "motley", MOTLEY_MAP_NAMES, NULL };

static const char *const mode_names[] = { "on", "shadow", NULL };

/* docs/man/motley.conf.5.scd describes each key. */
static const motley_key_t keys[] = {
	{ "Algorithm", motley_parse_choice, SETTING(algorithm),
	  .fallback = "motley", .choices = motley_policy_names },
	{ "HistoryRuns", motley_parse_count, SETTING(history_runs),
	  .fallback = "200000", .min = 100, .max = 2000000 },
	{ "Mode", motley_parse_choice, SETTING(mode), .fallback = "on",
	  .choices = mode_names },
	{ "OvertakeTime", motley_parse_duration, SETTING(overtake_time),
	  .fallback = "3-00:00:00", .max = YEAR },
	{ "NodeType", motley_parse_name, NODE_TYPE(name), .record = &node_type,
	  .max = 64 },
	{ "Nodes", motley_parse_host_list, NODE_TYPE(nodes),
	  .record = &node_type },
	{ "NodeName", motley_parse_host_list, FACT(names),
	  .record = &node_line },
	{ "Speed", motley_parse_factor, FACT(speed), .fallback = "",
	  .record = &node_line },
	{ "Bandwidth", motley_parse_bandwidth, FACT(bandwidth), .fallback = "",
	  .record = &node_line },
	{ "MTBF", motley_parse_lifetime, FACT(mtbf), .fallback = "",
	  .record = &node_line },
	{ "SwitchName", motley_parse_host_list, FACT(names),
	  .record = &switch_line },
	{ "Bandwidth", motley_parse_bandwidth, FACT(bandwidth), .fallback = "",
	  .record = &switch_line },
	{ "MTBF", motley_parse_lifetime, FACT(mtbf), .fallback = "",
	  .record = &switch_line },
	{ "Link", motley_parse_ends, FACT(names), .record = &link_line },
	{ "Bandwidth", motley_parse_bandwidth, FACT(bandwidth), .fallback = "",
	  .record = &link_line },
	{ "MTBF", motley_parse_lifetime, FACT(mtbf), .fallback = "",
	  .record = &link_line },
	{ 0 },
};

static void clear_override(void *data)
{
	motley_type_override_t *override = data;

	g_free(override->name);
	g_free(override->nodes);
}

static void clear_fact(void *fact)
{
	g_free(((motley_fact_t *) fact)->names);
}

static GArray *new_facts(void)
{
	GArray *facts = g_array_new(FALSE, TRUE, sizeof(motley_fact_t));

	g_array_set_clear_func(facts, clear_fact);
	return facts;
}

motley_status_t motley_config_load(motley_config_t **out, const char *path,
				   motley_error_t *err)
{
	motley_config_t *config = g_new0(motley_config_t, 1);
	g_autoptr(GArray) pairs = NULL;
	motley_status_t status = MOTLEY_OK;

	config->type_overrides =
		g_array_new(FALSE, TRUE, sizeof(motley_type_override_t));
	g_array_set_clear_func(config->type_overrides, clear_override);
	config->node_facts = new_facts();
	config->switch_facts = new_facts();
	config->links = new_facts();
	if (path)
		status = motley_pairs_read(&pairs, path, MAX_FILE_BYTES, err);
	if (status == MOTLEY_OK)
		status = motley_settings_fill(config, keys, pairs, path, err);
	if (status != MOTLEY_OK)
		g_clear_pointer(&config, motley_config_destroy);
	*out = config;
	return status;
}

void motley_config_destroy(motley_config_t *config)
{
	if (!config)
		return;
	g_array_unref(config->type_overrides);
	g_array_unref(config->node_facts);
	g_array_unref(config->switch_facts);
	g_array_unref(config->links);
	g_free(config);
}
