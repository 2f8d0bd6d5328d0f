/* nodes.h - the health of the nodes, as motley status shows it. */
#pragma once

#include "driver/table.h"

/* records, of motley_health_record_t, has every node of the cluster. */
void nodes_print_all(const GArray *records, format_t format, double now);

/* For people: the suspect and the unreliable ones, if there are any. */
void nodes_print_troubled(const GArray *records, double now);
