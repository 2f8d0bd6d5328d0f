/* lines.h - a line chart for a page. */
#pragma once

#include "driver/report/chart.h"

typedef struct {
	const char *name;
	colour_t colour;
	const double *y; /* one for each point; not negative */
} line_t;

/* The points are evenly spaced from 0 to end, or from a second if log. */
typedef struct {
	const line_t *lines;
	uint32_t line_count;
	size_t points; /* at least 2 */
	double end;
	bool log_seconds;
	const char *x_name;
} lines_t;

double lines_x(const lines_t *chart, size_t point);

void chart_lines(page_t *page, const lines_t *chart);
