#include "driver/report/curves.h"

#include <math.h>

enum {
	LEFT = 80,
	RIGHT = CHART_WIDTH - 44,
	TOP = 30,
	BOTTOM = 370,
	LINE = 18,
	LARGEST_DOT = 7,
	SMALL_DOT = 3,
};

typedef struct {
	double first, step; /* the first tick is at first * step */
	int steps;
	const char *name;
} axis_t;

static axis_t axis_over(double low, double high, const char *name)
{
	double span = fmax(high - low, high / 100);
	axis_t axis = { .step = chart_tick_step(span > 1e-300 ? span : 1),
			.name = name };

	axis.first = floor(low / axis.step);
	axis.steps = (int) fmax(1, ceil(high / axis.step) - axis.first);
	return axis;
}

static double place(const axis_t *axis, double value, double from, double to)
{
	return from +
	       (value / axis->step - axis->first) / axis->steps * (to - from);
}

static void draw_axes(page_t *page, const axis_t *x, const axis_t *y)
{
	for (int tick = 0; tick <= x->steps; tick++) {
		double value = (x->first + tick) * x->step;
		double at = place(x, value, LEFT, RIGHT);

		page_markup(
			page,
			"<path class=\"grid\" d=\"M%.1f %dV%d\"/>"
			"<text class=\"middle\" x=\"%.1f\" y=\"%d\">%s</text>\n",
			at, TOP, BOTTOM + 4, at, BOTTOM + LINE,
			page_round(value).text);
	}
	for (int tick = 0; tick <= y->steps; tick++) {
		double value = (y->first + tick) * y->step;
		double at = place(y, value, BOTTOM, TOP);

		page_markup(
			page,
			"<path class=\"grid\" d=\"M%d %.1fH%d\"/>"
			"<text class=\"end\" x=\"%d\" y=\"%.1f\">%s</text>\n",
			LEFT, at, RIGHT, LEFT - 8, at + 4,
			page_round(value).text);
	}
	page_markup(page,
		    "<text class=\"middle\" x=\"%d\" y=\"%d\">%s</text>"
		    "<text x=\"0\" y=\"%d\">%s</text>\n",
		    (LEFT + RIGHT) / 2, BOTTOM + 2 * LINE, x->name, TOP - LINE,
		    y->name);
}

/* Later curves have smaller dots, so that one does not hide another. */
static void draw_curve(page_t *page, const curves_t *chart, uint32_t curve,
		       const axis_t *x, const axis_t *y)
{
	const curve_point_t *points =
		chart->points + (size_t) curve * chart->points_each;

	page_markup(page, "<polyline style=\"stroke:var(--c%u)\" points=\"",
		    curve);
	for (uint32_t i = 0; i < chart->points_each; i++)
		page_markup(page, "%.1f,%.1f ",
			    place(x, points[i].x, LEFT, RIGHT),
			    place(y, points[i].y, BOTTOM, TOP));
	page_markup(page, "\"/>\n");
	for (uint32_t i = 0; i < chart->points_each; i++)
		page_markup(
			page,
			"<circle class=\"c%u\" cx=\"%.1f\" cy=\"%.1f\" r=\"%.1f\">"
			"<title>%s at %s %g: %s, %s</title></circle>\n",
			curve, place(x, points[i].x, LEFT, RIGHT),
			place(y, points[i].y, BOTTOM, TOP),
			LARGEST_DOT - 0.9 * curve, chart->names[curve],
			chart->setting_name, points[i].setting,
			page_round(points[i].x).text,
			page_round(points[i].y).text);
}

void chart_curves(page_t *page, const curves_t *chart)
{
	curve_point_t low = *chart->points, high = low;
	axis_t x, y;

	for (uint32_t i = 0; i < chart->curve_count * chart->points_each; i++) {
		low.x = fmin(low.x, chart->points[i].x);
		low.y = fmin(low.y, chart->points[i].y);
		high.x = fmax(high.x, chart->points[i].x);
		high.y = fmax(high.y, chart->points[i].y);
	}
	x = axis_over(low.x, high.x, chart->x_name);
	y = axis_over(low.y, high.y, chart->y_name);
	chart_legend(page, chart->names);
	chart_open(page, BOTTOM + 2 * LINE + 6, "Trade-off curves");
	draw_axes(page, &x, &y);
	for (uint32_t curve = 0; curve < chart->curve_count; curve++)
		draw_curve(page, chart, curve, &x, &y);
	page_markup(page, "</svg></div>\n");
}

/* Over the dots and a limit near them. *limit becomes NAN if it is left out. */
static axis_t scatter_axis(double *limit, const scatter_t *chart, bool upright)
{
	const scatter_axis_t *axis = upright ? &chart->y : &chart->x;
	double low = INFINITY, high = 0;

	for (size_t i = 0; i < chart->dot_count; i++) {
		double value = upright ? chart->dots[i].y : chart->dots[i].x;

		low = fmin(low, value);
		high = fmax(high, value);
	}
	*limit = axis->limit <= chart->reach * high ? axis->limit : NAN;
	return axis_over(fmin(low, *limit), fmax(high, *limit), axis->name);
}

static void draw_limits(page_t *page, const scatter_t *chart, double x,
			double y)
{
	if (!isnan(x))
		page_markup(
			page,
			"<path class=\"mark\" d=\"M%.1f %dV%d\"/>"
			"<text class=\"middle strong\" x=\"%.1f\" y=\"%d\">%s</text>\n",
			x, TOP, BOTTOM, x, TOP - 5, chart->x.limit_name);
	if (!isnan(y))
		page_markup(
			page,
			"<path class=\"mark\" d=\"M%d %.1fH%d\"/>"
			"<text class=\"end strong\" x=\"%d\" y=\"%.1f\">%s</text>\n",
			LEFT, y, RIGHT, CHART_WIDTH, y + 4,
			chart->y.limit_name);
}

void chart_scatter(page_t *page, const scatter_t *chart)
{
	const scatter_dot_t *dots = chart->dots;
	double x_limit, y_limit;
	axis_t x = scatter_axis(&x_limit, chart, false);
	axis_t y = scatter_axis(&y_limit, chart, true);

	chart_legend(page, chart->legend);
	chart_open(page, BOTTOM + 2 * LINE + 6, "Scatter chart");
	draw_axes(page, &x, &y);
	page_markup(page, "<polyline style=\"stroke:var(--c%d)\" points=\"",
		    dots->colour);
	for (size_t i = 0; i < chart->joined; i++)
		page_markup(page, "%.1f,%.1f ",
			    place(&x, dots[i].x, LEFT, RIGHT),
			    place(&y, dots[i].y, BOTTOM, TOP));
	page_markup(page, "\"/>\n");
	for (size_t i = 0; i < chart->dot_count; i++)
		page_markup(
			page,
			"<circle class=\"c%d %s\" cx=\"%.1f\" cy=\"%.1f\" r=\"%d\">"
			"<title>%s, %s</title></circle>\n",
			dots[i].colour, dots[i].large ? "ringed" : "faint",
			place(&x, dots[i].x, LEFT, RIGHT),
			place(&y, dots[i].y, BOTTOM, TOP),
			dots[i].large ? LARGEST_DOT : SMALL_DOT,
			page_round(dots[i].x).text, page_round(dots[i].y).text);
	draw_limits(page, chart, place(&x, x_limit, LEFT, RIGHT),
		    place(&y, y_limit, BOTTOM, TOP));
	page_markup(page, "</svg></div>\n");
}
