#include "core/model/node_type.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

static int compare_words(const void *a, const void *b)
{
	return strcmp(*(char *const *) a, *(char *const *) b);
}

static void append_sorted(GString *key, const char *list)
{
	g_auto(GStrv) words = g_strsplit(list, ",", -1);
	guint count = g_strv_length(words);

	qsort(words, count, sizeof(*words), compare_words);
	for (guint i = 0; i < count; i++) {
		if (i && !strcmp(words[i], words[i - 1]))
			continue;
		g_string_append_printf(key, "%s%s", i ? "+" : "", words[i]);
	}
}

char *motley_type_key(const motley_hardware_t *hardware)
{
	GString *key = g_string_new(NULL);

	if (hardware->features && *hardware->features) {
		append_sorted(key, hardware->features);
		g_string_append_c(key, '/');
	}
	g_string_append_printf(key, "%ux%ux%u", hardware->sockets,
			       hardware->cores_per_socket,
			       hardware->threads_per_core);
	if (hardware->gres && *hardware->gres) {
		g_string_append_c(key, '/');
		append_sorted(key, hardware->gres);
	}
	return g_string_free(key, FALSE);
}

char *motley_type_label(const char *const *keys, uint32_t count, uint32_t index)
{
	const char *key = keys[index];
	size_t length = strcspn(key, "/");

	for (uint32_t other = 0; other < count; other++)
		if (other != index && strcspn(keys[other], "/") == length &&
		    !strncmp(keys[other], key, length))
			return g_strdup(key);
	return g_strndup(key, length);
}
