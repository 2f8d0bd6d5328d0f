#include "core/plan/note.h"

#include <math.h>
#include <string.h>

#include "core/compare.h"

/* Slurm keeps a note for every job, so it lists only the fastest types. */
#define MOST_TYPES 6

static const char *const why_words[] = { "slurm", "best",    "trial", "faster",
					 "busy",  "blocked", NULL };
static const char *const access_words[] = { "closed", "open", "limit", "crash",
					    NULL };

const char *motley_why_word(motley_why_t why)
{
	return why_words[why];
}

const char *motley_access_word(motley_access_t access)
{
	return access_words[access];
}

static void append_type(GString *note, const char *label,
			const motley_estimate_t *estimate,
			const motley_prospect_t *prospect)
{
	g_string_append_printf(note, "%s,%.*f,%u,", label,
			       estimate->seconds < 100, estimate->seconds,
			       estimate->runs);
	if (prospect->access != MOTLEY_OPEN || isinf(prospect->wait))
		g_string_append(note, access_words[prospect->access]);
	else
		g_string_append_printf(note, "%.0f", ceilf(prospect->wait));
}

static int compare_speeds(const void *a, const void *b, void *data)
{
	const motley_estimate_t *etc = data;

	MOTLEY_ORDER_BY(etc[*(const uint32_t *) a].seconds,
			etc[*(const uint32_t *) b].seconds);
	return 0;
}

char *motley_note_write(const motley_slot_t *slot, const motley_estimate_t *etc,
			const char *const *labels, uint32_t type_count,
			double now)
{
	GString *note = g_string_new(MOTLEY_NOTE_PREFIX);
	g_autofree uint32_t *others = g_new(uint32_t, type_count);
	uint32_t count = 0;

	g_string_append_printf(note, "why=%s", why_words[slot->why]);
	if (slot->why == MOTLEY_WHY_UNPLANNED)
		return g_string_free(note, FALSE);
	g_string_append_printf(note,
			       " type=%s at=%.0f types=", labels[slot->type],
			       floor(now));
	append_type(note, labels[slot->type], &etc[slot->type],
		    &slot->prospects[slot->type]);

	for (uint32_t t = 0; t < type_count; t++)
		if (t != slot->type &&
		    slot->prospects[t].access != MOTLEY_CLOSED)
			others[count++] = t;
	g_qsort_with_data(others, (int) count, sizeof(*others), compare_speeds,
			  (void *) etc);
	for (uint32_t i = 0; i < MIN(count, MOST_TYPES - 1); i++) {
		g_string_append_c(note, ';');
		append_type(note, labels[others[i]], &etc[others[i]],
			    &slot->prospects[others[i]]);
	}
	return g_string_free(note, FALSE);
}

char *motley_note_with_energy(const char *note, double mhz, double joules)
{
	const char *mark = strstr(note, " joules=") ?: strstr(note, " mhz=");
	GString *copy = g_string_new_len(note, mark ? mark - note : -1);

	if (joules > 0)
		g_string_append_printf(copy, " joules=%.0f", ceil(joules));
	if (mhz > 0)
		g_string_append_printf(copy, " mhz=%.0f", mhz);
	return g_string_free(copy, FALSE);
}

char *motley_note_in_shadow(const char *note, const char *taken)
{
	const char *mark = strstr(note, " shadow=");
	size_t length = mark ? (size_t) (mark - note) : strlen(note);

	return g_strdup_printf("%.*s shadow=%s", (int) length, note, taken);
}

bool motley_note_is_ours(const char *text)
{
	/* Burst buffer plugins add lines of their own. */
	return text && g_str_has_prefix(text, MOTLEY_NOTE_PREFIX "why=") &&
	       !strchr(text, '\n');
}

static int find_word(const char *const *words, const char *word)
{
	for (int i = 0; words[i]; i++)
		if (!strcmp(words[i], word))
			return i;
	return -1;
}

static void read_types(GArray *types, const char *list)
{
	g_auto(GStrv) entries = g_strsplit(list, ";", -1);

	for (char **entry = entries; *entry; entry++) {
		g_auto(GStrv) fields = g_strsplit(*entry, ",", -1);
		motley_note_type_t type = { .prospect = { MOTLEY_OPEN, NAN } };
		int access;

		if (g_strv_length(fields) != 4)
			continue;
		type.label = g_strdup(fields[0]);
		type.seconds = g_ascii_strtod(fields[1], NULL);
		type.runs = (uint32_t) g_ascii_strtoull(fields[2], NULL, 10);
		access = find_word(access_words, fields[3]);
		if (access >= 0)
			type.prospect.access = (motley_access_t) access;
		else
			type.prospect.wait =
				(float) g_ascii_strtod(fields[3], NULL);
		g_array_append_val(types, type);
	}
}

static void clear_type(void *type)
{
	g_free(((motley_note_type_t *) type)->label);
}

bool motley_note_read(motley_note_t *out, const char *text)
{
	g_auto(GStrv) words = NULL;
	int why;

	if (!g_str_has_prefix(text, MOTLEY_NOTE_PREFIX "why="))
		return false;
	words = g_strsplit_set(text + strlen(MOTLEY_NOTE_PREFIX), " \n", -1);
	why = find_word(why_words, words[0] + strlen("why="));
	if (why < 0)
		return false;
	*out = (motley_note_t){
		.why = (motley_why_t) why,
		.types = g_array_new(FALSE, FALSE, sizeof(motley_note_type_t)),
	};
	g_array_set_clear_func(out->types, clear_type);
	for (char **word = words; *word; word++) {
		if (g_str_has_prefix(*word, "type=") && !out->type)
			out->type = g_strdup(*word + strlen("type="));
		else if (g_str_has_prefix(*word, "shadow=") && !out->shadow)
			out->shadow = g_strdup(*word + strlen("shadow="));
		else if (g_str_has_prefix(*word, "at="))
			out->at = g_ascii_strtod(*word + strlen("at="), NULL);
		else if (g_str_has_prefix(*word, "joules="))
			out->joules =
				g_ascii_strtod(*word + strlen("joules="), NULL);
		else if (g_str_has_prefix(*word, "mhz="))
			out->mhz = g_ascii_strtod(*word + strlen("mhz="), NULL);
		else if (g_str_has_prefix(*word, "types="))
			read_types(out->types, *word + strlen("types="));
	}
	return true;
}

void motley_note_clear(motley_note_t *note)
{
	g_free(note->type);
	g_free(note->shadow);
	g_array_unref(note->types);
}
