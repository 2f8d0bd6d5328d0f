/*
 * meter.h - a job's power, from its nodes' energy counters. Slurm's sum over
 * steps will not do: it comes after the end, and steps overlap.
 */
#pragma once

#include "plugin/sched/ledger.h"

/* Under the read locks: note the first readings from within each job. */
void meter_follow(ledger_t *ledger);

/* At the job's end: the mean watts of a node, or 0 if that is unknown. */
float meter_watts(const entry_t *entry, const job_record_t *job);
