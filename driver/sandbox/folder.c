#include "driver/sandbox/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define RECORD ".motley-sandbox"

/* The record goes last, so that an interrupted removal can be repeated. */
static const char *const own_files[] = {
	"slurm.conf",	  "gres.conf",	   "cgroup.conf",   "motley.conf",
	"plugstack.conf", "topology.conf", "slurmctld.log", "slurmctld.pid",
	"jobcomp.log",	  "state",	   "run",	    RECORD,
};

static motley_status_t fail_on(const char *path, motley_error_t *err)
{
	return motley_error_set(err, MOTLEY_SYSTEM, "%s: %s", path,
				g_strerror(errno));
}

folder_t *folder_create(const char *path)
{
	folder_t *folder = g_new0(folder_t, 1);
	g_autofree char *usual = g_strdup_printf("%s/motley-sandbox-%u",
						 g_get_tmp_dir(), getuid());

	if (!path)
		path = g_getenv("MOTLEY_SANDBOX");
	folder->path =
		g_canonicalize_filename(path && *path ? path : usual, NULL);
	folder->lock = -1;
	return folder;
}

char *folder_file(const folder_t *folder, const char *name)
{
	return g_build_filename(folder->path, name, NULL);
}

static void read_record(folder_t *folder)
{
	g_autofree char *path = folder_file(folder, RECORD);
	g_autoptr(GKeyFile) record = g_key_file_new();

	if (!g_key_file_load_from_file(record, path, G_KEY_FILE_NONE, NULL))
		return;
	folder->alias = g_key_file_get_string(record, "sandbox", "alias", NULL);
	folder->made = g_key_file_get_boolean(record, "sandbox", "made", NULL);
	folder->controller_port =
		g_key_file_get_integer(record, "sandbox", "port", NULL);
}

motley_status_t folder_open(folder_t *folder, bool make, motley_error_t *err)
{
	struct stat info;
	char *real;

	if (make && !g_file_test(folder->path, G_FILE_TEST_EXISTS)) {
		if (g_mkdir_with_parents(folder->path, 0700))
			return fail_on(folder->path, err);
		folder->made = true;
	}
	folder->lock = open(folder->path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (folder->lock < 0 && errno == ENOENT && !make)
		return MOTLEY_OK;
	if (folder->lock < 0 || fstat(folder->lock, &info))
		return fail_on(folder->path, err);
	/* Whoever can write slurm.conf can run programs as us. */
	if (info.st_uid != getuid() || (info.st_mode & S_IWOTH))
		return motley_error_set(
			err, MOTLEY_INVALID,
			"%s is open to other users; choose another --dir",
			folder->path);
	if (flock(folder->lock, LOCK_EX))
		return fail_on(folder->path, err);
	real = realpath(folder->path, NULL);
	if (!real)
		return make ? fail_on(folder->path, err) : MOTLEY_OK;
	g_free(folder->path);
	folder->path = real;
	read_record(folder);
	return MOTLEY_OK;
}

motley_status_t folder_write(const folder_t *folder, const char *name,
			     const char *text, motley_error_t *err)
{
	g_autofree char *path = folder_file(folder, name);
	g_autoptr(GError) error = NULL;

	if (g_file_set_contents_full(path, text, -1,
				     G_FILE_SET_CONTENTS_CONSISTENT, 0644,
				     &error))
		return MOTLEY_OK;
	return motley_error_set(err, MOTLEY_SYSTEM, "%s", error->message);
}

/*
 * A socket's path holds 107 bytes, and slurm.conf gives a meaning to spaces,
 * commas, '#' and '%'. So Slurm is told of a link, never of the folder.
 */
static motley_status_t make_alias(folder_t *folder, motley_error_t *err)
{
	char holder[] = "/tmp/motley-XXXXXX";

	if (!g_mkdtemp_full(holder, 0755))
		return fail_on(holder, err);
	folder->alias = g_build_filename(holder, "d", NULL);
	if (symlink(folder->path, folder->alias))
		return fail_on(folder->alias, err);
	return MOTLEY_OK;
}

motley_status_t folder_claim(folder_t *folder, int controller_port,
			     motley_error_t *err)
{
	g_autofree char *record = NULL;
	motley_status_t status;
	struct stat info;

	for (size_t i = 0; i < G_N_ELEMENTS(own_files); i++)
		if (!fstatat(folder->lock, own_files[i], &info,
			     AT_SYMLINK_NOFOLLOW))
			return motley_error_set(
				err, MOTLEY_INVALID,
				"%s is no sandbox, but has its own %s; choose another --dir",
				folder->path, own_files[i]);
	if ((status = make_alias(folder, err)))
		return status;
	folder->controller_port = controller_port;
	record = g_strdup_printf("[sandbox]\nalias=%s\nmade=%d\nport=%d\n",
				 folder->alias, folder->made, controller_port);
	if ((status = folder_write(folder, RECORD, record, err)))
		return status;
	if (mkdirat(folder->lock, "state", 0700) ||
	    mkdirat(folder->lock, "run", 0755))
		return fail_on(folder->path, err);
	return MOTLEY_OK;
}

static int remove_entry(const char *path, const struct stat *info G_GNUC_UNUSED,
			int kind G_GNUC_UNUSED, struct FTW *walk G_GNUC_UNUSED)
{
	remove(path);
	return 0;
}

static void remove_alias(const folder_t *folder)
{
	g_autofree char *target = g_file_read_link(folder->alias, NULL);
	g_autofree char *holder = g_path_get_dirname(folder->alias);

	/* A copy of a sandbox's folder names the original's link. */
	if (!g_strcmp0(target, folder->path) && !unlink(folder->alias))
		rmdir(holder);
}

void folder_clear(folder_t *folder)
{
	if (!folder->alias)
		return;
	remove_alias(folder);
	g_clear_pointer(&folder->alias, g_free);
	for (size_t i = 0; i < G_N_ELEMENTS(own_files); i++) {
		g_autofree char *path = folder_file(folder, own_files[i]);

		nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
	}
}

void folder_remove(folder_t *folder)
{
	folder_clear(folder);
	if (folder->made)
		rmdir(folder->path);
}

void folder_destroy(folder_t *folder)
{
	if (!folder)
		return;
	if (folder->lock >= 0)
		close(folder->lock);
	g_free(folder->path);
	g_free(folder->alias);
	g_free(folder);
}
