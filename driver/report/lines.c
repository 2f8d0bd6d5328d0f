#include "driver/report/lines.h"

#include <math.h>

enum {
	LEFT = 60,
	RIGHT = CHART_WIDTH - 30,
	TOP = 10,
	BOTTOM = 230,
	LINE = 18,
};

double lines_x(const lines_t *chart, size_t point)
{
	double share = (double) point / (double) (chart->points - 1);

	return chart->log_seconds ? pow(chart->end, share) : chart->end * share;
}

static void draw_x_tick(page_t *page, double share, const char *text)
{
	double x = LEFT + share * (RIGHT - LEFT);

	page_markup(page,
		    "<path class=\"grid\" d=\"M%.1f %dV%d\"/>"
		    "<text class=\"middle\" x=\"%.1f\" y=\"%d\">%s</text>\n",
		    x, TOP, BOTTOM + 4, x, BOTTOM + LINE, text);
}

static void draw_x_axis(page_t *page, const lines_t *chart)
{
	static const struct {
		double seconds;
		const char *text;
	} times[] = { { 1, "1 s" },	  { 10, "10 s" },      { 60, "1 min" },
		      { 600, "10 min" },  { 3600, "1 h" },     { 21600, "6 h" },
		      { 86400, "1 day" }, { 604800, "1 week" } };
	double step = chart_tick_step(chart->end);

	if (chart->log_seconds)
		for (size_t i = 0;
		     i < G_N_ELEMENTS(times) && times[i].seconds <= chart->end;
		     i++)
			draw_x_tick(page,
				    log(times[i].seconds) / log(chart->end),
				    times[i].text);
	else
		for (int tick = 0; tick * step <= chart->end; tick++)
			draw_x_tick(page, tick * step / chart->end,
				    page_round(tick * step).text);
	page_markup(page,
		    "<text class=\"middle\" x=\"%d\" y=\"%d\">%s</text>\n",
		    (LEFT + RIGHT) / 2, BOTTOM + 2 * LINE, chart->x_name);
}

static double y_of(double value, double top)
{
	return BOTTOM - value / top * (BOTTOM - TOP);
}

/* Returns the value at its top. */
static double draw_y_axis(page_t *page, const lines_t *chart)
{
	double top = 1, step;
	int ticks;

	for (uint32_t l = 0; l < chart->line_count; l++)
		for (size_t i = 0; i < chart->points; i++)
			top = fmax(top, chart->lines[l].y[i]);
	step = chart_tick_step(top);
	ticks = (int) ceil(top / step);
	for (int tick = 0; tick <= ticks; tick++)
		page_markup(
			page,
			"<path class=\"grid\" d=\"M%d %.1fH%d\"/>"
			"<text class=\"end\" x=\"%d\" y=\"%.1f\">%s</text>\n",
			LEFT, y_of(tick, ticks), RIGHT, LEFT - 8,
			y_of(tick, ticks) + 4, page_round(tick * step).text);
	return ticks * step;
}

void chart_lines(page_t *page, const lines_t *chart)
{
	const char *legend[COLOURS] = { 0 };
	double top;

	for (uint32_t l = 0; l < chart->line_count; l++)
		legend[chart->lines[l].colour] = chart->lines[l].name;
	chart_legend(page, legend);
	chart_open(page, BOTTOM + 2 * LINE + 6, "Line chart");
	draw_x_axis(page, chart);
	top = draw_y_axis(page, chart);
	for (uint32_t l = 0; l < chart->line_count; l++) {
		page_markup(page,
			    "<polyline style=\"stroke:var(--c%d)\" points=\"",
			    chart->lines[l].colour);
		for (size_t i = 0; i < chart->points; i++)
			page_markup(
				page, "%.1f,%.1f ",
				LEFT + (double) (i * (RIGHT - LEFT)) /
						(double) (chart->points - 1),
				y_of(chart->lines[l].y[i], top));
		page_markup(page, "\"/>\n");
	}
	page_markup(page, "</svg></div>\n");
}
