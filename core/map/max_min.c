/*
 * max_min.c - Max-Min, without most of the minima.
 *
 * To rule a task out of a step, it is enough to know one machine on which it
 * would end before the step's leader does. Each task remembers such a machine,
 * and looks for another only when that one has filled up.
 */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/compare.h"
#include "core/map/heuristics.h"
#include "core/map/kinds.h"

typedef struct {
	double time;   /* on the remembered kind of machine */
	uint32_t kind; /* of machine */
	uint32_t task;
	const double *row;
} waiting_t;

/* Remember the machine where the task ends first, and return when. */
static double settle(const motley_kinds_t *kinds, waiting_t *waiting)
{
	double first = INFINITY;
	uint32_t at = 0;

	for (uint32_t k = 0; k < kinds->machine_kinds; k++) {
		double completion = kinds->ready[k] + waiting->row[k];

		if (completion <= first &&
		    (completion < first ||
		     kinds->machine[k] < kinds->machine[at])) {
			first = completion;
			at = k;
		}
	}
	waiting->kind = at;
	waiting->time = waiting->row[at];
	return first;
}

/* Going on from the last machine spreads the tasks over all of them. */
static bool ends_before(const motley_kinds_t *kinds, waiting_t *waiting,
			double limit)
{
	uint32_t k = waiting->kind;

	do {
		k = (k ? k : kinds->machine_kinds) - 1;
		if (kinds->ready[k] + waiting->row[k] < limit) {
			waiting->kind = k;
			waiting->time = waiting->row[k];
			return true;
		}
	} while (k != waiting->kind);
	return false;
}

static waiting_t *find_leader(const motley_kinds_t *kinds, waiting_t *list,
			      uint32_t count)
{
	const double *ready = kinds->ready;
	waiting_t *leader = list;
	double latest = settle(kinds, leader);

	for (waiting_t *other = list + 1; other < list + count; other++) {
		double completion = ready[other->kind] + other->time, limit;

		if (G_LIKELY(completion < latest))
			continue;
		/* A later task must end strictly later to take the lead. */
		limit = other->task > leader->task ? nextafter(latest, INFINITY)
						   : latest;
		if (completion < limit || ends_before(kinds, other, limit))
			continue;
		latest = settle(kinds, other);
		leader = other;
	}
	return leader;
}

static int compare_longest(const void *left, const void *right)
{
	const waiting_t *a = left, *b = right;

	MOTLEY_ORDER_BY(b->time, a->time);
	MOTLEY_ORDER_BY(a->task, b->task);
	return 0;
}

void motley_map_max_min(motley_batch_t *batch)
{
	g_auto(motley_kinds_t) kinds = { 0 };
	g_autofree waiting_t *all = NULL;
	waiting_t *list;
	uint32_t count;

	motley_kinds_init(&kinds, batch);
	count = kinds.task_kinds;
	all = g_new0(waiting_t, count);
	list = all;
	for (uint32_t t = 0; t < count; t++) {
		list[t].row = kinds.tasks[t].row;
		list[t].task = kinds.tasks[t].task;
		settle(&kinds, &list[t]);
	}
	/* A likely leader early in the list rules the most out. */
	qsort(list, count, sizeof(*list), compare_longest);
	while (count) {
		waiting_t *leader = find_leader(&kinds, list, count);

		leader->task =
			motley_kinds_place(&kinds, leader->task, leader->kind);
		if (leader->task != MOTLEY_NO_INDEX)
			continue;
		memmove(list + 1, list,
			(size_t) (leader - list) * sizeof(*list));
		list++;
		count--;
	}
}
