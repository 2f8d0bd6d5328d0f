#include "driver/sandbox/processes.h"

#include <signal.h>
#include <unistd.h>

typedef struct {
	pid_t pid, parent;
	char name[16];
	bool member;
} process_t;

gint64 deadline_in(int seconds)
{
	return g_get_monotonic_time() + seconds * G_TIME_SPAN_SECOND;
}

bool pause_before(gint64 deadline)
{
	g_usleep(20 * G_TIME_SPAN_MILLISECOND);
	return g_get_monotonic_time() < deadline;
}

/* False unless it is alive. The file reads "PID (NAME) STATE PARENT ...". */
static bool read_process(process_t *out, const char *pid)
{
	g_autofree char *path = g_strdup_printf("/proc/%s/stat", pid);
	g_autofree char *text = NULL;
	char *open, *close;

	if (!g_ascii_isdigit(*pid) ||
	    !g_file_get_contents(path, &text, NULL, NULL))
		return false;
	open = strchr(text, '(');
	close = strrchr(text, ')');
	if (!open || !close || strlen(close) < 5 || strchr("ZX", close[2]))
		return false;
	*close = '\0';
	g_strlcpy(out->name, open + 1, sizeof(out->name));
	out->pid = strtol(pid, NULL, 10);
	out->parent = strtol(close + 4, NULL, 10);
	return true;
}

static bool is_daemon_in(const process_t *process, const char *run)
{
	static const char *const daemons[] = {
		KEEPER_NAME, "munged",	   "slurmctld", "slurmscriptd",
		"slurmd",    "slurmstepd", NULL,
	};
	g_autofree char *link = NULL;
	g_autofree char *cwd = NULL;

	if (!g_strv_contains(daemons, process->name))
		return false;
	link = g_strdup_printf("/proc/%d/cwd", process->pid);
	cwd = g_file_read_link(link, NULL);
	return cwd && g_str_has_prefix(cwd, run) &&
	       (!cwd[strlen(run)] || !strcmp(cwd + strlen(run), " (deleted)"));
}

static GArray *list_processes(const folder_t *folder)
{
	GArray *all = g_array_new(false, false, sizeof(process_t));
	g_autofree char *run = folder_file(folder, "run");
	g_autoptr(GDir) proc = g_dir_open("/proc", 0, NULL);
	const char *entry;
	process_t process;

	while (proc && (entry = g_dir_read_name(proc))) {
		if (!read_process(&process, entry) || process.pid == getpid())
			continue;
		process.member = is_daemon_in(&process, run);
		g_array_append_val(all, process);
	}
	return all;
}

static GArray *list_members(const folder_t *folder)
{
	g_autoptr(GArray) all = list_processes(folder);
	g_autoptr(GHashTable) pids = g_hash_table_new(NULL, NULL);
	GArray *members = g_array_new(false, false, sizeof(process_t));
	unsigned known;

	/* Children mostly follow their parents, so few passes are needed. */
	do {
		known = members->len;
		for (unsigned i = 0; i < all->len; i++) {
			process_t *at = &g_array_index(all, process_t, i);
			void *parent = GINT_TO_POINTER(at->parent);

			if ((at->member ||
			     g_hash_table_contains(pids, parent)) &&
			    g_hash_table_add(pids, GINT_TO_POINTER(at->pid)))
				g_array_append_val(members, *at);
		}
	} while (members->len > known);
	return members;
}

static unsigned signal_members(const folder_t *folder, const char *name,
			       bool named, int signal)
{
	g_autoptr(GArray) members = list_members(folder);
	unsigned count = 0;

	for (unsigned i = 0; i < members->len; i++) {
		const process_t *at = &g_array_index(members, process_t, i);

		if (!name || named == !strcmp(at->name, name)) {
			kill(at->pid, signal);
			count++;
		}
	}
	return count;
}

unsigned processes_signal(const folder_t *folder, const char *name, int signal)
{
	return signal_members(folder, name, true, signal);
}

motley_status_t processes_end(const folder_t *folder, motley_error_t *err)
{
	gint64 deadline = deadline_in(10);

	/* Keepers go last: a child forked during the sweep falls to them. */
	while (signal_members(folder, KEEPER_NAME, false, SIGKILL) ||
	       processes_signal(folder, KEEPER_NAME, SIGKILL))
		if (!pause_before(deadline))
			return motley_error_set(
				err, MOTLEY_SYSTEM,
				"%u processes of %s do not end",
				processes_signal(folder, NULL, 0),
				folder->path);
	return MOTLEY_OK;
}
