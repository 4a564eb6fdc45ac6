/* simtrack verify */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/arrays.h"
#include "base/console.h"
#include "base/units.h"
#include "command/command.h"
#include "command/shared/progress.h"
#include "library/library.h"

#define MAX_METADATA 1000

static const char summary[] =
    "Checks each file's framing, checksums, counts and end marker, and the rules that Perfetto breaks on\n"
    "silently. Prints its manifest, counts, time span and health. Exits with 0 if all are whole, 1 if one "
    "is\n"
    "damaged or unfinished, and 2 if one cannot be read.";

struct contents {
    uint64_t first_tick, last_tick;
    bool is_stopped;
    GTree *metadata;
};

G_GNUC_PRINTF(2, 3) static void print_line(const char *label, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autoptr(GString) line = g_string_new(NULL);
    console_append_escaped(line, text);
    printf("%s: %s\n", label, line->str);
}

static void take_note(struct contents *contents, const struct event *event)
{
    if (event_is_call(event))
        contents->first_tick = MIN(contents->first_tick, event->tick);
    /* The clock runs on after a window has closed. */
    if (event->kind != EVENT_TIME || !contents->is_stopped)
        contents->last_tick = MAX(contents->last_tick, event->tick);
    if (event->kind == EVENT_CUT && event->cut.reason == SIMTRACK_CUT_WINDOW)
        contents->is_stopped = event->cut.step <= SIMTRACK_CUT_STOPPED;
    if (event->kind == EVENT_METADATA && (g_tree_nnodes(contents->metadata) < MAX_METADATA ||
                                          g_tree_lookup(contents->metadata, event->metadata.key)))
        g_tree_replace(contents->metadata, g_strdup(event->metadata.key), g_strdup(event->metadata.value));
}

/* In turns, so that no stream's chunks pile up while another is read. */
static void read_through(struct recording *recording, struct contents *contents)
{
    g_autoptr(GPtrArray) sources = g_ptr_array_new();
    array_extend(sources, recording->sources);
    struct progress progress = {0};
    struct event event = {0};
    for (guint turn = 0; sources->len && !recording->refusal; turn++) {
        struct source *source = sources->pdata[turn % sources->len];
        size_t count = 0;
        for (; count < PROGRESS_EVENTS && source->next(source, &event); count++)
            take_note(contents, &event);
        if (count < PROGRESS_EVENTS)
            g_ptr_array_remove_index(sources, turn % sources->len);
        progress_update(&progress, &recording, 1);
    }
    progress_clear(&progress);
}

static gboolean print_metadata(gpointer key, gpointer value, G_GNUC_UNUSED gpointer unused)
{
    print_line("metadata", "%s = %s", (const char *)key, (const char *)value);
    return false;
}

static void print_contents(const struct recording *recording, const struct contents *contents)
{
    if (recording->format_version)
        print_line("format", "%s, version %u", recording->format, recording->format_version);
    else
        print_line("format", "%s", recording->format);
    if (recording->part)
        print_line("part", "%" PRIu64, recording->part);
    print_line("time unit", "%s", recording->time_unit ? recording->time_unit : "not stated");
    if (recording->settings)
        print_line("options", "%s", recording->settings);
    g_tree_foreach(contents->metadata, print_metadata, NULL);
    for (guint i = 0; i < recording->findings->len; i++)
        print_line("watched", "%s", (const char *)recording->findings->pdata[i]);
    print_line("events", "%" PRIu64, recording->events);
    if (recording->chunks)
        print_line("chunks", "%" PRIu64, recording->chunks);
    print_line("time span", "tick %" PRIu64 " to %" PRIu64, MIN(contents->first_tick, contents->last_tick),
               contents->last_tick);
}

static void print_health(const struct recording *recording)
{
    static const struct {
        uint32_t caveats;
        const char *text;
    } notes[] = {
        {SIMTRACK_CAVEAT_DROPPED, "events were lost to a write error"},
        {SIMTRACK_CAVEAT_SAMPLED, "only some objects have journeys"},
        {SIMTRACK_CAVEAT_FILTERED, "some nodes were filtered out"},
        {SIMTRACK_CAVEAT_PARTIAL, "some of the run's time is not in this file"},
        {SIMTRACK_CAVEAT_NO_CLOCK, "it has no clock, so every event is at tick 0"},
    };
    if (recording->ending)
        print_line("run", "cut short: %s", recording->ending);
    else if (recording->has_damage)
        print_line("run", "not read to its end");
    else if (recording->caveats & (SIMTRACK_CAVEAT_UNFINISHED | SIMTRACK_CAVEAT_DAMAGED))
        print_line("run", "cut short, and rescued into this file");
    else
        print_line("run", "finished");
    print_line("dropped", "%" PRIu64, recording->dropped_events);
    print_line("mistakes", "%" PRIu64, recording->mistakes);
    print_line("open activities", "%" PRIu64, recording->open_activities);
    for (size_t i = 0; i < G_N_ELEMENTS(notes); i++)
        if (recording->caveats & notes[i].caveats)
            print_line("note", "%s", notes[i].text);
    for (guint i = 0; i < recording->warnings->len; i++)
        print_line(recording->has_damage ? "problem" : "warning", "%s",
                   (const char *)recording->warnings->pdata[i]);
}

static int compare_keys(gconstpointer a, gconstpointer b, G_GNUC_UNUSED gpointer unused)
{
    return strcmp(a, b);
}

static int judge(struct recording *recording)
{
    g_autoptr(GTree) metadata = g_tree_new_full(compare_keys, NULL, g_free, g_free);
    struct contents contents = {.first_tick = UINT64_MAX, .metadata = metadata};
    if (recording->time_unit)
        parse_time_unit(recording->time_unit, &recording->replay_unit, NULL);
    read_through(recording, &contents);
    print_line("file", "%s", recording->name);
    print_contents(recording, &contents);
    print_health(recording);
    if (recording->refusal)
        print_line("problem", "%s", recording->refusal->message);
    bool is_damaged = recording->has_damage || recording->has_damaged_index || recording->refusal;
    bool is_whole = !is_damaged && !recording->ending && !recording->dropped_events;
    const char *flaw = is_damaged ? "damaged" : "unfinished";
    print_line("verdict", "%s", is_whole ? "whole" : flaw);
    return is_whole ? STATUS_OK : STATUS_NEGATIVE;
}

static int verify(const char *path, const char *map)
{
    GError *error = NULL;
    struct recording *recording = recording_open(built_in_readers, &path, 1, &error);
    if (!recording) {
        int status = error->domain == G_FILE_ERROR ? STATUS_ERROR : STATUS_NEGATIVE;
        command_fail_with(error);
        return status;
    }
    recording->map_path = map;
    int status = judge(recording);
    recording_free(recording);
    return status;
}

int command_verify(int argc, char **argv)
{
    g_autofree char *map = NULL;
    const GOptionEntry entries[] = {MAP_ENTRY(&map), {0}};
    if (!command_parse(&argc, &argv, "FILE...", summary, entries, NULL))
        return STATUS_ERROR;
    if (argc < 2)
        return command_fail("verify needs a FILE; see `simtrack verify --help`");
    int worst = STATUS_OK;
    for (int i = 1; i < argc; i++) {
        if (i > 1)
            putchar('\n');
        int status = verify(argv[i], map);
        worst = MAX(worst, status);
    }
    return worst;
}
