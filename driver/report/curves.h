/* curves.h - charts of one quantity against another. */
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

typedef struct {
	double x, y; /* not negative */
	colour_t colour;
	bool large;
} scatter_dot_t;

typedef struct {
	const char *name, *limit_name;
	double limit; /* drawn as a line */
} scatter_axis_t;

typedef struct {
	const char *legend[COLOURS];
	const scatter_dot_t *dots;
	size_t dot_count; /* at least 1 */
	size_t joined;	  /* a line runs through this many of the first dots */
	scatter_axis_t x, y;
	double reach; /* limits past this times the last dot are left out */
} scatter_t;

void chart_scatter(page_t *page, const scatter_t *chart);
