#include "core/plan/timeline.h"

#include <glib.h>
#include <math.h>
#include <string.h>

void motley_timeline_init(motley_timeline_t *line, double now,
			  motley_resources_t free_now)
{
	line->room = 8;
	line->count = 1;
	line->steps = g_new(motley_step_t, line->room);
	line->steps[0] = (motley_step_t){ now, free_now };
}

void motley_timeline_clear(motley_timeline_t *line)
{
	g_free(line->steps);
}

/* The step in force at when. */
static uint32_t step_at(const motley_timeline_t *line, double when)
{
	uint32_t low = 0, high = line->count;

	if (when >= line->steps[high - 1].from)
		return high - 1;
	while (high - low > 1) {
		uint32_t middle = (low + high) / 2;

		if (line->steps[middle].from <= when)
			low = middle;
		else
			high = middle;
	}
	return low;
}

/* The step that begins at when, made if need be. */
static uint32_t split_at(motley_timeline_t *line, double when)
{
	uint32_t at = step_at(line, when);

	if (line->steps[at].from >= when)
		return at;
	if (line->count == line->room) {
		line->room *= 2;
		line->steps = g_renew(motley_step_t, line->steps, line->room);
	}
	memmove(&line->steps[at + 1], &line->steps[at],
		(line->count++ - at) * sizeof(motley_step_t));
	line->steps[at + 1].from = when;
	return at + 1;
}

void motley_timeline_release(motley_timeline_t *line, double when,
			     motley_resources_t resources)
{
	uint32_t at = split_at(line, when);

	line->steps[at].free =
		motley_resources_add(line->steps[at].free, resources, 1);
}

void motley_timeline_take(motley_timeline_t *line, double from, double until,
			  motley_resources_t resources)
{
	uint32_t first = split_at(line, from);
	uint32_t end = isinf(until) ? line->count : split_at(line, until);

	for (uint32_t i = first; i < end; i++)
		line->steps[i].free = motley_resources_add(line->steps[i].free,
							   resources, -1);
}

motley_resources_t motley_timeline_free_until(const motley_timeline_t *line,
					      double until)
{
	motley_resources_t least = line->steps[0].free;

	for (uint32_t i = 1; i < line->count && line->steps[i].from < until;
	     i++)
		least = motley_resources_least(least, line->steps[i].free);
	return least;
}

double motley_timeline_earliest(const motley_timeline_t *line, double from,
				double before, double seconds,
				motley_resources_t need)
{
	double start = from;

	for (uint32_t i = step_at(line, from); start < before; i++) {
		double next = i + 1 < line->count ? line->steps[i + 1].from
						  : INFINITY;

		if (!motley_resources_cover(line->steps[i].free, need))
			start = next;
		else if (next >= start + seconds)
			return start;
	}
	return INFINITY;
}
