#include "plugin/sched/allowed.h"

#include "plugin/sched/digest.h"
#include "plugin/sched/job_record.h"
#include "plugin/sched/loops.h"

/* Bounds the time under the lock when every job excludes other nodes. */
#define MOST_LISTED_NODES 4000000

void allowed_init(allowed_t *allowed, const inventory_t *inventory)
{
	*allowed = (allowed_t){
		.inventory = inventory,
		.known = g_hash_table_new(NULL, NULL),
		.lists = g_ptr_array_new_with_free_func(
			(GDestroyNotify) g_array_unref),
	};
}

void allowed_clear(allowed_t *allowed)
{
	g_hash_table_unref(allowed->known);
	g_ptr_array_unref(allowed->lists);
}

/* Memory is a constraint only where Slurm does not count it as a resource. */
static uint64_t memory_floor(const job_details_t *details)
{
	return slurm_conf.select_type_param & CR_MEMORY
		       ? 0
		       : details->pn_min_memory & ~MEM_PER_CPU;
}

static uint64_t digest_constraints(const job_record_t *job)
{
	const job_details_t *details = job->details;
	uint64_t digest = digest_text(0, job->partition);
	uint64_t bandwidth = (uint64_t) job_hints(job).bandwidth;

	if (bandwidth)
		digest = digest_number(digest_number(digest, bandwidth),
				       details->min_nodes);
	if (job->part_ptr_list)
		digest = digest_number(digest, job->time_limit);
	digest = digest_text(digest, details->features);
	digest = digest_text(digest, details->exc_nodes);
	digest = digest_text(digest, details->req_nodes);
	FOR_EACH_IN (gres_state_t, gres, job->gres_list_req) {
		const gres_job_state_t *wanted = gres->gres_data;

		digest = digest_number(digest, gres->plugin_id);
		digest = digest_text(digest, wanted->type_name);
		digest = digest_number(digest, wanted->gres_per_node);
	}
	digest = digest_number(digest, details->pn_min_tmp_disk);
	digest = digest_number(digest, memory_floor(details));
	if (details->mc_ptr) {
		digest = digest_number(digest,
				       details->mc_ptr->sockets_per_node);
		digest = digest_number(digest,
				       details->mc_ptr->cores_per_socket);
		digest = digest_number(digest,
				       details->mc_ptr->threads_per_core);
	}
	return digest;
}

static bitstr_t *partition_nodes(const job_record_t *job)
{
	bitstr_t *nodes = bit_alloc(node_record_count);

	if (!job->part_ptr_list && (job->part_ptr->state_up & PARTITION_SCHED))
		bit_or(nodes, job->part_ptr->node_bitmap);
	FOR_EACH_IN (part_record_t, partition, job->part_ptr_list) {
		if ((partition->state_up & PARTITION_SCHED) &&
		    (job->time_limit == NO_VAL ||
		     job->time_limit <= partition->max_time))
			bit_or(nodes, partition->node_bitmap);
	}
	return nodes;
}

/* Slurm reads & and | from left to right, with no precedence. */
static void keep_featured(bitstr_t *nodes, const job_details_t *details)
{
	bitstr_t *matching = bit_copy(nodes);
	uint8_t operation = FEATURE_OP_AND;

	FOR_EACH_IN (job_feature_t, wanted, details->feature_list) {
		const node_feature_t *feature = list_find_first(
			active_feature_list, list_find_feature, wanted->name);
		bitstr_t *holders = feature ? feature->node_bitmap : NULL;

		if (holders && operation == FEATURE_OP_OR)
			bit_or(matching, holders);
		else if (holders)
			bit_and(matching, holders);
		else if (operation == FEATURE_OP_AND)
			bit_clear_all(matching);
		operation = wanted->op_code;
	}
	bit_and(nodes, matching);
	FREE_NULL_BITMAP(matching);
}

static bool at_most(uint16_t wanted, uint16_t present)
{
	return wanted == NO_VAL16 || wanted <= present;
}

static uint64_t count_gres(const gres_node_state_t *present,
			   const gres_job_state_t *wanted)
{
	uint64_t count = wanted->type_name ? 0 : present->gres_cnt_avail;

	for (int i = 0; wanted->type_name && i < present->type_cnt; i++)
		if (present->type_id[i] == wanted->type_id)
			count += present->type_cnt_avail[i];
	return count;
}

/* The plan counts GPUs; any other GRES must be one that is never used up. */
static bool has_gres(const node_record_t *node, const job_record_t *job)
{
	FOR_EACH_IN (gres_state_t, gres, job->gres_list_req) {
		const gres_job_state_t *wanted = gres->gres_data;
		const gres_state_t *found =
			node->gres_list
				? list_find_first(node->gres_list, gres_find_id,
						  &gres->plugin_id)
				: NULL;
		const gres_node_state_t *present =
			found ? found->gres_data : NULL;

		if (!present || !(gres_is_gpu(gres) || present->no_consume) ||
		    count_gres(present, wanted) < MAX(wanted->gres_per_node, 1))
			return false;
	}
	return true;
}

static bool has_hardware(const node_record_t *node, const job_record_t *job)
{
	const config_record_t *config = node->config_ptr;
	const multi_core_data_t *cores = job->details->mc_ptr;

	if (cores && !(at_most(cores->sockets_per_node, config->tot_sockets) &&
		       at_most(cores->cores_per_socket, config->cores) &&
		       at_most(cores->threads_per_core, config->threads)))
		return false;
	return job->details->pn_min_tmp_disk <= config->tmp_disk &&
	       memory_floor(job->details) <= config->real_memory &&
	       has_gres(node, job);
}

static bitstr_t *suitable_nodes(const job_record_t *job)
{
	const job_details_t *details = job->details;
	bitstr_t *nodes = partition_nodes(job);

	if (details->exc_node_bitmap)
		bit_and_not(nodes, details->exc_node_bitmap);
	if (details->req_node_bitmap)
		bit_and(nodes, details->req_node_bitmap);
	keep_featured(nodes, details);
	FOR_EACH_NODE (n, nodes) {
		if (!node_record_table_ptr[n] ||
		    !has_hardware(node_record_table_ptr[n], job))
			bit_clear(nodes, n);
	}
	return nodes;
}

bitstr_t *allowed_by_bandwidth(const job_record_t *job,
			       const inventory_t *inventory)
{
	double wanted = job_hints(job).bandwidth;
	bitstr_t *nodes, *suitable;

	if (wanted <= 0)
		return NULL;
	nodes = bit_alloc(node_record_count);
	for (uint32_t n = 0; n < inventory->cluster.node_count; n++)
		if (inventory->bandwidths[n] >= wanted)
			bit_set(nodes, n);
	suitable = suitable_nodes(job);
	if ((uint32_t) bit_overlap(suitable, nodes) <
	    MAX(job->details->min_nodes, 1))
		FREE_NULL_BITMAP(nodes);
	FREE_NULL_BITMAP(suitable);
	return nodes;
}

bitstr_t *allowed_nodes(const job_record_t *job, const inventory_t *inventory)
{
	bitstr_t *nodes = suitable_nodes(job);
	bitstr_t *connected = allowed_by_bandwidth(job, inventory);

	bit_and(nodes, avail_node_bitmap);
	bit_and_not(nodes, rs_node_bitmap);
	if (connected)
		bit_and(nodes, connected);
	FREE_NULL_BITMAP(connected);
	return nodes;
}

static bitstr_t *promised_nodes(const job_record_t *job,
				const inventory_t *inventory G_GNUC_UNUSED)
{
	return compat_host_bitmap(job->sched_nodes);
}

static int find_or_list(allowed_t *allowed, uint64_t digest,
			const job_record_t *job,
			bitstr_t *(*select)(const job_record_t *job,
					    const inventory_t *inventory))
{
	void *key = GSIZE_TO_POINTER(digest);
	int known = GPOINTER_TO_INT(g_hash_table_lookup(allowed->known, key));
	GArray *list;
	bitstr_t *nodes;

	if (known || allowed->listed > MOST_LISTED_NODES)
		return known - 1;
	list = g_array_new(FALSE, FALSE, sizeof(uint32_t));
	nodes = select(job, allowed->inventory);
	FOR_EACH_NODE (n, nodes) {
		g_array_append_val(list, n);
	}
	FREE_NULL_BITMAP(nodes);
	allowed->listed +=
		list->len + allowed->inventory->cluster.node_count / 16;
	g_ptr_array_add(allowed->lists, list);
	g_hash_table_insert(allowed->known, key,
			    GINT_TO_POINTER(allowed->lists->len));
	return (int) allowed->lists->len - 1;
}

int allowed_for_job(allowed_t *allowed, const job_record_t *job)
{
	return find_or_list(allowed, digest_constraints(job), job,
			    allowed_nodes);
}

int allowed_for_promise(allowed_t *allowed, const job_record_t *job)
{
	return find_or_list(allowed, digest_text(1, job->sched_nodes), job,
			    promised_nodes);
}

GPtrArray *allowed_make_sets(const allowed_t *allowed)
{
	GPtrArray *sets = g_ptr_array_new_with_free_func(
		(GDestroyNotify) motley_node_set_destroy);

	for (guint i = 0; i < allowed->lists->len; i++) {
		const GArray *list = allowed->lists->pdata[i];

		g_ptr_array_add(sets,
				motley_node_set_create(
					&allowed->inventory->cluster,
					(const void *) list->data, list->len));
	}
	return sets;
}
