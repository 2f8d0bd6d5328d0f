#include "core/site/config.h"

#include <string.h>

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

#define RULE(field) offsetof(motley_partition_rule_t, field)
static const motley_record_t partition_line = { SETTING(partition_rules),
						RULE(line) };

static const char *const objective_names[] = { MOTLEY_OBJECTIVE_NAMES, NULL };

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
	{ "Objective", motley_parse_choice, SETTING(objective),
	  .fallback = "time", .choices = objective_names },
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
	{ "Frequencies", motley_parse_frequencies, FACT(power.mhz),
	  .fallback = "", .record = &node_line },
	{ "Watts", motley_parse_series, FACT(power.watts), .fallback = "",
	  .record = &node_line },
	{ "IdleWatts", motley_parse_factor, FACT(power.idle_watts),
	  .fallback = "", .record = &node_line },
	{ "SleepWatts", motley_parse_factor, FACT(power.sleep_watts),
	  .fallback = "", .record = &node_line },
	{ "PartitionName", motley_parse_name, RULE(name),
	  .record = &partition_line, .max = 64 },
	{ "Objective", motley_parse_choice, RULE(objective),
	  .record = &partition_line, .choices = objective_names },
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

static void clear_rule(void *rule)
{
	g_free(((motley_partition_rule_t *) rule)->name);
}

static GArray *new_facts(void)
{
	GArray *facts = g_array_new(FALSE, TRUE, sizeof(motley_fact_t));

	g_array_set_clear_func(facts, clear_fact);
	return facts;
}

motley_status_t motley_power_check(const motley_power_t *power,
				   motley_error_t *err)
{
	if (power->watts.count > 1 && power->watts.count != power->mhz.count)
		return motley_error_set(
			err, MOTLEY_INVALID,
			"Watts has %u figures and Frequencies %u; give one figure, or one for each frequency",
			power->watts.count, power->mhz.count);
	for (uint32_t p = 0; p < power->watts.count; p++)
		if ((float) power->idle_watts > power->watts.at[p])
			return motley_error_set(
				err, MOTLEY_INVALID,
				"IdleWatts is above Watts, which is what the whole node draws when busy");
	return MOTLEY_OK;
}

static motley_status_t check_power(const GArray *facts, const char *path,
				   motley_error_t *err)
{
	for (guint i = 0; i < facts->len; i++) {
		motley_fact_t fact = g_array_index(facts, motley_fact_t, i);
		motley_error_t cause;

		/* Another line may give the frequencies. */
		if (!fact.power.mhz.count)
			fact.power.mhz.count = fact.power.watts.count;
		if (motley_power_check(&fact.power, &cause))
			return motley_error_set(err, MOTLEY_INVALID,
						"%s:%d: %s", path, fact.line,
						cause.text);
	}
	return MOTLEY_OK;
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
	config->partition_rules =
		g_array_new(FALSE, TRUE, sizeof(motley_partition_rule_t));
	g_array_set_clear_func(config->partition_rules, clear_rule);
	if (path)
		status = motley_pairs_read(&pairs, path, MAX_FILE_BYTES, err);
	if (status == MOTLEY_OK)
		status = motley_settings_fill(config, keys, pairs, path, err);
	if (status == MOTLEY_OK)
		status = check_power(config->node_facts, path, err);
	if (status != MOTLEY_OK)
		g_clear_pointer(&config, motley_config_destroy);
	*out = config;
	return status;
}

motley_objective_t motley_config_objective(const motley_config_t *config,
					   const char *partition)
{
	const motley_partition_rule_t *rules =
		(const void *) config->partition_rules->data;

	for (guint i = config->partition_rules->len; partition && i--;)
		if (!strcmp(rules[i].name, partition))
			return (motley_objective_t) rules[i].objective;
	return (motley_objective_t) config->objective;
}

void motley_power_apply(motley_power_t *power, const motley_fact_t *fact)
{
	if (fact->power.mhz.count)
		power->mhz = fact->power.mhz;
	if (fact->power.watts.count)
		power->watts = fact->power.watts;
	if (fact->power.idle_watts > 0)
		power->idle_watts = fact->power.idle_watts;
	if (fact->power.sleep_watts > 0)
		power->sleep_watts = fact->power.sleep_watts;
}

void motley_config_destroy(motley_config_t *config)
{
	if (!config)
		return;
	g_array_unref(config->type_overrides);
	g_array_unref(config->node_facts);
	g_array_unref(config->switch_facts);
	g_array_unref(config->links);
	g_array_unref(config->partition_rules);
	g_free(config);
}
