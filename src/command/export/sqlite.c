/* Writes the tables as one SQLite database. */
#include <sqlite3.h>
#include <stdlib.h>

#include "base/digits.h"
#include "base/errors.h"
#include "base/file.h"
#include "command/export/tables.h"

struct sqlite_writer {
    char *path;
    sqlite3 *database;
    sqlite3_stmt *inserts[TABLE_COUNT];
};

/* SQLite's own message is only "disk I/O error". After a failed commit, only the file remembers why. */
static int system_cause(sqlite3 *database, int result)
{
    int cause = result == SQLITE_IOERR || result == SQLITE_CANTOPEN ? sqlite3_system_errno(database) : 0;
    if (!cause && result == SQLITE_IOERR)
        sqlite3_file_control(database, "main", SQLITE_FCNTL_LAST_ERRNO, &cause);
    return cause;
}

static bool check(const struct sqlite_writer *writer, int result, GError **error)
{
    if (result == SQLITE_OK || result == SQLITE_DONE)
        return true;
    int cause = system_cause(writer->database, result);
    return fail(error, "cannot write '%s': %s", writer->path,
                cause ? g_strerror(cause) : sqlite3_errmsg(writer->database));
}

static bool execute(const struct sqlite_writer *writer, const char *sql, GError **error)
{
    return check(writer, sqlite3_exec(writer->database, sql, NULL, NULL, NULL), error);
}

static bool create_table(struct sqlite_writer *writer, enum table_id id, GError **error)
{
    static const char *const type_names[] = {[COLUMN_INTEGER] = " INTEGER",
                                             [COLUMN_KEY] = " INTEGER",
                                             [COLUMN_REAL] = " REAL",
                                             [COLUMN_TEXT] = " TEXT",
                                             [COLUMN_ANY] = ""};
    const struct table *table = &export_schema[id];
    g_autoptr(GString) create = g_string_new(NULL), insert = g_string_new(NULL);
    g_string_printf(create, "CREATE TABLE \"%s\" (", table->name);
    g_string_printf(insert, "INSERT INTO \"%s\" VALUES (", table->name);
    for (size_t i = 0; i < table->column_count; i++) {
        const char *after = i + 1 < table->column_count ? ", " : ")";
        g_string_append_printf(create, "%s%s%s", table->columns[i].name, type_names[table->columns[i].type],
                               after);
        g_string_append_printf(insert, "?%s", after);
    }
    return execute(writer, create->str, error) &&
           check(writer, sqlite3_prepare_v2(writer->database, insert->str, -1, &writer->inserts[id], NULL),
                 error);
}

/* SQLite would play an older database's journal into the new one, and spoil it. */
static bool may_replace(const char *path, GError **error)
{
    if (output_path_is_stream(path))
        return fail(error, "cannot write '%s': a database must be a regular file", path);
    static const char *const endings[] = {"-journal", "-wal"};
    g_autofree char *target = realpath(path, NULL);
    for (size_t i = 0; target && i < G_N_ELEMENTS(endings); i++) {
        g_autofree char *journal = g_strconcat(target, endings[i], NULL);
        if (g_file_test(journal, G_FILE_TEST_EXISTS))
            return fail(error, "cannot replace '%s': a program is using it, or has left '%s' behind", path,
                        journal);
    }
    return true;
}

static void sqlite_free(void *self)
{
    struct sqlite_writer *writer = self;
    for (size_t i = 0; i < TABLE_COUNT; i++)
        sqlite3_finalize(writer->inserts[i]);
    sqlite3_close(writer->database);
    g_free(writer->path);
    g_free(writer);
}

/* A staged file is thrown away after a failure, so it needs no journal. */
static void *sqlite_open(const char *path, struct staging *staging, GError **error)
{
    struct sqlite_writer *writer = g_new0(struct sqlite_writer, 1);
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX;
    writer->path = may_replace(path, error) ? staging_redirect(staging, path, error) : NULL;
    bool is_open = writer->path &&
                   check(writer, sqlite3_open_v2(writer->path, &writer->database, flags, NULL), error) &&
                   execute(writer, "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; BEGIN", error);
    for (enum table_id id = 0; is_open && id < TABLE_COUNT; id++)
        is_open = create_table(writer, id, error);
    if (!is_open)
        g_clear_pointer(&writer, sqlite_free);
    return writer;
}

/* SQLite's integers are signed, so a larger one goes as its digits. An integer column would round text to a
 * real, but leaves a blob alone. */
static int bind_unsigned(sqlite3_stmt *insert, int place, uint64_t number, enum column_type type)
{
    if (number <= INT64_MAX)
        return sqlite3_bind_int64(insert, place, (sqlite3_int64)number);
    char digits[2 * SPELL_SLACK];
    int length = (int)(spell_number(digits, number) - digits);
    return type == COLUMN_ANY ? sqlite3_bind_text(insert, place, digits, length, SQLITE_TRANSIENT)
                              : sqlite3_bind_blob(insert, place, digits, length, SQLITE_TRANSIENT);
}

static int bind_cell(sqlite3_stmt *insert, int place, const struct cell *cell, enum column_type type)
{
    switch (cell->type) {
    case CELL_SIGNED:
        return sqlite3_bind_int64(insert, place, cell->integer);
    case CELL_UNSIGNED:
        return bind_unsigned(insert, place, cell->natural, type);
    case CELL_REAL:
        return sqlite3_bind_double(insert, place, cell->real);
    case CELL_TEXT:
        return sqlite3_bind_text(insert, place, cell->text, -1, SQLITE_STATIC);
    default:
        return sqlite3_bind_null(insert, place);
    }
}

static bool sqlite_add_row(void *self, enum table_id id, const struct cell *cells, GError **error)
{
    const struct sqlite_writer *writer = self;
    const struct table *table = &export_schema[id];
    sqlite3_stmt *insert = writer->inserts[id];
    int result = sqlite3_reset(insert);
    for (size_t i = 0; result == SQLITE_OK && i < table->column_count; i++)
        result = bind_cell(insert, (int)i + 1, &cells[i], table->columns[i].type);
    return check(writer, result == SQLITE_OK ? sqlite3_step(insert) : result, error);
}

static bool create_index(const struct sqlite_writer *writer, const char *table, const char *column,
                         GError **error)
{
    g_autofree char *sql =
        g_strdup_printf("CREATE INDEX %s_by_%s ON \"%s\" (%s)", table, column, table, column);
    return execute(writer, sql, error);
}

/* Indexes come last, since one sort is quicker than keeping them up to date. */
static bool sqlite_finish(void *self, GError **error)
{
    const struct sqlite_writer *writer = self;
    for (const struct table *table = export_schema; table < export_schema + TABLE_COUNT; table++)
        for (size_t i = 0; i < table->column_count; i++)
            if (table->columns[i].type == COLUMN_KEY &&
                !create_index(writer, table->name, table->columns[i].name, error))
                return false;
    return execute(writer, "COMMIT", error);
}

const struct table_format sqlite_format = {sqlite_open, sqlite_add_row, sqlite_finish, sqlite_free};
