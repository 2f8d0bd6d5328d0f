/* loops.h - walk Slurm's lists and bitmaps. */
#pragma once

#include "plugin/compat/compat.h"

/* Visit the set bits in ascending order. */
#define FOR_EACH_NODE(index, bitmap)                             \
	for (int(index) = (int) bit_ffs(bitmap),                 \
	    index##_last = (int) bit_fls(bitmap);                \
	     (index) >= 0 && (index) <= index##_last; (index)++) \
		if (bit_test(bitmap, index))

/* Visit a Slurm list. The iterator is released however the loop is left. */
#define FOR_EACH_IN(type, item, list)                            \
	for (__attribute__((cleanup(close_iterator)))            \
	     compat_iterator_t item##_at =                       \
		     (list) ? list_iterator_create(list) : NULL; \
	     item##_at; close_iterator(&item##_at))              \
		for (__typeof__(type) *(item); ((item) = list_next(item##_at));)

static inline void close_iterator(compat_iterator_t *iterator)
{
	if (*iterator)
		list_iterator_destroy(*iterator);
	*iterator = NULL;
}
