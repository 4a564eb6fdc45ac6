/* Asks questions of an exported database. */
#ifndef TESTS_EXPORT_DATABASE_H
#define TESTS_EXPORT_DATABASE_H

#include "support/support.h"

#define DATABASE "t.sqlite"

/* Writes DATABASE. The arguments are split as in a shell. */
void export_to_database(const char *arguments);
/* A line for each row, with `|` between its values and `-` for null. There is no final newline. */
const char *query(const char *sql);
#define assert_rows(sql, rows) assert_string_equal(query(sql), rows)

#endif
