#include "core/site/settings.h"

#include <stdint.h>
#include <string.h>

enum {
	MAX_COMPARED = 64, /* letters of a mistyped key */
};

typedef struct {
	void *settings;
	const motley_key_t *keys;
	int *set_on_line;	    /* for each key; 0 until it is set */
	const motley_key_t *opener; /* of the record being read, or NULL */
	void *element;		    /* of that record */
	const char *path;
	motley_error_t *err;
} filler_t;

/* The fewest letters to add, drop or change, in any letter case. */
static size_t edit_distance(const char *typed, const char *name)
{
	size_t length = strnlen(typed, MAX_COMPARED);
	size_t row[MAX_COMPARED + 1];

	for (size_t i = 0; i <= length; i++)
		row[i] = i;
	for (; *name; name++) {
		size_t diagonal = row[0]++;

		for (size_t i = 1; i <= length; i++) {
			size_t changed =
				diagonal + (g_ascii_tolower(typed[i - 1]) !=
					    g_ascii_tolower(*name));

			diagonal = row[i];
			row[i] = MIN(changed, MIN(row[i], row[i - 1]) + 1);
		}
	}
	return row[length];
}

static motley_status_t refuse_key(const filler_t *filler,
				  const motley_pair_t *pair)
{
	const char *meant = NULL;
	size_t least = SIZE_MAX;

	for (const motley_key_t *key = filler->keys; key->name; key++) {
		size_t distance = edit_distance(pair->key, key->name);
		/* In a tie, a key that could continue this line wins. */
		bool continues = !pair->starts_line && filler->opener &&
				 key->record == filler->opener->record;

		if ((distance < least || (distance == least && continues)) &&
		    distance <= strlen(key->name) / 3 + 1) {
			least = distance;
			meant = key->name;
		}
	}
	return motley_error_set(filler->err, MOTLEY_INVALID,
				"%s:%d: unknown key '%.60s'; %s%s%s",
				filler->path, pair->line, pair->key,
				meant ? "did you mean " : "see motley.conf(5)",
				meant ? meant : "", meant ? "?" : "");
}

/* Keys may share a name; the record that this line has opened wins. */
static const motley_key_t *find_key(const filler_t *filler,
				    const motley_pair_t *pair)
{
	const motley_key_t *open = pair->starts_line ? NULL : filler->opener;
	const motley_key_t *found = NULL;

	for (const motley_key_t *key = filler->keys; key->name; key++)
		if (!g_ascii_strcasecmp(pair->key, key->name) &&
		    (!found || (open && key->record == open->record)))
			found = key;
	return found;
}

static const motley_key_t *opener_of(const filler_t *filler,
				     const motley_record_t *record)
{
	const motley_key_t *key = filler->keys;

	while (key->record != record)
		key++;
	return key;
}

static motley_status_t store(filler_t *filler, const motley_key_t *key,
			     const char *text, int line)
{
	void *base = key->record ? filler->element : filler->settings;
	motley_error_t wanted;

	if (key->parse(G_STRUCT_MEMBER_P(base, key->offset), text, key,
		       &wanted) != MOTLEY_OK)
		return motley_error_set(filler->err, MOTLEY_INVALID,
					"%s:%d: %s takes %s, not '%.60s'",
					filler->path, line, key->name,
					wanted.text, text);
	filler->set_on_line[key - filler->keys] = line;
	return MOTLEY_OK;
}

/* Give the unset keys of a record, or of no record, their fallbacks. */
static motley_status_t complete(filler_t *filler, const motley_record_t *record,
				int line)
{
	for (const motley_key_t *key = filler->keys; key->name; key++) {
		int *set_on_line = &filler->set_on_line[key - filler->keys];

		if (key->record != record)
			continue;
		if (!*set_on_line && !key->fallback)
			return motley_error_set(filler->err, MOTLEY_INVALID,
						"%s:%d: this line needs %s=",
						filler->path, line, key->name);
		if (!*set_on_line && *key->fallback &&
		    store(filler, key, key->fallback, line) != MOTLEY_OK)
			return MOTLEY_INVALID;
		*set_on_line = 0;
	}
	return MOTLEY_OK;
}

static motley_status_t close_record(filler_t *filler)
{
	const motley_key_t *opener = g_steal_pointer(&filler->opener);

	if (!opener)
		return MOTLEY_OK;
	return complete(filler, opener->record,
			filler->set_on_line[opener - filler->keys]);
}

static void open_record(filler_t *filler, const motley_key_t *key, int line)
{
	GArray *array =
		G_STRUCT_MEMBER(GArray *, filler->settings, key->record->array);
	size_t used = (size_t) array->len * g_array_get_element_size(array);

	g_array_set_size(array, array->len + 1);
	filler->opener = key;
	filler->element = array->data + used;
	G_STRUCT_MEMBER(int, filler->element, key->record->line) = line;
}

static motley_status_t apply(filler_t *filler, const motley_pair_t *pair)
{
	const motley_key_t *key = find_key(filler, pair);
	const motley_key_t *opener;
	int earlier;

	if (!key)
		return refuse_key(filler, pair);
	opener = key->record ? opener_of(filler, key->record) : NULL;
	if ((pair->starts_line || key == opener) &&
	    close_record(filler) != MOTLEY_OK)
		return MOTLEY_INVALID;
	if (key == opener)
		open_record(filler, key, pair->line);
	if (opener && opener != filler->opener)
		return motley_error_set(
			filler->err, MOTLEY_INVALID,
			"%s:%d: %s= belongs after %s= on the same line",
			filler->path, pair->line, key->name, opener->name);
	earlier = filler->set_on_line[key - filler->keys];
	if (earlier)
		return motley_error_set(filler->err, MOTLEY_INVALID,
					"%s:%d: %s is already set on line %d",
					filler->path, pair->line, key->name,
					earlier);
	return store(filler, key, pair->value, pair->line);
}

motley_status_t motley_settings_fill(void *settings, const motley_key_t *keys,
				     const GArray *pairs, const char *path,
				     motley_error_t *err)
{
	filler_t filler = { settings, keys, .path = path, .err = err };
	motley_status_t status = MOTLEY_OK;
	size_t key_count = 0;

	while (keys[key_count].name)
		key_count++;
	filler.set_on_line = g_new0(int, key_count);
	for (guint i = 0; status == MOTLEY_OK && pairs && i < pairs->len; i++)
		status =
			apply(&filler, &g_array_index(pairs, motley_pair_t, i));
	if (status == MOTLEY_OK)
		status = close_record(&filler);
	if (status == MOTLEY_OK)
		status = complete(&filler, NULL, 0);
	g_free(filler.set_on_line);
	return status;
}
