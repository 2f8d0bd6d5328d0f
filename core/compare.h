/* compare.h - for comparison functions with several keys. */
#pragma once

/* Return from the comparison, ascending, unless the two keys are equal. */
#define MOTLEY_ORDER_BY(a, b)                      \
	do {                                       \
		if ((a) != (b))                    \
			return (a) < (b) ? -1 : 1; \
	} while (0)
