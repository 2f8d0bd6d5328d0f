/* results.h - what motley map prints and draws. */
#pragma once

#include "core/map/map.h"
#include "driver/map/matrix_file.h"
#include "driver/table.h"

typedef struct {
	const char *algorithm;
	motley_mapping_t *mapping;
	double seconds; /* that it took to find */
} result_t;

/* One result gives its schedule, several a comparison. */
void results_print(const matrix_file_t *file, const result_t *results,
		   size_t count, format_t format);

/* The same as a page, with the shortest schedule as a Gantt chart. */
bool results_draw(const matrix_file_t *file, const result_t *results,
		  size_t count, const char *path, motley_error_t *err);
