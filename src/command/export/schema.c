#include "command/export/schema.h"

/* clang-format off */
#define INTEGER(name) {name, COLUMN_INTEGER}
#define KEY(name) {name, COLUMN_KEY}
#define REAL(name) {name, COLUMN_REAL}
#define TEXT(name) {name, COLUMN_TEXT}
#define ANY(name) {name, COLUMN_ANY}
#define TABLE(name, ...) \
    {name, (const struct column[]){__VA_ARGS__}, sizeof((struct column[]){__VA_ARGS__}) / sizeof(struct column)}
/* clang-format on */

/* As TIMING_CELLS and export_args fill them. */
#define TIMING \
    INTEGER("begin_tick"), INTEGER("end_tick"), INTEGER("ticks"), INTEGER("seen_from"), INTEGER("seen_until")
#define ARGUMENT TEXT("name"), ANY("value"), TEXT("type"), TEXT("text")

const struct table export_schema[TABLE_COUNT] = {
    [TABLE_OBJECTS] =
        TABLE("objects", KEY("id"), TEXT("kind"), KEY("parent"), TEXT("creator"), INTEGER("bytes"),
              INTEGER("begin_tick"), INTEGER("end_tick"), TEXT("outcome"), INTEGER("lifetime"),
              TEXT("ended_by"), INTEGER("imported"), INTEGER("recorded_id")),
    [TABLE_ARGS] = TABLE("args", KEY("object"), ARGUMENT),
    [TABLE_STAYS] = TABLE("stays", KEY("object"), TEXT("path"), TIMING, TEXT("came_from")),
    [TABLE_COUNTS] = TABLE("counts", TEXT("path"), INTEGER("tick"), INTEGER("change"), INTEGER("occupancy")),
    [TABLE_ACTIVITIES] = TABLE("activities", KEY("id"), TEXT("path"), TEXT("name"), TIMING,
                               INTEGER("instant"), INTEGER("object"), INTEGER("group_id")),
    [TABLE_ACTIVITY_ARGS] = TABLE("activity_args", KEY("activity"), ARGUMENT),
    [TABLE_ACTIVITY_GROUPS] =
        TABLE("activity_groups", KEY("id"), TEXT("path"), TEXT("name"), INTEGER("tick")),
    [TABLE_WAITS] =
        TABLE("waits", KEY("id"), TEXT("path"), TEXT("kind"), TEXT("reason"), TEXT("targets"), TIMING),
    [TABLE_WAIT_TARGETS] = TABLE("wait_targets", KEY("wait"), TEXT("path")),
    [TABLE_VALUES] =
        TABLE("values", TEXT("path"), INTEGER("tick"), REAL("value"), TEXT("kind"), REAL("amount")),
    [TABLE_MESSAGES] = TABLE("messages", TEXT("path"), INTEGER("tick"), TEXT("level"), TEXT("text")),
    [TABLE_NODES] =
        TABLE("nodes", TEXT("path"), TEXT("kind"), TEXT("parent"), TEXT("unit"), INTEGER("capacity")),
    [TABLE_CONNECTIONS] = TABLE("connections", TEXT("path"), TEXT("target")),
    [TABLE_RUN] = TABLE("run", TEXT("time_unit"), REAL("tick_ns"), INTEGER("from_tick"),
                        INTEGER("until_tick"), INTEGER("ticks"), TEXT("options")),
    [TABLE_METADATA] = TABLE("metadata", TEXT("name"), TEXT("value")),
    [TABLE_CAVEATS] = TABLE("caveats", TEXT("name"), TEXT("text")),
};
