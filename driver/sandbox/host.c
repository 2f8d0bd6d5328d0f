#include "driver/sandbox/host.h"

#include <errno.h>
#include <netdb.h>
#include <netinet/in.h>
#include <unistd.h>

#include "driver/slurm_client.h"

#define A_PLUGIN "select_cons_tres.so"
#define SPANK_PLUGIN "spank_motley.so"

/* PREFIX, for a program in PREFIX/bin or PREFIX/sbin. */
static char *prefix_of(const char *program)
{
	g_autofree char *real = program ? realpath(program, NULL) : NULL;

	return real ? g_canonicalize_filename("../..", real) : g_strdup("/usr");
}

static bool has_file(const char *folder, const char *name)
{
	g_autofree char *path = g_build_filename(folder, name, NULL);

	return g_file_test(path, G_FILE_TEST_EXISTS);
}

motley_status_t host_program(char **out, const char *name, motley_error_t *err)
{
	g_autofree char *client = g_find_program_in_path("scontrol");
	g_autofree char *prefix = prefix_of(client);
	g_autofree char *beside = g_build_filename(prefix, "sbin", NULL);
	/* First the daemons that match the user's clients; "" is the PATH. */
	const char *places[] = { beside, "", "/usr/local/sbin", "/usr/sbin" };

	for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
		g_autofree char *path = g_build_filename(places[i], name, NULL);

		if ((*out = g_find_program_in_path(path)))
			return MOTLEY_OK;
	}
	return motley_error_set(
		err, MOTLEY_SYSTEM,
		"cannot find %s; install it, or put its folder on the PATH",
		name);
}

/* Slurm keeps libslurmfull among its plugins, unless it is linked in. */
static char *slurm_plugin_folder(const char *controller)
{
	const char *argv[] = { "ldd", controller, NULL };
	const char *usual[] = { "lib64/slurm", "lib/slurm" };
	g_autofree char *prefix = prefix_of(controller);
	g_autoptr(GRegex) library =
		g_regex_new("=> (/.*)/libslurmfull", G_REGEX_RAW, 0, NULL);
	g_autoptr(GMatchInfo) match = NULL;
	g_autofree char *libraries = NULL;

	if (!slurm_client_run(&libraries, argv, NULL) &&
	    g_regex_match(library, libraries, 0, &match))
		return g_match_info_fetch(match, 1);
	for (size_t i = 0; i < G_N_ELEMENTS(usual); i++) {
		g_autofree char *path =
			g_build_filename(prefix, usual[i], NULL);

		if (has_file(path, A_PLUGIN))
			return g_steal_pointer(&path);
	}
	return NULL;
}

/* motley's folder that has the file: beside the program, or as configured. */
static char *own_folder(const char *subfolder, const char *file)
{
	g_autofree char *prefix = prefix_of("/proc/self/exe");
	g_autofree char *beside =
		g_build_filename(prefix, "lib/motley", subfolder, NULL);
	g_autofree char *library = g_path_get_dirname(MOTLEY_PLUGIN_DIR);

	if (has_file(beside, file))
		return g_steal_pointer(&beside);
	return g_build_filename(library, subfolder, NULL);
}

motley_status_t host_plugin_path(char **out, bool stock, motley_error_t *err)
{
	g_autofree char *ours = own_folder("slurm", A_PLUGIN);
	g_autofree char *controller = NULL;
	g_autofree char *slurms = NULL;
	motley_status_t status = host_program(&controller, "slurmctld", err);

	if (status)
		return status;
	if (!(slurms = slurm_plugin_folder(controller)))
		return motley_error_set(err, MOTLEY_SYSTEM,
					"cannot find the plugins of %s",
					controller);
	if (!stock && !has_file(ours, A_PLUGIN))
		return motley_error_set(
			err, MOTLEY_SYSTEM,
			"no plugins in %s; build motley --with-slurm-source, or use --stock",
			ours);
	*out = stock ? g_strdup(slurms) : g_strjoin(":", ours, slurms, NULL);
	return MOTLEY_OK;
}

char *host_spank_plugin(void)
{
	g_autofree char *folder = own_folder("", SPANK_PLUGIN);

	return has_file(folder, SPANK_PLUGIN)
		       ? g_build_filename(folder, SPANK_PLUGIN, NULL)
		       : NULL;
}

int host_slurm_year(void)
{
	const char *argv[] = { "scontrol", "--version", NULL };
	g_autofree char *version = NULL;

	if (slurm_client_run(&version, argv, NULL))
		return 0;
	return (int) strtol(version + strcspn(version, " "), NULL, 10);
}

static bool name_means_loopback(void)
{
	const struct addrinfo hints = { .ai_family = AF_INET };
	struct addrinfo *found;
	bool loopback;

	if (getaddrinfo(g_get_host_name(), NULL, &hints, &found))
		return false;
	loopback = ((struct sockaddr_in *) found->ai_addr)->sin_addr.s_addr ==
		   htonl(INADDR_LOOPBACK);
	freeaddrinfo(found);
	return loopback;
}

static void set_variable(GString *script, const char *name, const char *value)
{
	g_autofree char *quoted = g_shell_quote(value);

	g_setenv(name, value, true);
	if (script)
		g_string_append_printf(script, "export %s=%s\n", name, quoted);
}

static void unset_slurm_variables(GString *script)
{
	g_auto(GStrv) names = g_listenv();

	for (char **name = names; *name; name++) {
		if (!g_regex_match_simple(
			    "^(SLURM[A-Z]*|SACCT|SALLOC|SBATCH|SBCAST|SCANCEL|"
			    "SCONTROL|SINFO|SPRIO|SQUEUE|SRUN)_\\w*$",
			    *name, G_REGEX_RAW | G_REGEX_DOLLAR_ENDONLY, 0))
			continue;
		g_unsetenv(*name);
		if (script)
			g_string_append_printf(script, "unset %s\n", *name);
	}
}

/* The loader splits LD_PRELOAD at spaces, so it gets a link's plain name. */
static motley_status_t preload_localhost(const folder_t *folder,
					 GString *script, motley_error_t *err)
{
	g_autofree char *home = own_folder("", "localhost.so");
	g_autofree char *library = g_build_filename(home, "localhost.so", NULL);
	g_autofree char *link =
		g_strconcat(folder->alias, "/run/localhost.so", NULL);
	const char *name = strchr(library, ' ') ? link : library;
	g_autofree char *list =
		g_strjoin(":", name, g_getenv("LD_PRELOAD"), NULL);

	if (access(library, R_OK) ||
	    (symlink(library, link) && errno != EEXIST))
		return motley_error_set(err, MOTLEY_SYSTEM,
					"cannot keep Slurm on loopback: %s: %s",
					library, g_strerror(errno));
	set_variable(script, "LD_PRELOAD", list);
	return MOTLEY_OK;
}

motley_status_t host_enter(const folder_t *folder, GString *script,
			   motley_error_t *err)
{
	g_autofree char *conf = folder_file(folder, "slurm.conf");

	unset_slurm_variables(script);
	set_variable(script, "SLURM_CONF", conf);
	set_variable(script, "MOTLEY_SANDBOX", folder->path);
	if (name_means_loopback())
		return MOTLEY_OK;
	return preload_localhost(folder, script, err);
}

static int bind_loopback(int fd, int port)
{
	const struct sockaddr_in address = {
		.sin_family = AF_INET,
		.sin_port = htons(port),
		.sin_addr.s_addr = htonl(INADDR_LOOPBACK),
	};

	return bind(fd, (const struct sockaddr *) &address, sizeof(address));
}

static int share_port(int fd)
{
	const int yes = 1;

	return setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof(yes));
}

motley_status_t host_reserve_port(int *out, GArray *sockets,
				  motley_error_t *err)
{
	int fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
	struct sockaddr_in address = { 0 };
	socklen_t size = sizeof(address);

	/* Shared only after binding, or we might get another sandbox's port. */
	if (fd < 0 || bind_loopback(fd, 0) || share_port(fd) ||
	    getsockname(fd, (struct sockaddr *) &address, &size))
		return motley_error_set(err, MOTLEY_SYSTEM,
					"no free port on loopback: %s",
					g_strerror(errno));
	g_array_append_val(sockets, fd);
	*out = ntohs(address.sin_port);
	return MOTLEY_OK;
}

bool host_port_listens(int port)
{
	int fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
	bool listens;

	if (fd < 0)
		return false;
	listens = !share_port(fd) && bind_loopback(fd, port);
	close(fd);
	return listens;
}
