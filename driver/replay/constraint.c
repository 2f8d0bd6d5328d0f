#include "driver/replay/constraint.h"

#include <glib.h>
#include <string.h>

enum {
	DEEPEST = 8,
};

typedef struct {
	bool value;
	bool either; /* the next term is joined by | */
} level_t;

static bool has_feature(const char *const *features, const char *name,
			size_t length)
{
	for (; *features; features++)
		if (!strncmp(*features, name, length) && !(*features)[length])
			return true;
	return false;
}

static void join(level_t *level, bool term)
{
	level->value =
		level->either ? level->value || term : level->value && term;
}

/* Slurm gives & and | the same rank, and goes from left to right. */
bool constraint_allows(const char *constraint, const char *const *features)
{
	const level_t fresh = { .value = false, .either = true };
	bool counts = strchr(constraint, '*');
	level_t levels[DEEPEST] = { fresh };
	level_t *level = levels;

	for (const char *at = constraint; *at;) {
		size_t length = strcspn(at, "&|,()[] ");

		if (length) {
			join(level, has_feature(features, at,
						strcspn(at, "&|,()[] *")));
		} else if (strchr("&|,", *at)) {
			level->either = *at == '|' || counts;
		} else if (strchr("([", *at) && level < &levels[DEEPEST - 1]) {
			*++level = fresh;
		} else if (strchr(")]", *at) && level > levels) {
			level--;
			join(level, level[1].value);
		}
		at += MAX(length, 1);
	}
	return levels->value;
}
