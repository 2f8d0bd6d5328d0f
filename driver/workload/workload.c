#include "driver/workload/workload.h"

#include <string.h>

#include "core/compare.h"
#include "driver/workload/reader.h"

#define MOST_MEBIBYTES 16384

static const struct {
	const char *name;
	bool (*recognise)(input_t *input);
	bool (*read)(workload_t *workload, input_t *input);
} formats[] = {
	{ "sacct-json", sacct_json_recognise, sacct_json_read },
	{ "sacct", sacct_recognise, sacct_read },
	{ "jobcomp", jobcomp_recognise, jobcomp_read },
	{ "jobs.csv", jobs_csv_recognise, jobs_csv_read },
	{ "swf", swf_recognise, swf_read },
};

const char *workload_keep(workload_t *workload, const char *text)
{
	return text && *text
		       ? g_string_chunk_insert_const(workload->strings, text)
		       : NULL;
}

motley_job_class_t workload_classify(workload_t *workload,
				     const motley_job_meta_t *meta)
{
	motley_job_class_t made, kept;

	motley_job_class_init(&made, meta);
	kept = made;
	kept.user = g_string_chunk_insert_const(
		workload->strings, *made.user ? made.user : "unknown");
	kept.program =
		g_string_chunk_insert_const(workload->strings, made.program);
	motley_job_class_clear(&made);
	return kept;
}

void workload_skip(workload_t *workload, const char *cause, size_t line)
{
	workload_skip_t first = { cause, 1, line };

	for (guint i = 0; i < workload->skipped->len; i++) {
		workload_skip_t *skip =
			&g_array_index(workload->skipped, workload_skip_t, i);

		if (!strcmp(skip->cause, cause)) {
			skip->count++;
			skip->first_line = MIN(skip->first_line, line);
			return;
		}
	}
	g_array_append_val(workload->skipped, first);
}

void workload_weed(workload_t *workload,
		   const char *(*why_not)(const workload_job_t *job))
{
	workload_job_t *jobs = (workload_job_t *) workload->jobs->data;
	guint kept = 0;

	for (guint j = 0; j < workload->jobs->len; j++) {
		const char *cause = why_not(&jobs[j]);

		if (cause)
			workload_skip(workload, cause, jobs[j].line);
		else
			jobs[kept++] = jobs[j];
	}
	g_array_set_size(workload->jobs, kept);
}

static int by_eligible(const void *a, const void *b)
{
	const workload_job_t *x = a, *y = b;

	MOTLEY_ORDER_BY(x->eligible, y->eligible);
	return 0;
}

static void sort_jobs(GArray *jobs)
{
	const workload_job_t *job = (const workload_job_t *) jobs->data;
	guint j = 1;

	while (j < jobs->len && job[j - 1].eligible <= job[j].eligible)
		j++;
	if (j < jobs->len)
		g_array_sort(jobs, by_eligible);
}

static bool has_jobs(const workload_t *workload, input_t *input)
{
	g_autoptr(GString) causes = g_string_new(NULL);

	for (guint i = 0; i < workload->skipped->len; i++) {
		const workload_skip_t *skip =
			&g_array_index(workload->skipped, workload_skip_t, i);

		g_string_append_printf(causes, "%s %s (%zu, first on line %zu)",
				       i ? "," : ":", skip->cause, skip->count,
				       skip->first_line);
	}
	return workload->jobs->len ||
	       input_fail_at(input, 0, "no usable job%s", causes->str);
}

static bool refuse(input_t *input)
{
	span_t line;

	while (input_line_number(input) < OPENING_LINES &&
	       input_line(input, &line))
		if (memchr(line.text, '|', line.length))
			return input_fail(
				input,
				"no header; name the columns with --columns, in the order of sacct's --format");
	return input_fail_at(
		input, 0,
		"not jobs.csv, SWF, a jobcomp log or sacct's output; " SACCT_ADVICE);
}

static bool read_any(workload_t *workload, input_t *input, const char *columns)
{
	for (size_t f = 0; f < G_N_ELEMENTS(formats); f++) {
		bool recognised = formats[f].recognise(input);

		input_rewind(input);
		if (recognised) {
			workload->format = formats[f].name;
			return formats[f].read(workload, input);
		}
	}
	workload->format = "sacct";
	return columns ? sacct_read_columns(workload, input, columns)
		       : refuse(input);
}

workload_t *workload_read(const char *path, const char *columns,
			  motley_error_t *err)
{
	g_autoptr(input_t) input = input_open(path, MOST_MEBIBYTES, err);
	g_autoptr(workload_t) workload = g_new(workload_t, 1);

	*workload = (workload_t){
		.jobs = g_array_new(FALSE, FALSE, sizeof(workload_job_t)),
		.features = g_ptr_array_new_with_free_func(g_free),
		.skipped = g_array_new(FALSE, FALSE, sizeof(workload_skip_t)),
		.strings = g_string_chunk_new(64 << 10),
		.run_times = g_array_new(FALSE, FALSE, sizeof(double)),
	};
	if (!input || !read_any(workload, input, columns) ||
	    !has_jobs(workload, input))
		return NULL;
	sort_jobs(workload->jobs);
	return g_steal_pointer(&workload);
}

void workload_destroy(workload_t *workload)
{
	if (!workload)
		return;
	g_array_unref(workload->jobs);
	g_ptr_array_unref(workload->features);
	g_array_unref(workload->skipped);
	g_string_chunk_free(workload->strings);
	g_array_unref(workload->run_times);
	g_free(workload);
}
