#include "core/health/record.h"

static void clear_record(void *record)
{
	g_free((char *) ((motley_health_record_t *) record)->node);
}

GArray *motley_health_records_create(void)
{
	GArray *records =
		g_array_new(FALSE, FALSE, sizeof(motley_health_record_t));

	g_array_set_clear_func(records, clear_record);
	return records;
}

void motley_health_records_add(GArray *records, motley_health_record_t record)
{
	record.node = g_strdup(record.node);
	g_array_append_val(records, record);
}

char *motley_verdict_text(const motley_verdict_t *verdict)
{
	return g_strdup_printf("%u jobs of %u users %s", verdict->jobs,
			       verdict->users,
			       verdict->symptom == MOTLEY_SYMPTOM_DEATHS
				       ? "died within seconds"
				       : "ran far slower than expected");
}
