#include "driver/generate.h"

#include <stdio.h>
#include <string.h>

static GSList *kinds;

void generate_register(const command_t *kind)
{
	kinds = g_slist_append(kinds, (void *) kind);
}

static void list_kinds(void)
{
	printf("Kinds, each with its own --help; the default is matrix:\n");
	for (const GSList *item = kinds; item; item = item->next) {
		const command_t *kind = item->data;

		printf("  %-10s%s\n", kind->name, kind->summary);
	}
	putchar('\n');
}

static int generate(int argc, char **argv)
{
	bool named = argc > 1 && *argv[1] != '-';
	const char *name = named ? argv[1] : "matrix";

	if (argc > 1 && (!strcmp(argv[1], "--help") || !strcmp(argv[1], "-h")))
		list_kinds();
	for (const GSList *item = kinds; item; item = item->next) {
		const command_t *kind = item->data;
		g_autofree char *title = NULL;

		if (g_ascii_strcasecmp(name, kind->name))
			continue;
		title = g_strconcat("motley generate ", kind->name, NULL);
		g_set_prgname(title);
		return kind->run(argc - named, argv + named);
	}
	return command_fail(EXIT_BAD_USAGE,
			    "no kind '%s'; see 'motley generate --help'", name);
}

COMMAND("generate", "Make up an input, such as an ETC matrix", generate)
