/* original.h - load the plugin of Slurm's that ours stands in front of. */
#pragma once

/*
 * Find file in PluginDir, skipping motley's copies, and run its init().
 * Returns its handle, or logs why not and returns NULL.
 */
void *original_load(const char *file);

/* Run its fini() and unload it. Accepts NULL. */
void original_unload(void *handle);
