/* The exported tables and their columns. Users' queries name them, so they may only grow. */
#ifndef COMMAND_EXPORT_SCHEMA_H
#define COMMAND_EXPORT_SCHEMA_H

#include <stddef.h>

enum table_id {
    TABLE_OBJECTS,
    TABLE_ARGS,
    TABLE_STAYS,
    TABLE_COUNTS,
    TABLE_ACTIVITIES,
    TABLE_ACTIVITY_ARGS,
    TABLE_ACTIVITY_GROUPS,
    TABLE_WAITS,
    TABLE_WAIT_TARGETS,
    TABLE_VALUES,
    TABLE_MESSAGES,
    TABLE_NODES,
    TABLE_CONNECTIONS,
    TABLE_RUN,
    TABLE_METADATA,
    TABLE_CAVEATS,
    TABLE_COUNT,
};

enum column_type {
    COLUMN_INTEGER,
    COLUMN_KEY, /* an integer by which rows are looked up */
    COLUMN_REAL,
    COLUMN_TEXT,
    COLUMN_ANY,
};

struct column {
    const char *name;
    enum column_type type;
};

struct table {
    const char *name;
    const struct column *columns;
    size_t column_count;
};

extern const struct table export_schema[TABLE_COUNT];

#endif
