#include "perfetto/write/settings.h"

#include <glib.h>

#include "base/units.h"

#define SMALLEST_SIZE 1024
#define DEFAULT_DUMPS 3

const simtrack_backend_option perfetto_options[] = {
    {"full-names", NULL, "name tracks by path, for UIs that draw them flat"},
    {"time", "exact|real", "real rounds ticks to true nanoseconds (exact)"},
    {"objects", "N", "journeys for one object in N; 0 for none (1)"},
    {"compress", NULL, "compress chunks, off the model's thread"},
    {"durable", NULL, "map the file, so that SIGKILL loses nothing"},
    {"restarts", "SIZE", "a restart point for seeking after each SIZE; 0 for none (under 2% of the bytes)"},
    {"rollover", "SIZE", "start a numbered part after each SIZE"},
    {"keep", "N", "... and keep only the last N parts"},
    {"ring", "SIZE", "keep only the last SIZE, in memory"},
    {"dumps", "N", "... and dump it at the first N errors, and triggers of each kind (3)"},
    {"trigger-age", "TIME", "... dump it when an object is older than this"},
    {"trigger-hang", "TIME", "... dump it when no object has finished for this long"},
    {"trigger-kind", "KIND", "... for these two, count only objects of this kind"},
    {"before", "TIME", "... a dump keeps this much before its trigger"},
    {"after", "TIME", "... and this much after it"},
    {"dumps-only", NULL, "... do not write it at the run's end"},
    {NULL, NULL, NULL},
};

static bool read_size(const simtrack_host *host, const char *name, uint64_t *size)
{
    if (!host->number(host, name, true, size))
        return false;
    if (!host->option(host, name) || *size >= SMALLEST_SIZE)
        return true;
    host->fail(host, "--perfetto-%s: '%s' is too small; it takes 1K or more", name, host->option(host, name));
    return false;
}

static bool read_time(const simtrack_host *host, struct settings *settings)
{
    const simtrack_time_unit *unit = &host->time_unit;
    const char *mode = host->option(host, "time");
    bool wants_real = mode && !g_ascii_strcasecmp(mode, "real");
    if (mode && !wants_real && g_ascii_strcasecmp(mode, "exact")) {
        host->fail(host, "--perfetto-time: '%s' is neither exact nor real", mode);
        return false;
    }
    if (wants_real && !unit->numerator) {
        host->fail(host, "--perfetto-time real needs a --time-unit with a length, which 'cycle' lacks");
        return false;
    }
    settings->time = time_scale_for(unit, wants_real);
    return true;
}

static bool read_ticks(const simtrack_host *host, const char *name, uint64_t *ticks)
{
    const char *text = host->option(host, name);
    g_autoptr(GError) error = NULL;
    *ticks = NO_TIME;
    if (text && !parse_time(text, &host->time_unit, ticks, &error))
        host->fail(host, "--perfetto-%s: %s", name, error->message);
    else if (text)
        *ticks = MIN(*ticks, INT64_MAX - 1); /* so that it can be added to a tick */
    return !error;
}

static bool read_triggers(const simtrack_host *host, struct settings *settings)
{
    if (!read_ticks(host, "before", &settings->before) || !read_ticks(host, "after", &settings->after) ||
        !read_ticks(host, "trigger-age", &settings->trigger_age) ||
        !read_ticks(host, "trigger-hang", &settings->trigger_hang))
        return false;
    bool watches = settings_watch_objects(settings);
    settings->trigger_kind = host->option(host, "trigger-kind");
    settings->dumps_only = host->option(host, "dumps-only");
    settings->has_triggers =
        watches || settings->dumps_only || settings->before != NO_TIME || settings->after != NO_TIME;
    if (settings->trigger_kind && !watches)
        host->fail(host, "--perfetto-trigger-kind needs --perfetto-trigger-age or --perfetto-trigger-hang");
    else if (watches && !settings->dumps)
        host->fail(host, "--perfetto-dumps: 0 would let no trigger fire; it takes 1 or more here");
    else
        return true;
    return false;
}

static bool options_agree(const simtrack_host *host)
{
    static const struct {
        const char *first, *second, *reason;
    } clashes[] = {
        {"ring", "rollover", "a ring keeps only the end of the run"},
        {"ring", "durable", "a ring is kept in memory"},
        {"ring", "restarts", "a ring keeps only the end of the run"},
        {"trigger-age", "objects", "an old object could be left out"},
        {"durable", "compress", "a durable file takes each event as it comes"},
        {"durable", "rollover", "a durable run is one mapped file"},
    };
    static const struct {
        const char *option, *needed;
    } needs[] = {{"keep", "rollover"}, {"dumps", "ring"}, {"trigger-age", "ring"}, {"trigger-hang", "ring"},
                 {"before", "ring"},   {"after", "ring"}, {"dumps-only", "ring"}};

    for (size_t i = 0; i < G_N_ELEMENTS(clashes); i++) {
        if (host->option(host, clashes[i].first) && host->option(host, clashes[i].second)) {
            host->fail(host, "--perfetto-%s cannot be combined with --perfetto-%s: %s", clashes[i].first,
                       clashes[i].second, clashes[i].reason);
            return false;
        }
    }
    for (size_t i = 0; i < G_N_ELEMENTS(needs); i++) {
        if (host->option(host, needs[i].option) && !host->option(host, needs[i].needed)) {
            host->fail(host, "--perfetto-%s needs --perfetto-%s", needs[i].option, needs[i].needed);
            return false;
        }
    }
    return true;
}

bool settings_read(const simtrack_host *host, struct settings *settings)
{
    *settings = (struct settings){.full_names = host->option(host, "full-names"),
                                  .compress = host->option(host, "compress"),
                                  .durable = host->option(host, "durable"),
                                  .object_share = 1,
                                  .keep = UINT64_MAX,
                                  .dumps = DEFAULT_DUMPS};
    if (!read_time(host, settings) || !read_size(host, "rollover", &settings->rollover) ||
        !read_size(host, "ring", &settings->ring) ||
        !host->number(host, "restarts", true, &settings->restart_size) ||
        !host->number(host, "objects", false, &settings->object_share) ||
        !host->number(host, "keep", false, &settings->keep) ||
        !host->number(host, "dumps", false, &settings->dumps))
        return false;
    settings->has_restarts = !settings->ring && (settings->restart_size || !host->option(host, "restarts"));
    if (!settings->keep) {
        host->fail(host, "--perfetto-keep: 0 would keep nothing; it takes 1 or more");
        return false;
    }
    return read_triggers(host, settings) && options_agree(host);
}

const char *settings_file_option(const struct settings *settings)
{
    if (settings->durable)
        return "durable";
    if (settings->rollover)
        return "rollover";
    return settings->ring ? "ring" : NULL;
}
