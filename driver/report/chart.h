/* chart.h - charts for a page. Names must be valid UTF-8. */
#pragma once

#include <stdint.h>

#include "driver/report/page.h"

typedef enum {
	COLOUR_BLUE,
	COLOUR_YELLOW,
	COLOUR_RED,
	COLOUR_GREEN,
	COLOUR_PURPLE,
	COLOUR_GREY,
	COLOURS,
} colour_t;

typedef struct {
	const char *name;
	uint32_t lane;
	colour_t colour;
	double start, finish;
} gantt_bar_t;

typedef struct {
	const char *const *lanes; /* their names */
	uint32_t lane_count;
	gantt_bar_t *bars;
	size_t bar_count;
	const char *legend[COLOURS]; /* shown for the colours in use */
	const char *mark_name;	     /* of a line across all lanes, or NULL */
	double mark;
} gantt_t;

/* Time runs from 0. Sorts the bars, and joins runs of those too thin to see. */
void chart_gantt(page_t *page, const gantt_t *gantt);

typedef struct {
	const char *name;
	double value; /* not negative */
	colour_t colour;
} chart_value_t;

/* One horizontal bar for each value, from zero. */
void chart_bars(page_t *page, const chart_value_t *values, size_t count);

typedef struct {
	const char *name;
	double low, high; /* equal if there is no doubt */
} chart_ratio_t;

/* Bars from 1 on a log scale: gains to the right, losses to the left. */
void chart_ratios(page_t *page, const chart_ratio_t *ratios, size_t count);

/* A key to the colours whose names are not NULL. */
void chart_legend(page_t *page, const char *const names[COLOURS]);

/* For other kinds of chart, which end with "</svg></div>". */
#define CHART_WIDTH 1100
void chart_open(page_t *page, double height, const char *description);

/* For an axis from 0 to end: 1, 2 or 5 times a power of ten. */
double chart_tick_step(double end);
