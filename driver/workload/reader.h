/* reader.h - the reader of each format, and what they share. */
#pragma once

#include "driver/input.h"
#include "driver/workload/workload.h"

/* Far above any real request, and safe to multiply. */
#define MOST_COUNT (INT32_MAX / 16)
/* Some three centuries, which keeps sums of times exact. */
#define MOST_SECONDS 1e10
/* A header or first record is looked for this far into a file. */
#define OPENING_LINES 50

#define SACCT_ADVICE \
	"use: sacct -aXDP -S now-90days -o JobID,JobIDRaw,User,State,Submit,Eligible,Start,Elapsed,Timelimit,Partition,Constraints,NodeList,JobName,ReqTRES,AllocTRES,Comment,SubmitLine"

/* A text that lives as long as the workload. NULL for NULL and for "". */
const char *workload_keep(workload_t *workload, const char *text);

/* The class that the plugin would give the job, with kept strings. */
motley_job_class_t workload_classify(workload_t *workload,
				     const motley_job_meta_t *meta);

/* Skip the jobs for which why_not gives a cause. */
void workload_weed(workload_t *workload,
		   const char *(*why_not)(const workload_job_t *job));

/* Each reads from the start of input, and reports failure through it. */
bool swf_recognise(input_t *input);
bool swf_read(workload_t *workload, input_t *input);
bool jobs_csv_recognise(input_t *input);
bool jobs_csv_read(workload_t *workload, input_t *input);
bool jobcomp_recognise(input_t *input);
bool jobcomp_read(workload_t *workload, input_t *input);
bool sacct_json_recognise(input_t *input);
bool sacct_json_read(workload_t *workload, input_t *input);
bool sacct_recognise(input_t *input);
bool sacct_read(workload_t *workload, input_t *input);

/* columns, a list with commas, stands in for a missing header. */
bool sacct_read_columns(workload_t *workload, input_t *input,
			const char *columns);
