/*
 * min_min.c - Min-Min, seen from the machines.
 *
 * The earliest completion of all is some machine's shortest waiting task, so
 * each machine reads its column in ascending order. Other machines take most
 * of a column's tasks before it gets to them: it is only dealt into buckets,
 * and what is left of a bucket is sorted when its turn comes.
 */
#include <stdlib.h>
#include <string.h>

#include "core/compare.h"
#include "core/map/heuristics.h"

#define TASKS_PER_BUCKET 8
#define COLUMNS_AT_ONCE 8 /* a cache line of each row */
#define SHORT_SORT 24

typedef struct {
	double time;
	uint32_t task;
} entry_t;

typedef struct {
	uint32_t *tasks;      /* bucket by bucket */
	uint32_t *bucket_end; /* of the next bucket to sort */
	uint32_t next;
	uint32_t sorted; /* tasks from next up to here are in order */
	uint32_t dealt;	 /* where the next bucket begins */
} column_t;

/* A machine's earliest completion; too early if the task has since gone. */
typedef struct {
	double completion;
	uint32_t task;
	uint32_t machine;
} offer_t;

typedef struct {
	motley_batch_t *batch;
	uint32_t buckets;
	column_t *columns;
	entry_t *entries; /* room to sort one bucket */
} queues_t;

/* Rises with the time, about as its logarithm does. */
static uint32_t coarse_key(double time)
{
	uint64_t bits;

	time += 1; /* or zero would lie far below all the rest */
	memcpy(&bits, &time, sizeof(bits));
	return (uint32_t) (bits >> 32);
}

/* A counting sort by key, with the infeasible tasks in a last bucket. */
static void deal(column_t *column, uint32_t *keys, uint32_t tasks,
		 uint32_t buckets)
{
	uint32_t never = coarse_key(INFINITY), low = never, high = 0;
	uint32_t *ends = column->bucket_end, shift = 0, begin = 0;

	for (uint32_t t = 0; t < tasks; t++) {
		low = MIN(low, keys[t]);
		high = MAX(high, keys[t] == never ? 0 : keys[t]);
	}
	while (high > low && (high - low) >> shift >= buckets - 1)
		shift++;
	for (uint32_t t = 0; t < tasks; t++) {
		keys[t] = keys[t] == never ? buckets - 1
					   : (keys[t] - low) >> shift;
		ends[keys[t]]++;
	}
	for (uint32_t b = 0; b < buckets; b++) {
		uint32_t size = ends[b];

		ends[b] = begin;
		begin += size;
	}
	for (uint32_t t = 0; t < tasks; t++)
		column->tasks[ends[keys[t]]++] = t;
}

static void deal_columns(queues_t *queues)
{
	const motley_batch_t *batch = queues->batch;
	size_t tasks = batch->tasks;
	g_autofree uint32_t *keys = g_new(uint32_t, COLUMNS_AT_ONCE * tasks);

	for (uint32_t m = 0; m < batch->machines; m += COLUMNS_AT_ONCE) {
		uint32_t width = MIN(COLUMNS_AT_ONCE, batch->machines - m);

		for (uint32_t t = 0; t < tasks; t++) {
			const double *row = motley_batch_row(batch, t) + m;

			for (uint32_t c = 0; c < width; c++)
				keys[c * tasks + t] = coarse_key(row[c]);
		}
		for (uint32_t c = 0; c < width; c++)
			deal(&queues->columns[m + c], keys + c * tasks,
			     batch->tasks, queues->buckets);
	}
}

static int compare_entries(const void *left, const void *right)
{
	const entry_t *a = left, *b = right;

	MOTLEY_ORDER_BY(a->time, b->time);
	MOTLEY_ORDER_BY(a->task, b->task);
	return 0;
}

/* By insertion, which is quick on few or equal entries, until it is not. */
static void sort_entries(entry_t *entries, uint32_t count)
{
	for (uint32_t i = 1; i < count; i++) {
		entry_t entry = entries[i];
		uint32_t at = i;

		for (; at && entries[at - 1].time > entry.time; at--)
			entries[at] = entries[at - 1];
		entries[at] = entry;
		if (i - at > SHORT_SORT) {
			qsort(entries, count, sizeof(entry), compare_entries);
			return;
		}
	}
}

static void sort_next_bucket(queues_t *queues, uint32_t machine)
{
	const motley_batch_t *batch = queues->batch;
	column_t *column = &queues->columns[machine];
	uint32_t *tasks = column->tasks, end = *column->bucket_end++;
	uint32_t count = 0;
	entry_t *entries = queues->entries;

	for (uint32_t i = column->dealt; i < end; i++) {
		entries[count].task = tasks[i];
		count += batch->machine[tasks[i]] == MOTLEY_NO_INDEX;
	}
	for (uint32_t i = 0; i < count; i++)
		entries[i].time =
			motley_batch_row(batch, entries[i].task)[machine];
	sort_entries(entries, count);
	for (uint32_t i = 0; i < count; i++)
		tasks[i] = entries[i].task;
	column->next = 0;
	column->sorted = count;
	column->dealt = end;
}

/* Some task must still be waiting. */
static offer_t make_offer(queues_t *queues, uint32_t machine)
{
	const motley_batch_t *batch = queues->batch;
	column_t *column = &queues->columns[machine];
	uint32_t task;

	do {
		while (column->next == column->sorted)
			sort_next_bucket(queues, machine);
		task = column->tasks[column->next++];
	} while (batch->machine[task] != MOTLEY_NO_INDEX);
	return (offer_t){ batch->ready[machine] +
				  motley_batch_row(batch, task)[machine],
			  task, machine };
}

static int compare_offers(const void *left, const void *right)
{
	const offer_t *a = left, *b = right;

	MOTLEY_ORDER_BY(a->completion, b->completion);
	MOTLEY_ORDER_BY(a->task, b->task);
	MOTLEY_ORDER_BY(a->machine, b->machine);
	return 0;
}

static void replace_top(offer_t *heap, size_t count, offer_t offer)
{
	size_t at = 0;

	for (size_t child = 1; child < count; child = 2 * at + 1) {
		child += child + 1 < count &&
			 compare_offers(&heap[child + 1], &heap[child]) < 0;
		if (compare_offers(&offer, &heap[child]) < 0)
			break;
		heap[at] = heap[child];
		at = child;
	}
	heap[at] = offer;
}

static void take_offers(queues_t *queues)
{
	motley_batch_t *batch = queues->batch;
	g_autofree offer_t *heap = g_new(offer_t, batch->machines);

	for (uint32_t m = 0; m < batch->machines; m++)
		heap[m] = make_offer(queues, m);
	qsort(heap, batch->machines, sizeof(*heap), compare_offers);
	for (;;) {
		if (batch->machine[heap->task] == MOTLEY_NO_INDEX)
			motley_batch_place(batch, heap->task, heap->machine);
		if (batch->placed == batch->tasks)
			return;
		replace_top(heap, batch->machines,
			    make_offer(queues, heap->machine));
	}
}

void motley_map_min_min(motley_batch_t *batch)
{
	size_t tasks = batch->tasks, machines = batch->machines;
	uint32_t buckets = batch->tasks / TASKS_PER_BUCKET + 2;
	g_autofree uint32_t *lists = g_new(uint32_t, tasks * machines);
	g_autofree uint32_t *ends = g_new0(uint32_t, buckets * machines);
	g_autofree column_t *columns = g_new0(column_t, machines);
	g_autofree entry_t *entries = g_new(entry_t, tasks);
	queues_t queues = { batch, buckets, columns, entries };

	for (size_t m = 0; m < machines; m++) {
		columns[m].tasks = lists + m * tasks;
		columns[m].bucket_end = ends + m * buckets;
	}
	deal_columns(&queues);
	take_offers(&queues);
}
