/* kinds.c - find identical rows and columns, as a real cluster has many. */
#include "core/map/kinds.h"

#include <string.h>

#define SIZE_SAMPLE 64

static inline uint64_t mix(double times)
{
	uint64_t bits;

	memcpy(&bits, &times, sizeof(bits));
	bits = (bits ^ bits >> 32) * 0x9e3779b97f4a7c15U;
	return bits ^ bits >> 32;
}

/* For each hash, the index of the first that equals it. */
static uint32_t *first_alike(uint64_t *hashes, uint32_t count)
{
	g_autoptr(GHashTable) seen =
		g_hash_table_new(g_int64_hash, g_int64_equal);
	uint32_t *first = g_new0(uint32_t, count);

	for (uint32_t i = 0; i < count; i++) {
		const uint64_t *found = g_hash_table_lookup(seen, &hashes[i]);

		first[i] = found ? (uint32_t) (found - hashes) : i;
		if (!found)
			g_hash_table_add(seen, &hashes[i]);
	}
	return first;
}

/* For each index, the next with the same first. */
static uint32_t *chain(const uint32_t *first, uint32_t count)
{
	g_autofree uint32_t *last = g_new0(uint32_t, count);
	uint32_t *next = g_new0(uint32_t, count);

	for (uint32_t i = 0; i < count; i++) {
		next[i] = MOTLEY_NO_INDEX;
		if (first[i] != i)
			next[last[first[i]]] = i;
		last[first[i]] = i;
	}
	return next;
}

static void find_ready(motley_kinds_t *kinds, uint32_t kind)
{
	const double *ready = kinds->batch->ready;
	uint32_t first = kinds->first_machine[kind];
	double second = INFINITY;

	for (uint32_t m = kinds->next_machine[first]; m != MOTLEY_NO_INDEX;
	     m = kinds->next_machine[m]) {
		second = MIN(second, MAX(ready[m], ready[first]));
		if (ready[m] < ready[first])
			first = m;
	}
	kinds->machine[kind] = first;
	kinds->ready[kind] = ready[first];
	kinds->next_ready[kind] = second;
}

/* Machines that only hash alike become kinds of their own. */
static void split_unequal(const motley_batch_t *batch, uint32_t *first)
{
	for (uint32_t t = 0; t < batch->tasks; t++) {
		const double *row = motley_batch_row(batch, t);

		for (uint32_t m = 0; m < batch->machines; m++)
			if (row[m] != row[first[m]])
				first[m] = m;
	}
}

static void sort_machines(motley_kinds_t *kinds, uint64_t *hashes)
{
	uint32_t machines = kinds->batch->machines, m = 0;
	g_autofree uint32_t *first = first_alike(hashes, machines);

	while (m < machines && first[m] == m)
		m++;
	if (m < machines)
		split_unequal(kinds->batch, first);
	kinds->next_machine = chain(first, machines);
	kinds->first_machine = g_new0(uint32_t, machines);
	kinds->machine = g_new(uint32_t, machines);
	kinds->ready = g_new(double, machines);
	kinds->next_ready = g_new(double, machines);
	for (m = 0; m < machines; m++) {
		if (first[m] != m)
			continue;
		kinds->first_machine[kinds->machine_kinds] = m;
		find_ready(kinds, kinds->machine_kinds++);
	}
}

static double size_of(const motley_batch_t *batch, const double *row)
{
	uint32_t step = batch->machines / SIZE_SAMPLE + 1;
	double size = 0;

	for (uint32_t m = 0; m < batch->machines; m += step)
		size += row[m] < INFINITY ? row[m] : 0;
	return size;
}

static void sort_tasks(motley_kinds_t *kinds, uint64_t *hashes)
{
	const motley_batch_t *batch = kinds->batch;
	g_autofree uint32_t *first = first_alike(hashes, batch->tasks);

	kinds->tasks = g_new(motley_task_kind_t, batch->tasks);
	for (uint32_t t = 0; t < batch->tasks; t++) {
		const double *row = motley_batch_row(batch, t);

		if (first[t] != t &&
		    !memcmp(row, motley_batch_row(batch, first[t]),
			    batch->machines * sizeof(*row)))
			continue;
		first[t] = t;
		kinds->tasks[kinds->task_kinds++] =
			(motley_task_kind_t){ row, size_of(batch, row), t };
	}
	kinds->next_task = chain(first, batch->tasks);
}

static void narrow_rows(motley_kinds_t *kinds)
{
	size_t width = kinds->machine_kinds;

	kinds->rows = g_new(double, kinds->task_kinds *width);
	for (size_t t = 0; t < kinds->task_kinds; t++) {
		double *row = kinds->rows + t * width;

		for (size_t k = 0; k < width; k++)
			row[k] = kinds->tasks[t].row[kinds->first_machine[k]];
		kinds->tasks[t].row = row;
	}
}

void motley_kinds_init(motley_kinds_t *kinds, motley_batch_t *batch)
{
	g_autofree uint64_t *rows = g_new0(uint64_t, batch->tasks);
	g_autofree uint64_t *columns = g_new0(uint64_t, batch->machines);
	uint32_t machines = batch->machines;

	*kinds = (motley_kinds_t){ .batch = batch };
	for (uint32_t t = 0; t < batch->tasks; t++) {
		const double *row = motley_batch_row(batch, t);
		uint64_t sum = 0;

		/* Sums, so that no cell waits for the one before it. */
		for (uint32_t m = 0; m < machines; m++) {
			uint64_t cell = mix(row[m]);

			sum += cell * (2 * m + 1);
			columns[m] += cell * (2 * t + 1);
		}
		rows[t] = sum;
	}
	sort_machines(kinds, columns);
	sort_tasks(kinds, rows);
	if (kinds->machine_kinds < machines)
		narrow_rows(kinds);
}

void motley_kinds_clear(motley_kinds_t *kinds)
{
	g_free(kinds->tasks);
	g_free(kinds->next_task);
	g_free(kinds->machine);
	g_free(kinds->ready);
	g_free(kinds->next_ready);
	g_free(kinds->first_machine);
	g_free(kinds->next_machine);
	g_free(kinds->rows);
}

uint32_t motley_kinds_place(motley_kinds_t *kinds, uint32_t task,
			    uint32_t machine_kind)
{
	motley_batch_place(kinds->batch, task, kinds->machine[machine_kind]);
	find_ready(kinds, machine_kind);
	return kinds->next_task[task];
}
