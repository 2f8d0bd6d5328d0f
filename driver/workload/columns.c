#include "driver/workload/columns.h"

#include <string.h>

#define UNUSED FIELD_COUNT
#define MISFIT 1000 /* against 1 for an unlikely command */
#define MOST_CELLS (1 << 20)

static const struct {
	const char *key;
	column_t column;
} known[] = {
	{ "jobid", { FIELD_JOB_ID, SHAPE_NUMERIC } },
	{ "jobidraw", { FIELD_JOB_ID_RAW, SHAPE_NUMERIC } },
	{ "jobname", { FIELD_JOB_NAME, SHAPE_TEXT } },
	{ "user", { FIELD_USER, SHAPE_ANY } },
	{ "state", { FIELD_STATE, SHAPE_STATE } },
	{ "restarts", { FIELD_RESTARTS, SHAPE_NUMERIC } },
	{ "submit", { FIELD_SUBMIT, SHAPE_NUMERIC } },
	{ "eligible", { FIELD_ELIGIBLE, SHAPE_NUMERIC } },
	{ "start", { FIELD_START, SHAPE_NUMERIC } },
	{ "end", { FIELD_END, SHAPE_NUMERIC } },
	{ "elapsed", { FIELD_ELAPSED, SHAPE_NUMERIC } },
	{ "elapsedraw", { FIELD_ELAPSED_RAW, SHAPE_NUMERIC } },
	{ "suspended", { FIELD_SUSPENDED, SHAPE_NUMERIC } },
	{ "timelimit", { FIELD_TIMELIMIT, SHAPE_NUMERIC } },
	{ "timelimitraw", { FIELD_TIMELIMIT, SHAPE_NUMERIC } },
	{ "partition", { FIELD_PARTITION, SHAPE_ANY } },
	{ "constraints", { FIELD_CONSTRAINTS, SHAPE_TEXT } },
	{ "nodelist", { FIELD_NODE_LIST, SHAPE_ANY } },
	{ "reqnodes", { FIELD_REQ_NODES, SHAPE_NUMERIC } },
	{ "allocnodes", { FIELD_ALLOC_NODES, SHAPE_NUMERIC } },
	{ "nnodes", { FIELD_ALLOC_NODES, SHAPE_NUMERIC } },
	{ "reqcpus", { FIELD_REQ_CPUS, SHAPE_NUMERIC } },
	{ "alloccpus", { FIELD_ALLOC_CPUS, SHAPE_NUMERIC } },
	{ "ncpus", { FIELD_ALLOC_CPUS, SHAPE_NUMERIC } },
	{ "reqmem", { FIELD_REQ_MEM, SHAPE_NUMERIC } },
	{ "reqgres", { FIELD_REQ_GRES, SHAPE_ANY } },
	{ "reqtres", { FIELD_REQ_TRES, SHAPE_ANY } },
	{ "alloctres", { FIELD_ALLOC_TRES, SHAPE_ANY } },
	{ "comment", { FIELD_COMMENT, SHAPE_TEXT } },
	{ "submitline", { FIELD_SUBMIT_LINE, SHAPE_COMMAND } },
	/* These only help to align a row. */
	{ "admincomment", { UNUSED, SHAPE_TEXT } },
	{ "systemcomment", { UNUSED, SHAPE_TEXT } },
	{ "extra", { UNUSED, SHAPE_TEXT } },
	{ "workdir", { UNUSED, SHAPE_TEXT } },
	{ "exitcode", { UNUSED, SHAPE_NUMERIC } },
	{ "cputime", { UNUSED, SHAPE_NUMERIC } },
	{ "totalcpu", { UNUSED, SHAPE_NUMERIC } },
	{ "priority", { UNUSED, SHAPE_NUMERIC } },
	{ "uid", { UNUSED, SHAPE_NUMERIC } },
	/* Tables that sites publish, such as NREL's, rename the columns. */
	{ "name", { FIELD_JOB_NAME, SHAPE_TEXT } },
	{ "submittime", { FIELD_SUBMIT, SHAPE_NUMERIC } },
	{ "starttime", { FIELD_START, SHAPE_NUMERIC } },
	{ "endtime", { FIELD_END, SHAPE_NUMERIC } },
	{ "wallclockreq", { FIELD_LIMIT_SECONDS, SHAPE_NUMERIC } },
	{ "nodesreq", { FIELD_REQ_NODES, SHAPE_NUMERIC } },
	{ "processorsreq", { FIELD_REQ_CPUS, SHAPE_NUMERIC } },
	{ "gpusreq", { FIELD_REQ_GPUS, SHAPE_NUMERIC } },
};

column_t column_named(const char *key)
{
	for (size_t i = 0; i < G_N_ELEMENTS(known); i++)
		if (!strcmp(known[i].key, key))
			return known[i].column;
	return (column_t){ UNUSED, SHAPE_ANY };
}

static bool begins_with(span_t piece, const char *word)
{
	return piece.length >= strlen(word) &&
	       !g_ascii_strncasecmp(piece.text, word, strlen(word));
}

static bool is_numeric(span_t piece)
{
	static const char *const words[] = { "Unknown", "None", "UNLIMITED",
					     "Partition_Limit", "INVALID" };

	if (memchr(piece.text, '\n', piece.length))
		return false;
	if (g_ascii_isdigit(*piece.text))
		return true;
	for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
		if (begins_with(piece, words[i]))
			return true;
	/* A date that begins with a name has a time. */
	return memchr(piece.text, ':', piece.length);
}

static bool is_command(span_t piece)
{
	const char *space = memchr(piece.text, ' ', piece.length);
	size_t length = space ? (size_t) (space - piece.text) : piece.length;

	return memmem(piece.text, length, "sbatch", 6) ||
	       memmem(piece.text, length, "srun", 4) ||
	       memmem(piece.text, length, "salloc", 6);
}

bool column_fits(column_t column, span_t piece)
{
	if (!piece.length)
		return column.field != FIELD_JOB_ID &&
		       column.field != FIELD_STATE;
	switch (column.shape) {
	case SHAPE_NUMERIC:
		return is_numeric(piece);
	case SHAPE_STATE:
		return g_ascii_isalpha(*piece.text);
	case SHAPE_COMMAND:
		return is_command(piece);
	case SHAPE_ANY:
		return !memchr(piece.text, '\n', piece.length);
	default:
		return true;
	}
}

/*
 * cost[c * width + s] is the least misfit of the columns from c on, when those
 * before have taken s spare pieces.
 */
static void fill_costs(uint32_t *cost, size_t width, const span_t *pieces,
		       const column_t *columns, size_t count)
{
	for (size_t s = 0; s < width; s++)
		cost[count * width + s] = s + 1 < width ? MISFIT : 0;
	for (size_t c = count; c-- > 0;) {
		const uint32_t *next = &cost[(c + 1) * width];
		bool is_text = column_holds_text(columns[c]);
		uint32_t rest = UINT32_MAX;

		for (size_t s = width; s-- > 0;) {
			rest = is_text ? MIN(rest, next[s]) : next[s];
			cost[c * width + s] = rest;
			if (!column_fits(columns[c], pieces[c + s]))
				cost[c * width + s] += is_text ? 1 : MISFIT;
		}
	}
}

bool columns_align(span_t *pieces, size_t piece_count, const column_t *columns,
		   size_t count)
{
	size_t width = piece_count - count + 1, taken = 0;
	g_autofree uint32_t *cost = NULL;

	if (piece_count < count || width > MOST_CELLS / (count + 1))
		return false;
	cost = g_new0(uint32_t, (count + 1) * width);
	fill_costs(cost, width, pieces, columns, count);
	if (*cost >= MISFIT)
		return false;
	for (size_t c = 0; c < count; c++) {
		const uint32_t *next = &cost[(c + 1) * width];
		span_t first = pieces[c + taken], last;

		/* In a tie the later column gets them. */
		for (size_t s = taken;
		     column_holds_text(columns[c]) && s < width; s++)
			if (next[s] < next[taken])
				taken = s;
		last = pieces[c + taken];
		pieces[c] = (span_t){ first.text,
				      last.text + last.length - first.text };
	}
	return true;
}
