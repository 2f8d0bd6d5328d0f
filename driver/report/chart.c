#include "driver/report/chart.h"

#include <math.h>
#include <stdlib.h>

#include "core/compare.h"

/* In the units of the drawing, which are pixels at its full width. */
enum {
	TOP = 26, /* room for the axis */
	RIGHT = 44,
	VALUE_ROOM = 100,
	LETTER = 7,
	CAPITAL = 8,
	LINE = 14,
	LONGEST_LABEL = 24, /* letters */
	TALLEST_LANE = 34,
	THINNEST_LANE = 4,
	ALL_LANES = 640, /* the height they share, within those bounds */
	BAR_LANE = 26,
	MOST_TICKS = 8,
	RATIO_LANE = 20,
	MOST_DOUBLINGS = 7,
};

/* Lanes from top to bottom, against a scale from left to right. */
typedef struct {
	page_t *page;
	double left, width;
	double end; /* the value at the right edge */
	double lane;
	size_t lanes;
} frame_t;

static double x_of(const frame_t *frame, double value)
{
	return frame->left + value / frame->end * frame->width;
}

static double y_of(const frame_t *frame, size_t lane)
{
	return TOP + (double) lane * frame->lane;
}

static double baseline_of(const frame_t *frame, size_t lane)
{
	return y_of(frame, lane) + frame->lane / 2 + 4;
}

static double label_room(const char *name)
{
	return (double) MIN(g_utf8_strlen(name, -1), LONGEST_LABEL) * CAPITAL +
	       LINE;
}

double chart_tick_step(double end)
{
	double least = end / MOST_TICKS;
	double power = pow(10, floor(log10(least)));

	return power * (least <= power	     ? 1
			: least <= 2 * power ? 2
			: least <= 5 * power ? 5
					     : 10);
}

static void draw_rule(const frame_t *frame, double value, const char *class)
{
	page_markup(frame->page, "<path class=\"%s\" d=\"M%.1f %dV%.1f\"/>",
		    class, x_of(frame, value), TOP - 4,
		    y_of(frame, frame->lanes) + 4);
}

void chart_open(page_t *page, double height, const char *description)
{
	page_markup(
		page,
		"<div class=\"chart\"><svg viewBox=\"0 0 %d %.0f\" role=\"img\" aria-label=\"%s\">\n",
		CHART_WIDTH, height, description);
}

static void draw_tick(const frame_t *frame, double value, double shown)
{
	draw_rule(frame, value, "grid");
	page_markup(frame->page,
		    "<text class=\"middle\" x=\"%.1f\" y=\"%d\">%s</text>\n",
		    x_of(frame, value), LINE, page_round(shown).text);
}

static void open_frame(frame_t *frame, double right, const char *description)
{
	double step;

	if (frame->end < 1e-300)
		frame->end = 1;
	frame->width = CHART_WIDTH - frame->left - right;
	step = chart_tick_step(frame->end);
	chart_open(frame->page, y_of(frame, frame->lanes) + TOP, description);
	for (int tick = 0; tick * step <= frame->end * (1 + 1e-9); tick++)
		draw_tick(frame, tick * step, tick * step);
}

static void draw_label(const frame_t *frame, size_t lane, const char *name)
{
	bool cut = g_utf8_strlen(name, -1) > LONGEST_LABEL;
	g_autofree char *shown =
		cut ? g_utf8_substring(name, 0, LONGEST_LABEL - 2)
		    : g_strdup(name);

	page_markup(
		frame->page,
		"<text class=\"end strong\" x=\"%.0f\" y=\"%.1f\">%s%s<title>%s</title></text>\n",
		frame->left - LETTER, baseline_of(frame, lane), shown,
		cut ? "…" : "", name);
}

/* Returns its width. A sliver is left open to part it from the next. */
static double draw_box(const frame_t *frame, const gantt_bar_t *bar,
		       const char *tooltip)
{
	double x = x_of(frame, bar->start);
	double width = x_of(frame, bar->finish) - x;
	double margin = MAX(1, floor(frame->lane / 6));

	width = MAX(width - MIN(1, width / 4), 0.5);
	page_markup(
		frame->page,
		"<rect class=\"c%d\" x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.0f\"><title>%s</title></rect>\n",
		bar->colour, x, y_of(frame, bar->lane) + floor(margin / 2),
		width, frame->lane - margin, tooltip);
	return width;
}

static int compare_bars(const void *a, const void *b)
{
	const gantt_bar_t *x = a, *y = b;

	MOTLEY_ORDER_BY(x->lane, y->lane);
	MOTLEY_ORDER_BY(x->start, y->start);
	MOTLEY_ORDER_BY(x->finish, y->finish);
	return 0;
}

/* Draws bars[0] with any that end within a pixel of its start; how many. */
static size_t draw_gantt_bars(const frame_t *frame, const gantt_t *gantt,
			      const gantt_bar_t *bars, size_t left)
{
	gantt_bar_t bar = *bars;
	double reach = bar.start + frame->end / frame->width;
	g_autoptr(GString) tooltip = g_string_new(bar.name);
	size_t count = 1;
	double width;

	for (; count < left && bars[count].lane == bar.lane &&
	       bars[count].finish <= reach;
	     count++)
		bar.finish = MAX(bar.finish, bars[count].finish);
	if (count > 1)
		g_string_append_printf(tooltip, " and %zu more", count - 1);
	g_string_append_printf(
		tooltip, " on %s: %s to %s", gantt->lanes[bar.lane],
		page_round(bar.start).text, page_round(bar.finish).text);
	width = draw_box(frame, &bar, tooltip->str);
	if (frame->lane > LINE &&
	    width >= (double) g_utf8_strlen(bar.name, -1) * LETTER + 4)
		page_markup(
			frame->page,
			"<text class=\"on\" x=\"%.1f\" y=\"%.1f\">%s</text>\n",
			x_of(frame, bar.start) + width / 2,
			baseline_of(frame, bar.lane), bar.name);
	return count;
}

void chart_legend(page_t *page, const char *const names[COLOURS])
{
	page_markup(page, "<p>");
	for (int c = 0; c < COLOURS; c++)
		if (names[c])
			page_markup(
				page,
				"<span class=\"key\"><i class=\"c%d\"></i>%s</span> ",
				c, names[c]);
	page_markup(page, "</p>\n");
}

static void draw_legend(page_t *page, const gantt_t *gantt)
{
	const char *used[COLOURS] = { 0 };

	for (size_t i = 0; i < gantt->bar_count; i++)
		used[gantt->bars[i].colour] =
			gantt->legend[gantt->bars[i].colour];
	chart_legend(page, used);
}

static void draw_mark(const frame_t *frame, const gantt_t *gantt)
{
	draw_rule(frame, gantt->mark, "mark");
	page_markup(
		frame->page,
		"<text class=\"strong%s\" x=\"%.1f\" y=\"%.1f\">%s</text>\n",
		gantt->mark > frame->end / 2 ? " end" : "",
		x_of(frame, gantt->mark), y_of(frame, frame->lanes) + LINE + 4,
		gantt->mark_name);
}

void chart_gantt(page_t *page, const gantt_t *gantt)
{
	uint32_t share = ALL_LANES / MAX(gantt->lane_count, 1);
	frame_t frame = { .page = page,
			  .end = gantt->mark_name ? gantt->mark : 0,
			  .lane = CLAMP(share, THINNEST_LANE, TALLEST_LANE),
			  .lanes = gantt->lane_count };
	size_t label_every = (size_t) ceil(LINE / frame.lane);

	for (size_t lane = 0; lane < frame.lanes; lane += label_every)
		frame.left = fmax(frame.left, label_room(gantt->lanes[lane]));
	for (size_t i = 0; i < gantt->bar_count; i++)
		frame.end = fmax(frame.end, gantt->bars[i].finish);
	if (gantt->bar_count)
		qsort(gantt->bars, gantt->bar_count, sizeof(*gantt->bars),
		      compare_bars);
	draw_legend(page, gantt);
	open_frame(&frame, RIGHT, "Gantt chart");
	for (size_t lane = 0; lane < frame.lanes; lane += label_every)
		draw_label(&frame, lane, gantt->lanes[lane]);
	for (size_t i = 0; i < gantt->bar_count;)
		i += draw_gantt_bars(&frame, gantt, gantt->bars + i,
				     gantt->bar_count - i);
	if (gantt->mark_name)
		draw_mark(&frame, gantt);
	page_markup(page, "</svg></div>\n");
}

void chart_bars(page_t *page, const chart_value_t *values, size_t count)
{
	frame_t frame = { .page = page, .lane = BAR_LANE, .lanes = count };

	for (size_t i = 0; i < count; i++) {
		frame.left = fmax(frame.left, label_room(values[i].name));
		frame.end = fmax(frame.end, values[i].value);
	}
	open_frame(&frame, VALUE_ROOM, "Bar chart");
	for (uint32_t i = 0; i < count; i++) {
		const chart_value_t *item = &values[i];
		gantt_bar_t bar = { item->name, i, item->colour, 0,
				    item->value };

		draw_label(&frame, i, item->name);
		draw_box(&frame, &bar, item->name);
		page_markup(
			page,
			"<text class=\"strong\" x=\"%.1f\" y=\"%.1f\">%s</text>\n",
			x_of(&frame, item->value) + LETTER,
			baseline_of(&frame, i), page_round(item->value).text);
	}
	page_markup(page, "</svg></div>\n");
}

static double doublings(double ratio)
{
	return fmin(fmax(log2(ratio), -MOST_DOUBLINGS), MOST_DOUBLINGS);
}

/* even is where on the frame a ratio of 1 lies. */
static void draw_ratio(const frame_t *frame, double even, uint32_t lane,
		       const chart_ratio_t *ratio)
{
	double low = even + doublings(ratio->low);
	double high = even + doublings(ratio->high);
	gantt_bar_t sure = { ratio->name, lane,
			     low > even ? COLOUR_GREEN : COLOUR_RED,
			     fmin(high, even), fmax(low, even) };
	gantt_bar_t doubt = { ratio->name, lane, COLOUR_GREY, low, high };

	draw_label(frame, lane, ratio->name);
	if (sure.start < sure.finish)
		draw_box(frame, &sure, ratio->name);
	if (low < high)
		draw_box(frame, &doubt, ratio->name);
	page_markup(frame->page,
		    "<text class=\"strong\" x=\"%.1f\" y=\"%.1f\">%.2f",
		    x_of(frame, fmax(high, even)) + LETTER,
		    baseline_of(frame, lane), ratio->low);
	if (low < high)
		page_markup(frame->page, " to %.2f", ratio->high);
	page_markup(frame->page, "</text>\n");
}

void chart_ratios(page_t *page, const chart_ratio_t *ratios, size_t count)
{
	const char *legend[COLOURS] = {
		[COLOUR_GREEN] = "gains", [COLOUR_RED] = "loses"
	};
	frame_t frame = { .page = page, .lane = RATIO_LANE, .lanes = count };
	int below = 1, above = 1;

	for (size_t i = 0; i < count; i++) {
		frame.left = fmax(frame.left, label_room(ratios[i].name));
		below = (int) fmax(below, ceil(-doublings(ratios[i].low)));
		above = (int) fmax(above, ceil(doublings(ratios[i].high)));
		if (ratios[i].low < ratios[i].high)
			legend[COLOUR_GREY] = "the range";
	}
	frame.end = below + above;
	frame.width = CHART_WIDTH - frame.left - VALUE_ROOM;
	chart_legend(page, legend);
	chart_open(page, y_of(&frame, count) + LINE, "Chart of ratios");
	for (int tick = -below; tick <= above; tick++)
		draw_tick(&frame, below + tick, exp2(tick));
	for (uint32_t i = 0; i < count; i++)
		draw_ratio(&frame, below, i, &ratios[i]);
	draw_rule(&frame, below, "mark");
	page_markup(page, "</svg></div>\n");
}
