#include "core/site/config.h"

#include "core/map/map.h"
#include "core/site/settings.h"

enum {
	MAX_FILE_BYTES = 1024 * 1024,
	YEAR = 365 * 24 * 3600,
};

#define SETTING(field) offsetof(motley_config_t, field)
#define NODE_TYPE(field) offsetof(motley_type_override_t, field)

static const motley_record_t node_type = { SETTING(type_overrides),
					   NODE_TYPE(line) };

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
	{ 0 },
};

static void clear_override(void *data)
{
	motley_type_override_t *override = data;

	g_free(override->name);
	g_free(override->nodes);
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
	g_free(config);
}
