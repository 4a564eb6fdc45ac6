#include "export/database.h"

#include <sqlite3.h>

void export_to_database(const char *arguments)
{
    g_auto(GStrv) words = NULL;
    g_autofree char *program = g_shell_quote(build_path("simtrack"));
    assert_true(
        g_shell_parse_argv(textf("%s export -o " DATABASE " %s", program, arguments), NULL, &words, NULL));
    assert_status(run_program((const char *const *)words), 0);
}

static int add_line(void *lines, int count, char **values, char **names UNUSED)
{
    for (int i = 0; i < count; i++)
        g_string_append_printf(lines, "%s%c", values[i] ? values[i] : "-", i + 1 < count ? '|' : '\n');
    return 0;
}

const char *query(const char *sql)
{
    sqlite3 *database;
    GString *lines = g_string_new(NULL);
    if (sqlite3_open_v2(DATABASE, &database, SQLITE_OPEN_READONLY, NULL) ||
        sqlite3_exec(database, sql, add_line, lines, NULL))
        fail_msg("%s: %s", sqlite3_errmsg(database), sql);
    sqlite3_close(database);
    return until_teardown(g_string_free(g_string_truncate(lines, lines->len ? lines->len - 1 : 0), false));
}
