/* Takes rows one at a time, and hands them to the writer of a format. */
#ifndef COMMAND_EXPORT_TABLES_H
#define COMMAND_EXPORT_TABLES_H

#include <math.h>
#include <simtrack/backend.h>

#include "command/export/schema.h"
#include "command/shared/staging.h"

struct cell {
    enum { CELL_NULL, CELL_SIGNED, CELL_UNSIGNED, CELL_REAL, CELL_TEXT } type;
    union {
        int64_t integer;
        uint64_t natural;
        double real;
        const char *text;
    };
};

#define NULL_CELL ((struct cell){.type = CELL_NULL})

static inline struct cell signed_cell(int64_t integer)
{
    return (struct cell){.type = CELL_SIGNED, .integer = integer};
}

static inline struct cell unsigned_cell(uint64_t natural)
{
    return (struct cell){.type = CELL_UNSIGNED, .natural = natural};
}

static inline struct cell unsigned_cell_if(bool exists, uint64_t natural)
{
    return exists ? unsigned_cell(natural) : NULL_CELL;
}

/* SQLite has no NaN. */
static inline struct cell real_cell(double real)
{
    return isnan(real) ? NULL_CELL : (struct cell){.type = CELL_REAL, .real = real};
}

static inline struct cell text_cell(const char *text)
{
    return text ? (struct cell){.type = CELL_TEXT, .text = text} : NULL_CELL;
}

static inline struct cell path_cell(const simtrack_node *node)
{
    return text_cell(node ? node->path : NULL);
}

/* A writer gets only valid UTF-8, and no call but `free` after a failure. */
struct table_format {
    /* NULL on an error. */
    void *(*open)(const char *path, struct staging *staging, GError **error);
    bool (*add_row)(void *writer, enum table_id table, const struct cell *cells, GError **error);
    bool (*finish)(void *writer, GError **error);
    void (*free)(void *writer);
};

extern const struct table_format csv_format, sqlite_format;

struct tables {
    const simtrack_host *host;
    const struct table_format *format;
    void *writer;
    GError *error; /* the first, which ends the replay */
};

/* ADD_ROW(tables, table, cell, ...), with a cell for each column. */
#define ADD_ROW(tables, table, ...) \
    do { \
        struct cell row_[] = {__VA_ARGS__}; \
        tables_add_row(tables, table, row_, G_N_ELEMENTS(row_)); \
    } while (0)
void tables_add_row(struct tables *tables, enum table_id table, struct cell *cells, size_t count);

#endif
