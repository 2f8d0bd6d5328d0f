/* print.h - a replay's results as tables, CSV or JSON. */
#pragma once

#include "driver/replay/score.h"
#include "driver/table.h"

/* CSV is the jobs for one policy and the measures for two. */
void replay_print(const score_t *score, format_t format);

/* A line on standard error for each cause. */
void replay_print_skipped(const workload_t *workload);

/* The parts below are shared with the report. The caller owns each result. */

/* "1,200 jobs on 12 nodes of 3 types" */
char *replay_setting(const score_t *score);

/* "2.1" or "1.3 to 1.8" */
char *replay_gain_text(const score_t *score, const figure_t *figure);

table_t *replay_measures(const score_t *score, format_t format);
table_t *replay_skipped(const workload_t *workload);

/* Of figure_t: those with jobs; users from most gain to least, at most most. */
GArray *replay_groups(const score_t *score, grouping_t by, guint most);

/* "Mean turnaround by user" */
char *replay_groups_title(const score_t *score, grouping_t by, guint shown);
