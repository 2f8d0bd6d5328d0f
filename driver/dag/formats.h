/* formats.h - the readers behind graph_file_read(). */
#pragma once

#include "driver/dag/draft.h"

/* The next line of input opens the graph. Failures are recorded in input. */
bool read_wfformat(draft_t *draft, input_t *input);
bool read_dax(draft_t *draft, input_t *input);
bool read_stg(draft_t *draft, input_t *input);
bool read_dot(draft_t *draft, input_t *input);

/* All lines that are left, each ending in LF. NULL on failure. */
GString *whole_text(input_t *input);
