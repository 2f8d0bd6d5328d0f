#include "driver/dag/transfers.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/compare.h"

static int compare_edges(const void *a, const void *b)
{
	const motley_edge_t *x = a, *y = b;

	MOTLEY_ORDER_BY(x->child, y->child);
	MOTLEY_ORDER_BY(x->parent, y->parent);
	return 0;
}

/* File by file, the writers before the readers. */
static int compare_uses(const void *a, const void *b)
{
	const file_use_t *x = a, *y = b;

	MOTLEY_ORDER_BY(x->file, y->file);
	MOTLEY_ORDER_BY(y->writes, x->writes);
	MOTLEY_ORDER_BY(x->task, y->task);
	return 0;
}

/* Of equal items one is kept, with the largest of their doubles at offset. */
static void sort_and_merge(GArray *items, GCompareFunc compare, size_t offset)
{
	size_t size = g_array_get_element_size(items);
	char *last = NULL;
	guint kept = 0;

	g_array_sort(items, compare);
	for (guint i = 0; i < items->len; i++) {
		char *item = items->data + i * size;

		if (last && !compare(last, item)) {
			double *bytes = (void *) (last + offset);

			*bytes = fmax(*bytes,
				      *(double *) (void *) (item + offset));
		} else {
			last = memmove(items->data + kept++ * size, item, size);
		}
	}
	g_array_set_size(items, kept);
}

static void carry(motley_edge_t *edge, const file_use_t *writer,
		  const file_use_t *reader)
{
	if (edge && writer)
		edge->bytes += isnan(writer->bytes) ? fmax(reader->bytes, 0)
						    : writer->bytes;
}

/* Walks the shorter list: either may be as long as the graph is wide. */
static void deliver(const file_use_t *reader, const file_use_t *writers,
		    size_t writer_count, motley_edge_t *edges,
		    size_t edge_count)
{
	for (size_t i = 0; i < MIN(writer_count, edge_count); i++) {
		motley_edge_t edge = { writers[i].task, reader->task, 0 };
		file_use_t use = { reader->file, edges[i].parent, true, 0 };

		if (writer_count <= edge_count)
			carry(bsearch(&edge, edges, edge_count, sizeof(edge),
				      compare_edges),
			      &writers[i], reader);
		else
			carry(&edges[i],
			      bsearch(&use, writers, writer_count, sizeof(use),
				      compare_uses),
			      reader);
	}
}

void transfers_settle(GArray *edges, GArray *uses, uint32_t task_count)
{
	g_autofree uint32_t *first = g_new0(uint32_t, task_count + 1);
	const file_use_t *writers = NULL;
	size_t writer_count = 0;

	sort_and_merge(edges, compare_edges, offsetof(motley_edge_t, bytes));
	sort_and_merge(uses, compare_uses, offsetof(file_use_t, bytes));
	for (guint e = 0; e < edges->len; e++)
		first[g_array_index(edges, motley_edge_t, e).child + 1]++;
	for (uint32_t t = 0; t < task_count; t++)
		first[t + 1] += first[t];
	for (guint u = 0; edges->len && u < uses->len; u++) {
		const file_use_t *use = &g_array_index(uses, file_use_t, u);

		if (!writers || writers->file != use->file) {
			writers = use;
			writer_count = 0;
		}
		if (use->writes)
			writer_count++;
		else
			deliver(use, writers, writer_count,
				&g_array_index(edges, motley_edge_t,
					       first[use->task]),
				first[use->task + 1] - first[use->task]);
	}
}
