/* main.c - pick the subcommand and run it. */
#include <errno.h>
#include <locale.h>
#include <stdio.h>
#include <string.h>

#include "driver/command.h"

static void print_usage(FILE *out)
{
	fputs("Usage: motley COMMAND [OPTION...]\n\n"
	      "Scheduling for Slurm clusters with mixed hardware.\n\n"
	      "Commands:\n",
	      out);
	for (const GSList *at = command_list(); at; at = at->next) {
		const command_t *command = at->data;

		fprintf(out, "  %-10s %s\n", command->name, command->summary);
	}
	fputs("\n'motley COMMAND --help' lists a command's options.\n", out);
}

static int run(const command_t *command, int argc, char **argv)
{
	g_autofree char *title = g_strconcat("motley ", command->name, NULL);
	int status;

	g_set_prgname(title);
	status = command->run(argc, argv);
	if (fflush(stdout) || ferror(stdout))
		return command_fail(EXIT_BAD_INPUT,
				    "cannot write the output: %s",
				    g_strerror(errno));
	return status;
}

int main(int argc, char **argv)
{
	/* Only the character set: numbers are read and written one way. */
	setlocale(LC_CTYPE, "C.UTF-8");
	g_set_prgname("motley");

	if (argc < 2) {
		print_usage(stderr);
		return EXIT_BAD_USAGE;
	}
	if (!strcmp(argv[1], "--help") || !strcmp(argv[1], "-h") ||
	    !strcmp(argv[1], "help")) {
		print_usage(stdout);
		return 0;
	}
	if (!strcmp(argv[1], "--version")) {
		puts("motley " MOTLEY_VERSION);
		return 0;
	}
	for (const GSList *at = command_list(); at; at = at->next) {
		const command_t *command = at->data;

		if (!strcmp(argv[1], command->name))
			return run(command, argc - 1, argv + 1);
	}
	return command_fail(EXIT_BAD_USAGE,
			    "no command '%s'; see 'motley --help'", argv[1]);
}
