/* On seeded random runs, figures that SQL computes from the tables are those of the summary. */
#include <inttypes.h>

#include "base/text.h"
#include "export/database.h"
#include "text/common.h"

#define EVERY_CALL (RUN_ODD_NAMES | RUN_DESTROYING | RUN_WAITS_AND_LATE)

/* clang-format off */
/* SQLite reads the summary too, so that each figure is compared by a pair of queries. */
#define EACH(list) "summary, json_each(document, '$." list "') AS item"
#define AT(key) "json_extract(item.value, '$." key "')"
#define WITHIN(list) ", json_each(item.value, '$." list "') AS inner_item"
#define INNER(key) "json_extract(inner_item.value, '$." key "')"
#define DURATIONS_OF(at, key) at(key ".count") ", " at(key ".total") ", " at(key ".min") ", " at(key ".max")
#define DURATIONS(column) "count(" column "), coalesce(sum(" column "), 0), min(" column "), max(" column ")"
#define SEEN_TICKS "sum(min(seen_until, until_tick) - min(seen_from, until_tick))"
#define FINITE(column) "abs(" column ") < 9e999"
/* Where the capacity is in bytes, an amount counts as one thing passing. */
#define MOVES \
    "(SELECT path, begin_tick NOT NULL AS entered, end_tick NOT NULL AS exited FROM stays UNION ALL " \
    "SELECT path, CASE unit WHEN 'bytes' THEN change > 0 ELSE max(change, 0) END, " \
    "CASE unit WHEN 'bytes' THEN change < 0 ELSE max(-change, 0) END FROM counts JOIN nodes USING (path))"
#define CHANGES_UNIT "'top::unit0'" /* the only one whose unit may change in mid-run */
#define REASONS(kind, key) \
    {"waits: " kind, \
     "SELECT " AT("path") ", " INNER("name") ", " INNER("incomplete") ", " INNER("ticks") ", " \
         DURATIONS_OF(INNER, "duration") " FROM " EACH("entities") WITHIN(key), \
     "SELECT path, reason, count(*) - count(waits.ticks), " SEEN_TICKS ", " DURATIONS("waits.ticks") \
     " FROM waits, run WHERE kind = '" kind "' GROUP BY 1, 2", ALWAYS}

enum validity { ALWAYS, WITHOUT_PAUSES };

static const struct figure {
    const char *name, *in_summary, *in_tables;
    enum validity validity;
} figures[] = {
    {"the run",
     "SELECT json_extract(document, '$.time_unit'), json_extract(document, '$.from'), json_extract(document, '$.until'), "
     "json_extract(document, '$.ticks') FROM summary",
     "SELECT time_unit, from_tick, until_tick, ticks FROM run", ALWAYS},
    {"metadata",
     "SELECT " AT("name") ", " AT("text") " FROM " EACH("metadata"),
     "SELECT name, value FROM metadata", ALWAYS},
    {"caveats",
     "SELECT " AT("name") " AS n FROM " EACH("caveats") " WHERE n IN "
     "('unfinished', 'damaged', 'dropped', 'sampled', 'filtered', 'partial', 'no_clock', 'mistakes')",
     "SELECT name FROM caveats", ALWAYS},
    {"kinds",
     "SELECT " AT("name") ", " AT("count") ", " AT("bytes") ", " AT("dropped") ", " AT("exported") ", "
     AT("imported") ", " AT("unfinished") ", " DURATIONS_OF(AT, "lifetime") " FROM " EACH("kinds"),
     "SELECT kind, count(*), sum(bytes), sum(outcome = 'dropped'), sum(outcome = 'exported'), sum(imported), "
     "sum(outcome = 'unfinished'), " DURATIONS("lifetime") " FROM objects GROUP BY 1", ALWAYS},
    {"classes",
     "SELECT " AT("kind") ", " AT("value") ", " DURATIONS_OF(AT, "lifetime") " FROM " EACH("classes"),
     "SELECT kind, coalesce(text, '(none)'), " DURATIONS("lifetime") " FROM objects "
     "LEFT JOIN args ON object = id AND name = 'x' WHERE lifetime NOT NULL GROUP BY 1, 2", ALWAYS},
    {"entered and exited",
     "SELECT " AT("path") " AS p, " AT("entered") " AS i, " AT("exited") " AS o FROM " EACH("entities")
     " WHERE i + o > 0 AND p <> " CHANGES_UNIT,
     "SELECT path, sum(entered) AS i, sum(exited) AS o FROM " MOVES " WHERE path <> " CHANGES_UNIT
     " GROUP BY 1 HAVING i + o > 0", ALWAYS},
    {"residence",
     "SELECT " AT("path") ", " DURATIONS_OF(AT, "residence") " FROM " EACH("entities")
     " WHERE " AT("residence.count") " > 0",
     "SELECT path, " DURATIONS("ticks") " FROM stays WHERE ticks NOT NULL GROUP BY 1", ALWAYS},
    {"capacities",
     "SELECT " AT("path") " AS p, " AT("unit") ", " AT("capacity") " FROM " EACH("entities") " WHERE p <> ''",
     "SELECT path, unit, capacity FROM nodes WHERE kind = 'entity' AND path <> ''", ALWAYS},
    {"traffic",
     "SELECT " AT("from") ", " AT("to") ", " AT("objects") " AS n, " AT("bytes") " FROM " EACH("traffic")
     " WHERE n > 0",
     "SELECT came_from, path, count(*), sum(bytes) FROM stays JOIN objects ON id = object "
     "WHERE came_from <> path GROUP BY 1, 2", ALWAYS},
    {"connections",
     "SELECT " AT("from") ", " AT("to") " FROM " EACH("traffic") " WHERE " AT("declared"),
     "SELECT path, target FROM connections", ALWAYS},
    {"activities",
     "SELECT " AT("path") ", " INNER("name") ", " INNER("ticks") ", " DURATIONS_OF(INNER, "duration")
     " FROM " EACH("lanes") WITHIN("activities") " WHERE " INNER("ticks") " + " INNER("duration.count") " > 0",
     "SELECT path, name, " SEEN_TICKS " AS seen, " DURATIONS("activities.ticks") " FROM activities, run "
     "WHERE NOT instant GROUP BY 1, 2 HAVING seen + count(activities.ticks) > 0", WITHOUT_PAUSES},
    {"instants",
     "SELECT " AT("path") ", " INNER("name") ", " INNER("instants") " AS n FROM " EACH("lanes")
     WITHIN("activities") " WHERE n > 0",
     "SELECT path, name, count(*) FROM activities WHERE instant GROUP BY 1, 2", ALWAYS},
    REASONS("stalled", "blocked"),
    REASONS("starved", "starved"),
    {"values",
     "SELECT " AT("path") ", " AT("count") " AS n, printf('%.12g %.12g', " AT("min") " + 0, " AT("max") " + 0) "
     "FROM " EACH("monitors") " WHERE n > 0",
     "SELECT path, sum(kind <> 'restated') AS n, printf('%.12g %.12g', "
     "min(CASE WHEN " FINITE("value") " THEN value END) + 0, max(CASE WHEN " FINITE("value") " THEN value END) + 0) "
     "FROM \"values\" WHERE kind <> 'sample' GROUP BY 1 HAVING n > 0", ALWAYS},
    {"increases",
     "SELECT " AT("path") ", printf('%.6g', " AT("increase") ") FROM " EACH("monitors")
     " WHERE abs(" AT("increase") ") > 1e-9",
     "SELECT path, printf('%.6g', total(amount)) FROM \"values\" WHERE " FINITE("amount")
     " GROUP BY 1 HAVING abs(total(amount)) > 1e-9", ALWAYS},
    {"samples",
     "SELECT " AT("path") ", " AT("samples.count") " AS n FROM " EACH("monitors") " WHERE n > 0",
     "SELECT path, count(*) FROM \"values\" WHERE kind = 'sample' AND " FINITE("value") " GROUP BY 1", ALWAYS},
    {"errors",
     "SELECT json_extract(document, '$.error_count') FROM summary",
     "SELECT count(*) FROM messages WHERE level = 'error'", ALWAYS},
};
/* clang-format on */

/* In `flags`, B stands for the backend's name. */
static void compare(const char *input, const char *flags, unsigned features, uint64_t seed, bool *has_rows)
{
    export_to_database(textf("%s %s", input, (char *)until_teardown(text_replace(flags, "--B", "--export"))));
    struct outcome report = RUN("sh", "-c",
                                textf("\"$0\" report --json --stats-by x %s %s", input,
                                      (char *)until_teardown(text_replace(flags, "--B", "--stats"))),
                                build_path("simtrack"));
    assert_status(report, 0);
    const char *with = textf("WITH summary(document) AS (SELECT '%s')",
                             (char *)until_teardown(text_replace(report.out, "'", "''")));
    for (size_t i = 0; i < G_N_ELEMENTS(figures); i++) {
        const struct figure *figure = &figures[i];
        if (figure->validity == WITHOUT_PAUSES && (features & RUN_WITH_CUTS))
            continue;
        const char *only_summary =
            query(textf("%s %s EXCEPT SELECT * FROM (%s)", with, figure->in_summary, figure->in_tables));
        const char *only_tables =
            query(textf("%s %s EXCEPT %s", with, figure->in_tables, figure->in_summary));
        if (*only_summary || *only_tables)
            fail_msg("%s, with seed %" PRIu64
                     ", %s %s\n--- only in the summary\n%s\n--- only in the tables\n%s",
                     figure->name, seed, input, flags, only_summary, only_tables);
        has_rows[i] |= *query(figure->in_tables) != '\0';
    }
}

/* SEEDS=FIRST,COUNT in the environment tries others. */
static void check_runs(unsigned features)
{
    const char *wanted = g_getenv("SEEDS");
    char *rest = NULL;
    uint64_t first = wanted ? g_ascii_strtoull(wanted, &rest, 10) : 1;
    uint64_t count = wanted && *rest ? g_ascii_strtoull(rest + 1, NULL, 10) : 6;
    bool has_rows[G_N_ELEMENTS(figures)] = {0};
    for (uint64_t seed = first; seed < first + count; seed++) {
        random_run(open_tracker("--perfetto --text-level trace --text-file trace.log"), seed, features);
        struct rng rng = {seed};
        uint64_t from = 1 + rng_below(&rng, 80), until = from + 1 + rng_below(&rng, 80);
        const char *input = seed % 2 ? "trace.pftrace" : "trace.log";
        compare(input, "", features, seed, has_rows);
        compare(input, textf("--B-from %" PRIu64 " --B-until %" PRIu64, from, until), features, seed,
                has_rows);
        compare(input, "--B-filter-regex 'unit[12]' --B-filter 'unit2::lane=off'", features, seed, has_rows);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(figures); i++)
        if (!has_rows[i] && !(figures[i].validity == WITHOUT_PAUSES && (features & RUN_WITH_CUTS)))
            fail_msg("no run had any %s", figures[i].name);
}

static void whole_runs_agree(void **state UNUSED)
{
    check_runs(EVERY_CALL);
}

static void runs_with_partitions_agree(void **state UNUSED)
{
    check_runs(EVERY_CALL | RUN_PARTITIONED);
}

static void runs_with_pauses_and_changes_of_filter_agree(void **state UNUSED)
{
    check_runs(EVERY_CALL | RUN_WITH_CUTS);
}

static void partitions_with_pauses_agree(void **state UNUSED)
{
    check_runs(EVERY_CALL | RUN_WITH_CUTS | RUN_PARTITIONED);
}

int main(void)
{
    const struct CMUnitTest tests[] = {TEST(whole_runs_agree), TEST(runs_with_partitions_agree),
                                       TEST(runs_with_pauses_and_changes_of_filter_agree),
                                       TEST(partitions_with_pauses_agree)};
    return RUN_TESTS(tests);
}
