#include "options/flags.h"

#include <string.h>

#include "base/units.h"

static const simtrack_backend_option flags[] = {
    [FLAG_TIME_UNIT] = {"time-unit", "UNIT", "one tick: 1ns (default), 250ps, 3GHz, cycle"},
    [FLAG_MONITOR_WINDOW] = {"monitor-window-ticks", "N", "give entities a bandwidth monitor"},
    [FLAG_MONITOR_FILTER] = {"monitor-filter-regex", "REGEX", "... only those that match"},
    [FLAG_PLUGIN] = {"plugin", "PATH", "load a backend"},
    [FLAG_OFF] = {"off", NULL, "turn off every backend named so far"},
    [FLAG_STRICT] = {"strict", NULL, "make close fail after a model's mistake"},
    [FLAG_SIGNALS] = {"signals", "on|off", "save the recording on a fatal signal (on)"},
    [FLAG_OUTPUT_DIR] = {"output-dir", "DIR", "put every output file in DIR"},
    [FLAG_OPEN_LOG] = {"open-log", "FILE", "append the process id and backends to FILE"},
    [FLAG_LISTEN] = {"simtrack-listen", NULL, "let `simtrack attach` look inside the run, and steer it"},
    [FLAG_WAIT] = {"simtrack-wait", "SECONDS", "listen, and wait this long for it before the run starts"},
    [FLAG_WATCH] = {"simtrack-watch", "REGEX", "SystemC: record the signals, FIFOs and processes that match"},
    [FLAG_ALL_PAUSED] = {"simtrack-paused", NULL, "start with every backend paused"},
    [FLAG_FILE] = {"file", "PATH", "- is standard output, %p the pid, %r the rank"},
    [FLAG_LEVEL] = {"level", "LEVEL", "off, error, warn, info, debug or trace"},
    [FLAG_FILTER] = {"filter", "REGEX=LEVEL", "level by path; repeatable, first match wins"},
    [FLAG_FILTER_REGEX] = {"filter-regex", "REGEX", "only errors from paths that do not match"},
    [FLAG_FROM] = {"from", "TIME", "record from here: ticks, or like 10us"},
    [FLAG_UNTIL] = {"until", "TIME", "record up to but not including here"},
    [FLAG_PAUSED] = {"paused", NULL, "start paused"},
    [FLAG_BACKEND_ON] = {"", NULL, ""},
};

static bool find_among(enum flag_id first, enum flag_id last, const char *name, struct flag *flag)
{
    for (enum flag_id id = first; id <= last; id++) {
        if (!strcmp(name, flags[id].name)) {
            flag->id = id;
            flag->option = &flags[id];
            return true;
        }
    }
    return false;
}

/* `rest` is what follows the backend's name. */
static bool find_for_backend(const char *rest, struct flag *flag)
{
    if (!*rest)
        return find_among(FLAG_BACKEND_ON, FLAG_BACKEND_ON, rest, flag);
    if (find_among(FLAG_FILE, FLAG_UNTIL, rest + 1, flag))
        return true;
    flag->id = FLAG_BACKEND_OWN;
    for (flag->option = flag->offer->ops.options; flag->option && flag->option->name; flag->option++)
        if (!strcmp(rest + 1, flag->option->name))
            return true;
    /* Last, since a plugin may have an option of its own by this name. */
    return find_among(FLAG_PAUSED, FLAG_PAUSED, rest + 1, flag);
}

bool flag_find(const GPtrArray *registry, const char *name, struct flag *flag)
{
    flag->offer = NULL;
    if (find_among(FLAG_TIME_UNIT, FLAG_ALL_PAUSED, name, flag))
        return true;
    size_t length = strcspn(name, "-");
    g_autofree char *backend = g_strndup(name, length);
    flag->offer = registry_find(registry, backend);
    return flag->offer && find_for_backend(name + length, flag);
}

const simtrack_backend_option *flag_option(enum flag_id id)
{
    return &flags[id];
}

static void describe(GString *help, const char *prefix, const char *backend,
                     const simtrack_backend_option *option)
{
    g_autofree char *usage =
        g_strdup_printf("--%s%s%s%s %s", prefix, backend, *backend && *option->name ? "-" : "", option->name,
                        option->value ? option->value : "");
    g_string_append_printf(help, "  %-31s %s\n", usage, option->help ? option->help : "");
}

char *flags_help(const GPtrArray *registry, const char *prefix)
{
    GString *help = g_string_new("Tracking options:\n");
    for (guint i = 0; i < registry->len; i++) {
        const simtrack_backend *ops = &((const struct offer *)registry->pdata[i])->ops;
        g_autofree char *summary =
            g_strdup_printf("%s (level %s%s%s)", ops->help ? ops->help : ops->name,
                            level_name(MIN(ops->default_level, SIMTRACK_LEVEL_TRACE)),
                            ops->default_file ? ", file " : "", ops->default_file ? ops->default_file : "");
        describe(help, prefix, ops->name, &(simtrack_backend_option){"", NULL, summary});
        for (const simtrack_backend_option *option = ops->options; option && option->name; option++)
            describe(help, prefix, ops->name, option);
    }
    g_string_append(help, " For each backend B above; any of these turns B on:\n");
    for (enum flag_id id = FLAG_FILE; id <= FLAG_PAUSED; id++)
        describe(help, prefix, "B", &flags[id]);
    g_string_append(help, " For all:\n");
    for (enum flag_id id = FLAG_TIME_UNIT; id <= FLAG_ALL_PAUSED; id++)
        describe(help, prefix, "", &flags[id]);
    if (!*prefix)
        g_string_append_printf(help, "  %-31s %s\n", "@FILE", "read more options from FILE");
    return g_string_free(help, false);
}
