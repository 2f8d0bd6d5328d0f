#include "core/site/history_nodes.h"

#include <stdbool.h>

#define MAX_DATE 1e11 /* the year 5138 */

#define COLUMNS                                                           \
	"watched_since, prior_rate, switch_rate, failures, last_failure," \
	" weight, squares, suspect_since, suspect_until, symptom, jobs,"  \
	" users, rounds, name"

/* In the order of COLUMNS. */
enum {
	WATCHED_SINCE,
	PRIOR_RATE,
	SWITCH_RATE,
	FAILURES,
	LAST_FAILURE,
	WEIGHT,
	SQUARES,
	SUSPECT_SINCE,
	SUSPECT_UNTIL,
	SYMPTOM,
	JOBS,
	USERS,
	ROUNDS,
	NAME,
};

static const char select_sql[] = "SELECT " COLUMNS " FROM nodes ORDER BY rowid";

int motley_node_rows_prepare(sqlite3 *db)
{
	return sqlite3_exec(db,
			    "CREATE TABLE IF NOT EXISTS nodes (" COLUMNS ");"
			    "SELECT " COLUMNS " FROM nodes LIMIT 0",
			    NULL, NULL, NULL);
}

static int insert_record(sqlite3_stmt *insert,
			 const motley_health_record_t *record)
{
	const double numbers[NAME] = {
		[WATCHED_SINCE] = record->watched_since,
		[PRIOR_RATE] = record->prior_rate,
		[SWITCH_RATE] = record->switch_rate,
		[FAILURES] = record->failures.count,
		[LAST_FAILURE] = record->failures.last,
		[WEIGHT] = record->failures.weight,
		[SQUARES] = record->failures.squares,
		[SUSPECT_SINCE] = record->verdict.since,
		[SUSPECT_UNTIL] = record->verdict.until,
		[SYMPTOM] = record->verdict.symptom,
		[JOBS] = record->verdict.jobs,
		[USERS] = record->verdict.users,
		[ROUNDS] = record->verdict.rounds,
	};

	for (int column = 0; column < NAME; column++)
		sqlite3_bind_double(insert, column + 1, numbers[column]);
	sqlite3_bind_text(insert, NAME + 1, record->node, -1, SQLITE_STATIC);
	sqlite3_step(insert);
	return sqlite3_reset(insert);
}

int motley_node_rows_replace(sqlite3 *db, const GArray *records)
{
	g_autoptr(sqlite3_stmt) insert = NULL;
	int code = sqlite3_exec(db, "DELETE FROM nodes", NULL, NULL, NULL);

	if (!code)
		code = sqlite3_prepare_v2(
			db,
			"INSERT INTO nodes (" COLUMNS
			") VALUES (?,?,?,?,?,?,?,?,?,?,?,?,?,?)",
			-1, &insert, NULL);
	for (guint i = 0; !code && i < records->len; i++)
		code = insert_record(
			insert,
			&g_array_index(records, motley_health_record_t, i));
	return code;
}

static double limit_of(int column)
{
	switch (column) {
	case WATCHED_SINCE:
	case LAST_FAILURE:
	case SUSPECT_SINCE:
	case SUSPECT_UNTIL:
		return MAX_DATE;
	case SYMPTOM:
		return MOTLEY_SYMPTOM_COUNT - 1;
	default:
		return UINT32_MAX;
	}
}

static void read_record(GArray *records, sqlite3_stmt *row)
{
	motley_health_record_t record = {
		.node = (const char *) sqlite3_column_text(row, NAME),
	};
	double numbers[NAME];

	for (int column = 0; column < NAME; column++) {
		numbers[column] = sqlite3_column_double(row, column);
		if (!(numbers[column] >= 0 &&
		      numbers[column] <= limit_of(column)))
			return;
	}
	record.watched_since = numbers[WATCHED_SINCE];
	record.prior_rate = numbers[PRIOR_RATE];
	record.switch_rate = numbers[SWITCH_RATE];
	record.failures = (motley_failures_t){
		.count = (uint32_t) numbers[FAILURES],
		.last = numbers[LAST_FAILURE],
		.weight = numbers[WEIGHT],
		.squares = numbers[SQUARES],
	};
	record.verdict = (motley_verdict_t){
		.since = numbers[SUSPECT_SINCE],
		.until = numbers[SUSPECT_UNTIL],
		.symptom = (motley_symptom_t) numbers[SYMPTOM],
		.jobs = (uint32_t) numbers[JOBS],
		.users = (uint32_t) numbers[USERS],
		.rounds = (uint32_t) numbers[ROUNDS],
	};
	if (record.node)
		motley_health_records_add(records, record);
}

int motley_node_rows_read(GArray *records, sqlite3 *db)
{
	g_autoptr(sqlite3_stmt) row = NULL;
	int code = sqlite3_prepare_v2(db, select_sql, -1, &row, NULL);

	if (code)
		return code;
	while (sqlite3_step(row) == SQLITE_ROW)
		read_record(records, row);
	return sqlite3_reset(row);
}
