#include "driver/command.h"

#include <string.h>

#include "core/error.h"

static GSList *commands;

static int compare_names(const void *a, const void *b)
{
	return strcmp(((const command_t *) a)->name,
		      ((const command_t *) b)->name);
}

void command_register(const command_t *command)
{
	commands = g_slist_insert_sorted(commands, (void *) command,
					 compare_names);
}

const GSList *command_list(void)
{
	return commands;
}

bool command_parse(int *argc, char ***argv, const char *operands,
		   const char *description, const GOptionEntry *options)
{
	g_autoptr(GOptionContext) context = g_option_context_new(operands);
	g_autoptr(GError) error = NULL;

	g_option_context_set_summary(context, description);
	g_option_context_add_main_entries(context, options, NULL);
	if (!g_option_context_parse(context, argc, argv, &error))
		command_fail(EXIT_BAD_USAGE, "%s; see '%s --help'",
			     error->message, g_get_prgname());
	else if (!operands && *argc > 1)
		command_fail(EXIT_BAD_USAGE, "unexpected '%s'; see '%s --help'",
			     (*argv)[1], g_get_prgname());
	else
		return true;
	return false;
}

int command_fail(int status, const char *format, ...)
{
	g_autofree char *message = NULL;
	g_autofree char *printable = NULL;
	va_list args;

	va_start(args, format);
	message = g_strdup_vprintf(format, args);
	va_end(args);
	printable = motley_printable(message);
	g_printerr("%s: %s\n", g_get_prgname(), printable);
	return status;
}
