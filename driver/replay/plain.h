/* plain.h - a cluster for a history that comes without its slurm.conf. */
#pragma once

#include "driver/cluster/site.h"
#include "driver/workload/workload.h"

/*
 * Equal nodes named by the history. Failing that, it sets *pooled and returns
 * one node that stands for the whole machine. Adds a sentence to notes.
 */
site_t *plain_infer(bool *pooled, const workload_t *workload, GPtrArray *notes);

/* The request as so many CPUs and GPUs of a pooled cluster. */
motley_request_t plain_pool_request(const motley_request_t *request);
