/* curves.h - how two quantities trade off as a setting changes. */
#pragma once

#include "driver/report/chart.h"

typedef struct {
	double x, y; /* not negative */
	double setting;
} curve_point_t;

typedef struct {
	const char *names[COLOURS];  /* one for each curve, then NULL */
	const curve_point_t *points; /* curve by curve */
	uint32_t curve_count, points_each;
	const char *x_name, *y_name, *setting_name;
} curves_t;

/* The axes span the points, and need not start at 0. */
void chart_curves(page_t *page, const curves_t *chart);
