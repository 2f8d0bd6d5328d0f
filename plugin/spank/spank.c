/* spank.c - motley's options for sbatch, srun and salloc. It links nothing. */
#include "plugin/compat/batch_step.h"

#include <stdio.h>
#include <stdlib.h>

#include "plugin/hints.h"

SPANK_PLUGIN(motley, 1)

/* Slurm itself carries an accepted value to the controller. */
static int check_option(int kind, const char *text, int remote)
{
	hints_t hints = { 0 };

	if (remote || (text && hint_kinds[kind].parse(&hints, text)))
		return 0;
	slurm_error("--%s takes %s", hint_kinds[kind].option,
		    hint_kinds[kind].takes);
	return -1;
}

/* A job that submits another passes on its environment, but not these. */
static void forget_parent_job(void)
{
	char name[128];

	if (frequency_is_motleys(getenv(OWN_FREQUENCY_VARIABLE),
				 getenv(SLURM_FREQUENCY_VARIABLE)))
		unsetenv(SLURM_FREQUENCY_VARIABLE);
	unsetenv(OWN_FREQUENCY_VARIABLE);
	for (int kind = 0; kind < HINT_KIND_COUNT; kind++) {
		snprintf(name, sizeof(name), "SLURM_SPANK_%s",
			 hint_kinds[kind].variable);
		unsetenv(name);
	}
}

static void slow_batch_step(spank_t spank)
{
	char text[16];
	uint32_t khz;

	if (spank_getenv(spank, OWN_FREQUENCY_VARIABLE, text, sizeof(text)))
		return;
	khz = (uint32_t) strtoul(text, NULL, 10);
	if (khz && !(khz & CPU_FREQ_RANGE_FLAG))
		compat_slow_batch_step(spank, khz);
}

int slurm_spank_init(spank_t spank, int argc, char **argv)
{
	(void) argc;
	(void) argv;
	if (spank_context() == S_CTX_ALLOCATOR && getenv("SLURM_JOB_ID"))
		forget_parent_job();
	if (spank_context() == S_CTX_REMOTE)
		slow_batch_step(spank);
	for (int kind = 0; kind < HINT_KIND_COUNT; kind++) {
		struct spank_option option = {
			.name = (char *) hint_kinds[kind].option,
			.arginfo = (char *) hint_kinds[kind].argument,
			.usage = (char *) hint_kinds[kind].help,
			.has_arg = 1,
			.val = kind,
			.cb = check_option,
		};

		spank_option_register(spank, &option);
	}
	return 0;
}

int slurm_spank_init_post_opt(spank_t spank, int argc, char **argv)
{
	(void) argc;
	(void) argv;
	if (COMPAT_SPANK_SLOWS_BATCH_STEP && spank_context() == S_CTX_ALLOCATOR)
		spank_job_control_setenv(spank, BATCH_STEP_VARIABLE, "1", 1);
	return 0;
}
