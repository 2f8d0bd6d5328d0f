#include "driver/cluster/host_list.h"

#include <dlfcn.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "core/site/settings.h"
#include "motley_config.h"

/* libslurm's number rises by one with each release; 20.02 has 35. */
enum {
	OLDEST_LIBRARY = 35,
	NEWEST_LIBRARY = 70,
};

/* These have kept their signatures, so any release's library will do. */
typedef struct {
	void *(*create)(const char *list);
	int (*push_host)(void *hosts, const char *name);
	char *(*shift)(void *hosts);
	ssize_t (*ranged_string)(void *hosts, size_t size, char *text);
	void (*destroy)(void *hosts);
} libslurm_t;

static void *open_in(const char *prefix, const char *folder)
{
	g_autofree char *path =
		g_build_filename(prefix, folder, "libslurm.so", NULL);

	return dlopen(path, RTLD_LAZY);
}

/* Not linked: motley must outlast an upgrade, and start without Slurm. */
static void *open_library(void)
{
	void *library = dlopen("libslurm.so", RTLD_LAZY);

	for (int n = NEWEST_LIBRARY; !library && n >= OLDEST_LIBRARY; n--) {
		g_autofree char *name = g_strdup_printf("libslurm.so.%d", n);

		library = dlopen(name, RTLD_LAZY);
	}
	if (!library)
		library = open_in(MOTLEY_SLURM_PREFIX, "lib");
	return library ? library : open_in(MOTLEY_SLURM_PREFIX, "lib64");
}

static void *load(void *unused G_GNUC_UNUSED)
{
	static libslurm_t slurm;
	void *library = open_library();

	if (!library)
		return NULL;
	slurm.create = dlsym(library, "slurm_hostlist_create");
	slurm.push_host = dlsym(library, "slurm_hostlist_push_host");
	slurm.shift = dlsym(library, "slurm_hostlist_shift");
	slurm.ranged_string = dlsym(library, "slurm_hostlist_ranged_string");
	slurm.destroy = dlsym(library, "slurm_hostlist_destroy");
	if (!slurm.create || !slurm.push_host || !slurm.shift ||
	    !slurm.ranged_string || !slurm.destroy)
		return NULL;
	return &slurm;
}

/* NULL if there is none. */
static const libslurm_t *libslurm(void)
{
	static GOnce once = G_ONCE_INIT;

	return g_once(&once, load, NULL);
}

static char **split_plain(const char *list)
{
	char **names = g_strsplit_set(list, ", ", -1);
	char **kept = names;

	for (char **name = names; *name; name++)
		if (**name)
			*kept++ = *name;
		else
			g_free(*name);
	*kept = NULL;
	return names;
}

static char **expand_ranges(const char *list, motley_error_t *err)
{
	const libslurm_t *slurm = libslurm();
	void *hosts = slurm ? slurm->create(list) : NULL;
	g_autoptr(GStrvBuilder) names = g_strv_builder_new();

	if (!hosts) {
		motley_error_set(
			err, slurm ? MOTLEY_INVALID : MOTLEY_SYSTEM,
			"cannot expand '%.60s': %s", list,
			slurm ? "libslurm refuses it"
			      : "brackets need Slurm's library; install libslurm, or put its folder on LD_LIBRARY_PATH");
		return NULL;
	}
	for (char *name; (name = slurm->shift(hosts)); free(name))
		g_strv_builder_add(names, name);
	slurm->destroy(hosts);
	return g_strv_builder_end(names);
}

char **host_list_expand(const char *list, motley_error_t *err)
{
	/* libslurm would print its own complaint, or fill the memory. */
	double size = motley_host_list_size(list);

	if (size >= 0 && size <= MOTLEY_MAX_HOSTS)
		return strchr(list, '[') ? expand_ranges(list, err)
					 : split_plain(list);
	motley_error_set(
		err, MOTLEY_INVALID, "cannot expand '%.60s': it %s", list,
		size < 0 ? "is not a host list such as n[01-16,20],big1"
			 : "has more than " G_STRINGIFY(
				   MOTLEY_MAX_HOSTS) " names");
	return NULL;
}

char *host_list_fold(const char *const *names, size_t count)
{
	const libslurm_t *slurm = count > 1 ? libslurm() : NULL;
	GString *plain = g_string_new(NULL);
	/* Brackets add at most two bytes to a name. */
	size_t room = 2 * count + 1;
	char *folded;
	void *hosts;

	for (size_t i = 0; i < count; i++)
		g_string_append(i ? g_string_append_c(plain, ',') : plain,
				names[i]);
	if (!slurm)
		return g_string_free(plain, FALSE);
	room += plain->len;
	g_string_free(plain, TRUE);
	folded = g_malloc(room);
	hosts = slurm->create(NULL);
	for (size_t i = 0; i < count; i++)
		slurm->push_host(hosts, names[i]);
	slurm->ranged_string(hosts, room, folded);
	slurm->destroy(hosts);
	return folded;
}
