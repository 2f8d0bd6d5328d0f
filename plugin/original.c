#include "plugin/original.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "plugin/compat/compat.h"

/* Marks our plugins, in whichever folder they stand. */
const char motley_version[] = MOTLEY_VERSION;

static void *open_if_original(const char *path)
{
	void *handle = access(path, F_OK) ? NULL : dlopen(path, RTLD_LAZY);
	const uint32_t *version;

	if (!handle)
		return NULL;
	version = dlsym(handle, "plugin_version");
	if (version && *version == SLURM_VERSION_NUMBER &&
	    !dlsym(handle, "motley_version"))
		return handle;
	dlclose(handle);
	return NULL;
}

void *original_load(const char *file)
{
	const char *folder = slurm_conf.plugindir;
	void *handle = NULL;
	int (*start)(void);

	while (!handle && *folder) {
		int length = (int) strcspn(folder, ":");
		char path[PATH_MAX];

		snprintf(path, sizeof(path), "%.*s/%s", length, folder, file);
		handle = open_if_original(path);
		folder += length + (folder[length] == ':');
	}
	if (!handle) {
		error("motley: PluginDir has no %s of Slurm " SLURM_VERSION_STRING
		      "; list Slurm's folder after motley's, and rebuild motley after upgrading Slurm",
		      file);
		return NULL;
	}
	start = (int (*)(void)) dlsym(handle, "init");
	if (start && start() != SLURM_SUCCESS) {
		dlclose(handle);
		return NULL;
	}
	return handle;
}

void original_unload(void *handle)
{
	void (*stop)(void);

	if (!handle)
		return;
	stop = (void (*)(void)) dlsym(handle, "fini");
	if (stop)
		stop();
	dlclose(handle);
}
