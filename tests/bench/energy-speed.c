/* energy-speed.c - bu-rb against its plain scalar form. */
#include <math.h>
#include <stdio.h>

#include "driver/dag/graph_file.h"
#include "tests/unit/energy_plain.h"
#include "tests/unit/energy_setting.h"

#define TARGET 20
#define MOST_ERROR 1e-5

static motley_energy_point_t fast_mean(motley_lab_t *lab,
				       const motley_agenda_t *agenda)
{
	motley_tally_t tally = { 0 };

	motley_evaluator_load(lab->desks->evaluator, agenda);
	motley_lab_measure(&tally, lab, lab->desks->evaluator, 0, lab->blocks,
			   true);
	return motley_tally_mean(&tally);
}

/* Returns how far the two evaluators differ on the schedule. */
static double show(const char *name, double seconds, motley_lab_t *lab,
		   const motley_agenda_t *agenda)
{
	motley_energy_point_t fast = fast_mean(lab, agenda),
			      plain = plain_mean(lab, agenda);

	printf("%-22s %8.3f s; its schedule takes %.2f s and %.2f kJ\n", name,
	       seconds, plain.seconds, plain.joules / 1e3);
	return fmax(fabs(fast.seconds / plain.seconds - 1),
		    fabs(fast.joules / plain.joules - 1));
}

static bool compare(motley_lab_t *lab)
{
	static const char *const names[] = { "plain", "fast, no early drops",
					     "fast" };
	double seconds[G_N_ELEMENTS(names)], error = 0;

	for (size_t way = 0; way < G_N_ELEMENTS(names); way++) {
		g_autoptr(GTimer) timer = g_timer_new();
		g_autoptr(motley_agenda_t) agenda =
			way ? motley_bottoms_up(lab, MOTLEY_ENERGY_BU_RB,
						way == 1)
			    : plain_bu_rb(lab);

		seconds[way] = g_timer_elapsed(timer, NULL);
		error = fmax(error,
			     show(names[way], seconds[way], lab, agenda));
	}
	printf("estimates differ by %.1e, target under %.0e\n", error,
	       MOST_ERROR);
	printf("%.0f times as fast (%.0f without early drops), target %d\n",
	       seconds[0] / seconds[2], seconds[0] / seconds[1], TARGET);
	return error < MOST_ERROR && seconds[0] >= TARGET * seconds[2];
}

int main(int argc, char **argv)
{
	motley_energy_options_t options = motley_energy_defaults();
	g_auto(graph_file_t) file = { 0 };
	g_auto(setting_t) setting = { 0 };
	g_auto(motley_energy_model_t) model = { 0 };
	g_auto(motley_lab_t) lab = { 0 };
	g_autoptr(motley_agenda_t) fastest = NULL;
	motley_energy_point_t limits;
	motley_error_t err = {
		"usage: energy-speed GRAPH SAMPLES (1 to 1024)"
	};
	guint64 samples;

	if (argc != 3 ||
	    !g_ascii_string_to_unsigned(argv[2], 10, 1, 1024, &samples, NULL) ||
	    !graph_file_read(&file, argv[1], &err)) {
		fprintf(stderr, "%s\n", err.text);
		return 2;
	}
	setting_drop_dummies(&file.graph);
	setting_init(&setting, &file.graph, 0.25, 0);
	if (motley_energy_model_init(&model, &setting.problem, &err))
		g_error("%s", err.text);
	options.samples = samples;
	options.threads = g_get_num_processors();
	motley_lab_init(&lab, &model, &options);
	/* The limits only weigh time against energy here. */
	fastest = motley_bottoms_up(&lab, MOTLEY_ENERGY_BU_CT, false);
	limits = fast_mean(&lab, fastest);
	model.problem.deadline = limits.seconds;
	model.problem.budget = limits.joules;
	printf("bu-rb on %s, %u samples, %u threads\n", file.name,
	       lab.blocks * MOTLEY_BLOCK, lab.threads);
	return !compare(&lab);
}
