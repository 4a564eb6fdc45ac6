/* Writes each table as a file of RFC 4180's CSV, with line feeds, in one folder. */
#include "base/console.h"
#include "base/digits.h"
#include "base/errors.h"
#include "base/file.h"
#include "command/export/tables.h"
#include "command/shared/spreadsheet.h"

enum { PIECE_SIZE = 65536 };

struct csv_file {
    struct output_file output;
    GString *pending;
    uint32_t long_columns; /* a bit for each that has a number which a spreadsheet would round */
};

struct csv_writer {
    struct csv_file files[TABLE_COUNT];
    size_t file_count;
};

static bool check(const struct csv_file *file, int cause, GError **error)
{
    return !cause || fail(error, "cannot write '%s': %s", file->output.path, output_error_text(cause));
}

static bool write_pending(struct csv_file *file, GError **error)
{
    output_file_write(&file->output, &(struct iovec){file->pending->str, file->pending->len}, 1);
    g_string_truncate(file->pending, 0);
    return check(file, file->output.failed, error);
}

static void csv_free(void *self)
{
    struct csv_writer *writer = self;
    for (size_t i = 0; i < writer->file_count; i++) {
        output_file_close(&writer->files[i].output);
        g_string_free(writer->files[i].pending, true);
    }
    g_free(writer);
}

static bool open_next_file(struct csv_writer *writer, const char *folder, struct staging *staging,
                           GError **error)
{
    const struct table *table = &export_schema[writer->file_count];
    g_autofree char *name = g_strconcat(table->name, ".csv", NULL);
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *staged = staging_redirect(staging, path, error);
    if (!staged)
        return false;
    struct csv_file *file = &writer->files[writer->file_count++];
    file->pending = g_string_new(NULL);
    for (size_t i = 0; i < table->column_count; i++)
        g_string_append_printf(file->pending, "%s%c", table->columns[i].name,
                               i + 1 < table->column_count ? ',' : '\n');
    return check(file, output_file_claim(&file->output, staged), error) &&
           check(file, output_file_start(&file->output), error);
}

static void *csv_open(const char *folder, struct staging *staging, GError **error)
{
    struct csv_writer *writer = g_new0(struct csv_writer, 1);
    bool is_open = staging_make_folder(staging, folder, error);
    while (is_open && writer->file_count < TABLE_COUNT)
        is_open = open_next_file(writer, folder, staging, error);
    if (!is_open)
        g_clear_pointer(&writer, csv_free);
    return writer;
}

/* False if a spreadsheet would round it. */
static bool append_cell(GString *line, const struct cell *cell)
{
    char digits[2 * SPELL_SLACK], *end = digits;
    uint64_t size = 0;
    if (cell->type == CELL_TEXT) {
        spreadsheet_append_text(line, cell->text);
    } else if (cell->type == CELL_REAL) {
        end = spell_double(digits, cell->real);
    } else if (cell->type != CELL_NULL) {
        bool is_negative = cell->type == CELL_SIGNED && cell->integer < 0;
        size = is_negative ? -cell->natural : cell->natural;
        end = spell_number(spell(digits, is_negative ? "-" : ""), size);
    }
    g_string_append_len(line, digits, end - digits);
    return size <= SPREADSHEET_MAX_EXACT;
}

static bool csv_add_row(void *self, enum table_id table, const struct cell *cells, GError **error)
{
    struct csv_file *file = &((struct csv_writer *)self)->files[table];
    size_t count = export_schema[table].column_count;
    for (size_t i = 0; i < count; i++) {
        if (!append_cell(file->pending, &cells[i]))
            file->long_columns |= 1U << i;
        g_string_append_c(file->pending, i + 1 < count ? ',' : '\n');
    }
    return file->pending->len < PIECE_SIZE || write_pending(file, error);
}

static void warn_of_long_numbers(const struct csv_writer *writer)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (size_t i = 0; i < TABLE_COUNT; i++)
        for (size_t j = 0; j < export_schema[i].column_count; j++)
            if (writer->files[i].long_columns >> j & 1)
                g_string_append_printf(names, "%s%s.%s", names->len ? ", " : "", export_schema[i].name,
                                       export_schema[i].columns[j].name);
    if (names->len)
        console_report(
            "warning: a spreadsheet rounds numbers of more than 15 digits, so have it import these "
            "columns as text: %s",
            names->str);
}

static bool csv_finish(void *self, GError **error)
{
    struct csv_writer *writer = self;
    for (struct csv_file *file = writer->files; file < writer->files + TABLE_COUNT; file++)
        if (!write_pending(file, error) || !check(file, output_file_close(&file->output), error))
            return false;
    warn_of_long_numbers(writer);
    return true;
}

const struct table_format csv_format = {csv_open, csv_add_row, csv_finish, csv_free};
