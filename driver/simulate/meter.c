#include "driver/simulate/meter.h"

#include <math.h>

static const motley_power_t *power_of(const scenario_t *scenario, uint32_t node)
{
	return &scenario->power[scenario->cluster->nodes[node].type];
}

/* Jobs that share a node draw its power in proportion to their CPUs. */
static double part_of_node(const scenario_t *scenario,
			   const motley_share_t *share)
{
	return (double) share->resources.cpus /
	       scenario->cluster->nodes[share->node].capacity.cpus;
}

pace_t meter_pace(const scenario_t *scenario, const sim_job_t *job,
		  const motley_slot_t *slot)
{
	pace_t pace = { 0 };

	for (uint32_t s = 0; s < slot->share_count; s++) {
		const motley_share_t *share = &slot->shares[s];
		uint32_t type = scenario->cluster->nodes[share->node].type;
		uint32_t pstate = type == slot->type ? slot->pstate : 0;
		double seconds = job->seconds[type], watts = 0;

		if (scenario->power) {
			const motley_power_t *power = &scenario->power[type];

			seconds *= motley_stretch(
				job->sensitivity,
				motley_power_slowdown(power, pstate));
			watts = motley_power_watts(power, pstate,
						   job->watts ? job->watts[type]
							      : 0);
		}
		pace.seconds = fmax(pace.seconds, seconds);
		pace.watts +=
			watts > 0 ? watts * part_of_node(scenario, share) : NAN;
	}
	return pace;
}

double meter_reading(const scenario_t *scenario, const sim_result_t *result)
{
	if (isnan(result->watts))
		return 0;
	for (uint32_t s = 0; s < result->share_count; s++)
		if (part_of_node(scenario, &result->shares[s]) < 1)
			return 0;
	return result->watts / result->share_count;
}

void meter_open(meter_t *meter, double now)
{
	uint32_t count = meter->scenario->cluster->node_count;

	if (meter->nodes || !meter->scenario->power)
		return;
	meter->nodes = g_new(metered_node_t, count);
	for (uint32_t n = 0; n < count; n++)
		meter->nodes[n] = (metered_node_t){ .idle_since = now };
	meter->last_end = now;
	meter->opened = now;
}

/* Every node is charged as idle throughout; sleep and jobs correct that. */
static void credit_sleep(meter_t *meter, uint32_t node, double now)
{
	const scenario_t *scenario = meter->scenario;
	const motley_power_t *power = power_of(scenario, node);
	double idle = now - meter->nodes[node].idle_since;

	if (scenario->suspend_times && power->sleep_watts > 0)
		meter->joules += (power->sleep_watts - power->idle_watts) *
				 fmax(0, idle - scenario->suspend_times[node]);
}

void meter_start_job(meter_t *meter, const sim_result_t *result)
{
	for (uint32_t s = 0; meter->nodes && s < result->share_count; s++) {
		uint32_t node = result->shares[s].node;

		if (!meter->nodes[node].jobs++)
			credit_sleep(meter, node, result->start);
	}
}

void meter_end_job(meter_t *meter, const sim_result_t *result, double now)
{
	double above_idle = result->watts;

	if (!meter->nodes)
		return;
	for (uint32_t s = 0; s < result->share_count; s++) {
		const motley_share_t *share = &result->shares[s];

		above_idle -=
			power_of(meter->scenario, share->node)->idle_watts *
			part_of_node(meter->scenario, share);
		meter->nodes[share->node].jobs--;
		meter->nodes[share->node].idle_since = now;
	}
	meter->joules += above_idle * (now - result->start);
	meter->last_end = now;
}

double meter_close(meter_t *meter)
{
	if (!meter->nodes)
		return NAN;
	for (uint32_t n = 0; n < meter->scenario->cluster->node_count; n++) {
		meter->joules += power_of(meter->scenario, n)->idle_watts *
				 (meter->last_end - meter->opened);
		credit_sleep(meter, n, meter->last_end);
	}
	g_clear_pointer(&meter->nodes, g_free);
	return meter->joules;
}
