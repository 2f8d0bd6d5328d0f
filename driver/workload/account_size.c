/* account_size.c - the nodes, CPUs, GPUs and memory of an accounting record. */
#include <math.h>
#include <string.h>

#include "driver/workload/accounts.h"

/* Slurm's mark for memory per CPU, which some old records show as a number. */
#define OLD_PER_CPU_FLAG 2147483648.0

static bool is_given(double amount)
{
	return amount >= 1;
}

static double either(double first, double second)
{
	return is_given(first) ? first : second;
}

static double count_in(const account_t *account, field_t field)
{
	const char *text = account_text(account, field);
	double count;
	const char *rest = amount_parse(&count, text, 0);

	if (is_unset(text))
		return 0;
	return rest && !*rest ? count : INFINITY;
}

static double requested(const account_t *account, const char *name,
			field_t column)
{
	return either(
		tres_amount(account_text(account, FIELD_REQ_TRES), name, 0),
		count_in(account, column));
}

static double allocated(const account_t *account, const char *name,
			field_t column)
{
	return either(
		tres_amount(account_text(account, FIELD_ALLOC_TRES), name, 0),
		count_in(account, column));
}

/* From a list such as gpu:v100:2,mic:1. */
static double gpus_per_node(const char *gres)
{
	const char *gpu = strstr(gres, "gpu");
	const char *colon = gpu ? memrchr(gpu, ':', strcspn(gpu, ",")) : NULL;
	double count;
	const char *rest = colon ? amount_parse(&count, colon + 1, 0) : NULL;

	return rest && strchr(",", *rest) ? count : gpu != NULL;
}

/* Before 21.08, ReqMem ends in c or n; since then it is the job's total. */
static void add_memory(motley_request_t *request, const account_t *account)
{
	double megabytes = 0;
	const char *per =
		amount_parse(&megabytes, account_text(account, FIELD_REQ_MEM),
			     'M')
			?: "";
	bool per_cpu = *per == 'c';

	if (!per_cpu && *per != 'n') {
		megabytes = either(tres_amount(account_text(account,
							    FIELD_REQ_TRES),
					       "mem", 'M'),
				   megabytes) /
			    request->min_nodes;
	} else if (megabytes >= OLD_PER_CPU_FLAG) {
		megabytes -= OLD_PER_CPU_FLAG;
		per_cpu = true;
	}
	if (megabytes > MOST_COUNT)
		return;
	if (per_cpu)
		request->memory_per_cpu = (int32_t) megabytes;
	else
		request->per_node.memory = (int32_t) megabytes;
}

static bool is_exclusive(const account_t *account)
{
	const char *line = account_text(account, FIELD_SUBMIT_LINE);
	const char *option = strstr(line, " --exclusive ");
	const char *wrap = option ? strstr(line, " --wrap") : NULL;

	return option && (!wrap || option < wrap);
}

/* The class has what was asked for; the request, what the job held. */
const char *account_size(motley_request_t *request, motley_job_meta_t *meta,
			 const account_t *account)
{
	double held_nodes = allocated(account, "node", FIELD_ALLOC_NODES);
	double held_cpus = allocated(account, "cpu", FIELD_ALLOC_CPUS);
	double nodes =
		either(requested(account, "node", FIELD_REQ_NODES), held_nodes);
	double cpus =
		either(requested(account, "cpu", FIELD_REQ_CPUS), held_cpus);
	double gpus = requested(account, "gres/gpu", FIELD_REQ_GPUS);
	bool exclusive = is_exclusive(account);

	if (!is_given(nodes) && !is_given(cpus))
		return "no count of nodes or CPUs";
	held_nodes = either(held_nodes, nodes);
	gpus = either(gpus, nodes * gpus_per_node(account_text(
					    account, FIELD_REQ_GRES)));
	if (!*account_text(account, FIELD_REQ_TRES))
		gpus = either(gpus,
			      allocated(account, "gres/gpu", FIELD_REQ_GPUS));
	held_cpus = fmax(exclusive ? cpus : fmax(held_cpus, cpus), held_nodes);
	if (fmax(fmax(held_cpus, nodes), gpus) > MOST_COUNT)
		return "unreadable or absurd size";

	meta->nodes = (uint32_t) fmax(nodes, 1);
	meta->cpus = (uint32_t) fmax(cpus, nodes);
	meta->gpus = exclusive ? is_given(gpus) : (uint32_t) gpus;
	*request = (motley_request_t){
		.min_nodes = (uint32_t) fmax(held_nodes, 1),
		.max_nodes = (uint32_t) either(held_nodes, held_cpus),
		.cpus = (int32_t) held_cpus,
		.gpus = (int32_t) gpus,
		.cpus_per_task = 1,
		.per_node.cpus = 1,
		.whole_nodes = exclusive,
	};
	request->per_node.gpus = request->gpus / (int32_t) request->min_nodes;
	add_memory(request, account);
	return NULL;
}
