/* sched.c - stands in for sched/backfill, and runs the planner beside it. */
#include <dlfcn.h>

#include "plugin/original.h"
#include "plugin/sched/planner.h"

int init(void);
void fini(void);
int sched_p_reconfig(void);

const char plugin_name[] = "Backfill scheduler, with motley's planner";
const char plugin_type[] = "sched/backfill";
const uint32_t plugin_version = SLURM_VERSION_NUMBER;

static void *original;
static void *select_plugin;
static planner_t *planner;

/* The hooks of the select plugin beside this file, if Slurm has loaded it. */
static hooks_t *find_hooks(void)
{
	g_autofree char *folder = NULL;
	g_autofree char *path = NULL;
	Dl_info self;

	if (g_strcmp0(slurm_conf.select_type, "select/cons_tres")) {
		error("motley: off, because SelectType is %s and not select/cons_tres",
		      slurm_conf.select_type);
		return NULL;
	}
	dladdr(&original, &self);
	folder = g_path_get_dirname(self.dli_fname);
	path = g_build_filename(folder, SELECT_PLUGIN_FILE, NULL);
	select_plugin = dlopen(path, RTLD_LAZY | RTLD_NOLOAD);
	if (select_plugin)
		return dlsym(select_plugin, HOOKS_SYMBOL);
	error("motley: off, because Slurm has not loaded %s", path);
	return NULL;
}

int init(void)
{
	hooks_t *hooks;

	original = original_load("sched_backfill.so");
	if (!original)
		return SLURM_ERROR;
	hooks = find_hooks();
	if (hooks)
		planner = planner_start(hooks);
	return SLURM_SUCCESS;
}

void fini(void)
{
	g_clear_pointer(&planner, planner_stop);
	g_clear_pointer(&select_plugin, dlclose);
	g_clear_pointer(&original, original_unload);
}

int sched_p_reconfig(void)
{
	int (*reconfigure)(void) =
		(int (*)(void)) dlsym(original, "sched_p_reconfig");

	if (planner)
		planner_reconfigure(planner);
	return reconfigure();
}
