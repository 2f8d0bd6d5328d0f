#include "driver/sandbox/daemons.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/random.h>
#include <sys/wait.h>
#include <unistd.h>

#include "driver/sandbox/host.h"
#include "driver/sandbox/processes.h"
#include "driver/slurm_client.h"

#define PATIENCE_SECONDS 60

/*
 * The keeper is a forked process that starts daemons from run/, reports how
 * that went, and then stays as the parent of every orphan that they leave.
 */
typedef struct {
	const folder_t *folder;
	const nodes_t *nodes; /* NULL to start only the controller */
	const GArray *sockets;
	GHashTable *outputs; /* a daemon's pid -> the file with its output */
} keeper_t;

typedef bool ready_fn(const keeper_t *keeper);

static volatile sig_atomic_t interrupted;

static void note_interrupt(int number G_GNUC_UNUSED)
{
	interrupted = true;
}

void daemons_catch_interrupts(void)
{
	const struct sigaction action = { .sa_handler = note_interrupt };

	sigaction(SIGINT, &action, NULL);
	sigaction(SIGTERM, &action, NULL);
	sigaction(SIGHUP, &action, NULL);
}

static motley_status_t spawn(keeper_t *keeper, const char *label,
			     const char **argv, motley_error_t *err)
{
	g_autofree char *output = g_strconcat(label, ".out", NULL);
	g_autofree char *program = NULL;
	g_autoptr(GError) error = NULL;
	motley_status_t status = host_program(&program, argv[0], err);
	GPid pid;
	int fd;

	if (status)
		return status;
	argv[0] = program;
	fd = open(output, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
	if (g_spawn_async_with_fds(NULL, (char **) argv, NULL,
				   G_SPAWN_DO_NOT_REAP_CHILD, NULL, NULL, &pid,
				   -1, fd, fd, &error))
		g_hash_table_insert(keeper->outputs, GINT_TO_POINTER(pid),
				    g_steal_pointer(&output));
	else
		status = motley_error_set(err, MOTLEY_SYSTEM, "%s",
					  error->message);
	close(fd);
	return status;
}

/* Slurm's last line is often only "fatal", and the one before says why. */
static motley_status_t report_death(const char *output, motley_error_t *err)
{
	g_autofree char *text = NULL;
	g_autofree char *ending = NULL;
	g_auto(GStrv) lines = NULL;
	unsigned count;

	if (!g_file_get_contents(output, &text, NULL, NULL))
		text = g_strdup("");
	lines = g_strsplit(g_strchomp(text), "\n", 0);
	count = g_strv_length(lines);
	ending = g_strjoinv("; ", lines + (count > 3 ? count - 3 : 0));
	return motley_error_set(err, MOTLEY_SYSTEM, "%.*s did not start: %s",
				(int) (strlen(output) - strlen(".out")), output,
				ending);
}

static motley_status_t await(const keeper_t *keeper, ready_fn *ready,
			     const char *what, motley_error_t *err)
{
	gint64 deadline = deadline_in(PATIENCE_SECONDS);

	do {
		pid_t ended = waitpid(-1, NULL, WNOHANG);
		const char *output = g_hash_table_lookup(
			keeper->outputs, GINT_TO_POINTER(ended));

		if (output)
			return report_death(output, err);
		if (ready(keeper))
			return MOTLEY_OK;
	} while (pause_before(deadline));
	return motley_error_set(err, MOTLEY_SYSTEM,
				"waited %d s in vain for %s", PATIENCE_SECONDS,
				what);
}

static bool munge_is_ready(const keeper_t *keeper G_GNUC_UNUSED)
{
	/* It is written once the socket listens. */
	return !access("munged.pid", F_OK);
}

static motley_status_t start_munge(keeper_t *keeper, motley_error_t *err)
{
	g_autofree char *socket = g_strconcat(
		"--socket=", keeper->folder->alias, "/run/munge.socket", NULL);
	/* --force: it would insist on a socket that every user can reach. */
	const char *argv[] = { "munged",
			       "--foreground",
			       "--force",
			       socket,
			       "--key-file=munge.key",
			       "--pid-file=munged.pid",
			       "--seed-file=munged.seed",
			       "--group-update-time=-1",
			       "--origin=127.0.0.1",
			       NULL };
	motley_status_t status;
	char key[128];

	if (getentropy(key, sizeof(key)) ||
	    !g_file_set_contents_full("munge.key", key, sizeof(key),
				      G_FILE_SET_CONTENTS_NONE, 0600, NULL))
		return motley_error_set(err, MOTLEY_SYSTEM,
					"cannot make a munge key: %s",
					g_strerror(errno));
	status = spawn(keeper, "munged", argv, err);
	return status ? status : await(keeper, munge_is_ready, "munged", err);
}

/* How many nodes are in this state; -1 while the controller is silent. */
static int count_nodes(const keeper_t *keeper, const char *state)
{
	const char *argv[] = { "scontrol", "--all", "show", "nodes", NULL };
	g_autofree char *listing = NULL;
	int count = 0;

	/* A client that is refused sleeps for a second. */
	if (!host_port_listens(keeper->folder->controller_port) ||
	    slurm_client_run(&listing, argv, NULL))
		return -1;
	for (const char *at = listing; (at = strstr(at, state)); at++)
		count++;
	return count;
}

static bool controller_answers(const keeper_t *keeper)
{
	return count_nodes(keeper, " State=") >= 0;
}

static bool nodes_are_idle(const keeper_t *keeper)
{
	return count_nodes(keeper, " State=IDLE ") ==
	       (int) keeper->nodes->nodes->len;
}

static bool nodes_are_known(const keeper_t *keeper)
{
	return count_nodes(keeper, " State=UNKNOWN ") == 0;
}

static motley_status_t start_controller(keeper_t *keeper, motley_error_t *err)
{
	const char *argv[] = { "slurmctld", "-D", NULL };
	motley_status_t status = spawn(keeper, "slurmctld", argv, err);

	return status ? status
		      : await(keeper, controller_answers, "slurmctld", err);
}

static motley_status_t start_cluster(keeper_t *keeper, motley_error_t *err)
{
	motley_status_t status = start_munge(keeper, err);

	if (!status)
		status = start_controller(keeper, err);
	for (unsigned i = 0; i < keeper->nodes->nodes->len && !status; i++) {
		const node_t *node = keeper->nodes->nodes->pdata[i];
		const char *argv[] = { "slurmd", "-D", "-N", node->name, NULL };
		g_autofree char *label =
			g_strconcat("slurmd-", node->name, NULL);

		status = spawn(keeper, label, argv, err);
	}
	return status ? status
		      : await(keeper, nodes_are_idle, "idle nodes", err);
}

static bool is_needed(const keeper_t *keeper, int fd)
{
	for (unsigned i = 0; keeper->sockets && i < keeper->sockets->len; i++)
		if (g_array_index(keeper->sockets, int, i) == fd)
			return true;
	return fd == keeper->folder->lock;
}

/* Whoever reads our caller's output, or its other pipes, must see them end. */
static void drop_inherited_files(const keeper_t *keeper, int report)
{
	g_autoptr(GDir) open_files = g_dir_open("/proc/self/fd", 0, NULL);
	int null = open("/dev/null", O_RDWR | O_CLOEXEC);
	g_autoptr(GArray) fds = g_array_new(false, false, sizeof(int));
	const char *name;

	while (open_files && (name = g_dir_read_name(open_files))) {
		int fd = (int) strtol(name, NULL, 10);

		g_array_append_val(fds, fd);
	}
	g_clear_pointer(&open_files, g_dir_close);
	for (unsigned i = 0; i < fds->len; i++) {
		int fd = g_array_index(fds, int, i);

		if (fd == report || is_needed(keeper, fd))
			continue;
		if (fd <= STDERR_FILENO)
			dup2(null, fd);
		else
			close(fd);
	}
}

/* Writes a motley_error_t to report, with no text if all went well. */
G_NORETURN static void keep(keeper_t *keeper, int report)
{
	g_autofree char *run = folder_file(keeper->folder, "run");
	motley_error_t outcome = { "" };

	setsid();
	signal(SIGPIPE, SIG_IGN);
	prctl(PR_SET_NAME, KEEPER_NAME);
	prctl(PR_SET_CHILD_SUBREAPER, 1);
	drop_inherited_files(keeper, report);
	keeper->outputs = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	if (chdir(run))
		motley_error_set(&outcome, MOTLEY_SYSTEM, "%s: %s", run,
				 g_strerror(errno));
	else if (keeper->nodes)
		start_cluster(keeper, &outcome);
	else if (!start_controller(keeper, &outcome))
		await(keeper, nodes_are_known, "the nodes", &outcome);
	close(keeper->folder->lock);
	/* Fails only if the caller was killed; `down` still finds us. */
	if (write(report, &outcome, sizeof(outcome)) > 0)
		close(report);
	while (wait(NULL) > 0 || errno == EINTR)
		continue;
	_exit(0);
}

static motley_status_t read_report(int fd, motley_error_t *err)
{
	struct pollfd report = { .fd = fd, .events = POLLIN };
	motley_error_t outcome;

	while (poll(&report, 1, 100) <= 0 && !interrupted)
		continue;
	if (interrupted ||
	    read(fd, &outcome, sizeof(outcome)) != sizeof(outcome))
		return motley_error_set(err, MOTLEY_SYSTEM, "interrupted");
	if (*outcome.text)
		return motley_error_set(err, MOTLEY_SYSTEM, "%s", outcome.text);
	return MOTLEY_OK;
}

static motley_status_t run_keeper(keeper_t *keeper, motley_error_t *err)
{
	motley_status_t status;
	int ends[2];
	pid_t pid;

	if (pipe2(ends, O_CLOEXEC) || (pid = fork()) < 0)
		return motley_error_set(err, MOTLEY_SYSTEM, "cannot fork: %s",
					g_strerror(errno));
	if (!pid)
		keep(keeper, ends[1]);
	close(ends[1]);
	status = read_report(ends[0], err);
	close(ends[0]);
	/* It may not be in run/ yet, where a sweep would look for it. */
	if (interrupted) {
		kill(pid, SIGKILL);
		waitpid(pid, NULL, 0);
	}
	return status;
}

motley_status_t daemons_start(const folder_t *folder, const nodes_t *nodes,
			      const GArray *sockets, motley_error_t *err)
{
	keeper_t keeper = { .folder = folder,
			    .nodes = nodes,
			    .sockets = sockets };

	return run_keeper(&keeper, err);
}

motley_status_t daemons_start_controller(const folder_t *folder,
					 motley_error_t *err)
{
	keeper_t keeper = { .folder = folder };

	return run_keeper(&keeper, err);
}

motley_status_t daemons_stop_controller(const folder_t *folder,
					motley_error_t *err)
{
	gint64 deadline = deadline_in(PATIENCE_SECONDS);

	processes_signal(folder, "slurmctld", SIGTERM);
	while (processes_signal(folder, "slurmctld", 0) ||
	       processes_signal(folder, "slurmscriptd", SIGKILL) ||
	       host_port_listens(folder->controller_port))
		if (!pause_before(deadline))
			return motley_error_set(
				err, MOTLEY_SYSTEM,
				"slurmctld did not end within %d s",
				PATIENCE_SECONDS);
	return MOTLEY_OK;
}
