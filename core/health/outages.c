#include "core/health/outages.h"

#include <glib.h>

/* A boot time is worked out from the uptime, so it wavers. */
#define BOOT_SLACK_SECONDS 5.0

typedef struct {
	bool serving;
	bool seen;	  /* since the last settling */
	double accounted; /* all that happened up to then has its explanation */
	double unsettled; /* when it failed; 0 if it has not */
} node_t;

struct motley_outages {
	GHashTable *nodes;
	double common_fault_until;
};

motley_outages_t *motley_outages_create(void)
{
	motley_outages_t *outages = g_new0(motley_outages_t, 1);

	outages->nodes =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
	return outages;
}

static void blame(node_t *node, double now)
{
	node->accounted = now;
	if (node->unsettled <= 0)
		node->unsettled = now;
}

void motley_outages_see(motley_outages_t *outages, const char *node,
			motley_condition_t condition, double booted, double now)
{
	node_t *known = g_hash_table_lookup(outages->nodes, node);

	if (!known) {
		known = g_new0(node_t, 1);
		known->accounted = now;
		g_hash_table_insert(outages->nodes, g_strdup(node), known);
	}
	known->seen = true;
	if (known->serving && condition != MOTLEY_NODE_EXCUSED &&
	    (condition == MOTLEY_NODE_LOST ||
	     booted > known->accounted + BOOT_SLACK_SECONDS))
		blame(known, now);
	if (condition != MOTLEY_NODE_SILENT)
		known->serving = condition == MOTLEY_NODE_SERVING;
	if (!known->serving)
		known->accounted = now;
}

void motley_outages_note_lost_job(motley_outages_t *outages, const char *node,
				  double start, double now)
{
	node_t *known = g_hash_table_lookup(outages->nodes, node);

	if (known && known->serving && start > known->accounted)
		blame(known, now);
}

/* It also forgets the nodes that are gone. */
static bool most_have_failed(motley_outages_t *outages)
{
	guint failed = 0, at_risk = 0;
	GHashTableIter nodes;
	void *value;

	g_hash_table_iter_init(&nodes, outages->nodes);
	while (g_hash_table_iter_next(&nodes, NULL, &value)) {
		node_t *node = value;

		failed += node->unsettled > 0;
		at_risk += node->unsettled > 0 || node->serving;
		if (node->seen)
			node->seen = false;
		else
			g_hash_table_iter_remove(&nodes);
	}
	return failed > 1 && 2 * failed > at_risk;
}

void motley_outages_settle(motley_outages_t *outages, motley_health_t *health,
			   double window, double now)
{
	GHashTableIter nodes;
	void *name, *value;

	if (most_have_failed(outages))
		outages->common_fault_until = now + window;
	g_hash_table_iter_init(&nodes, outages->nodes);
	while (g_hash_table_iter_next(&nodes, &name, &value)) {
		node_t *node = value;

		if (node->unsettled <= outages->common_fault_until) {
			node->unsettled = 0;
		} else if (now >= node->unsettled + window) {
			motley_health_note_failure(health, name,
						   node->unsettled);
			node->unsettled = 0;
		}
	}
}

void motley_outages_destroy(motley_outages_t *outages)
{
	if (!outages)
		return;
	g_hash_table_unref(outages->nodes);
	g_free(outages);
}
