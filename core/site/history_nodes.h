/* history_nodes.h - nodes' health as rows. Functions return SQLite's codes. */
#pragma once

#include "core/site/history_rows.h"

/* Create the table if it is missing. SQLITE_ERROR if it has other columns. */
int motley_node_rows_prepare(sqlite3 *db);

int motley_node_rows_replace(sqlite3 *db, const GArray *records);

/* It leaves out rows with absurd values. */
int motley_node_rows_read(GArray *records, sqlite3 *db);
