#include "options/config.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "base/arrays.h"
#include "base/console.h"
#include "base/errors.h"
#include "base/file.h"
#include "base/units.h"

static int compare_names(gconstpointer a, gconstpointer b, gpointer unused)
{
    (void)unused;
    return strcmp(a, b);
}

static struct backend_config *backend_config_new(const struct offer *offer)
{
    struct backend_config *backend = g_new0(struct backend_config, 1);
    backend->offer = *offer;
    backend->level = backend->unmatched_level = MIN(offer->ops.default_level, SIMTRACK_LEVEL_TRACE);
    backend->filters = g_ptr_array_new_with_free_func((GDestroyNotify)filter_free);
    backend->values = g_tree_new_full(compare_names, NULL, NULL, g_free);
    backend->more_files = g_ptr_array_new_with_free_func(g_free);
    backend->until = UINT64_MAX;
    return backend;
}

static void backend_config_free(gpointer data)
{
    struct backend_config *backend = data;
    g_free(backend->file);
    g_free(backend->settings);
    g_ptr_array_unref(backend->more_files);
    g_ptr_array_unref(backend->filters);
    g_tree_unref(backend->values);
    g_free(backend);
}

static struct backend_config *find_backend(const struct config *config, const simtrack_backend *original)
{
    for (guint i = 0; i < config->backends->len; i++) {
        struct backend_config *backend = config->backends->pdata[i];
        if (backend->offer.original == original)
            return backend;
    }
    return NULL;
}

const char *backend_config_output(const struct backend_config *backend, guint index)
{
    if (!index)
        return backend->file;
    return index <= backend->more_files->len ? backend->more_files->pdata[index - 1] : NULL;
}

bool backend_config_traces(const struct backend_config *backend)
{
    for (guint i = 0; i < backend->filters->len; i++)
        if (((const struct filter *)backend->filters->pdata[i])->level == SIMTRACK_LEVEL_TRACE)
            return true;
    return backend->unmatched_level == SIMTRACK_LEVEL_TRACE;
}

/* Sources come in order and a later one is searched first, so the current source's filters are in front. */
static void add_filter(struct backend_config *backend, enum option_source source, struct filter *filter)
{
    g_ptr_array_insert(backend->filters, (gint)backend->filter_counts[source]++, filter);
}

static bool apply_to_backend(struct backend_config *backend, enum option_source source,
                             const struct flag *flag, const char *value, GError **error)
{
    struct filter *filter = NULL;
    backend->on = true;
    switch (flag->id) {
    case FLAG_BACKEND_ON:
        return true;
    case FLAG_PAUSED:
        return backend->starts_paused = true;
    case FLAG_LEVEL:
        return parse_level(value, &backend->level, error);
    case FLAG_FILTER:
        filter = filter_parse(value, error);
        if (filter)
            add_filter(backend, source, filter);
        return filter != NULL;
    case FLAG_FILTER_REGEX:
        if (*value && !(filter = filter_new(value, SIMTRACK_LEVEL_OFF, error)))
            return false;
        if (g_ptr_array_remove(backend->filters, backend->only))
            backend->filter_counts[backend->only_source]--;
        if (filter)
            add_filter(backend, source, filter);
        backend->only = filter;
        backend->only_source = source;
        return true;
    default:
        if (!g_strcmp0(flag->option->name, backend->offer.traits.more_files))
            g_ptr_array_add(backend->more_files, g_strdup(value));
        else
            g_tree_insert(backend->values, (gpointer)flag->option->name, g_strdup(value ? value : ""));
        return true;
    }
}

static bool replace_text(char **text, const char *value)
{
    g_free(*text);
    *text = g_strdup(value);
    return true;
}

static bool add_watch(struct config *config, const char *pattern, GError **error)
{
    struct filter *filter = filter_new(pattern, SIMTRACK_LEVEL_TRACE, error);
    if (filter)
        g_ptr_array_add(config->watch_filters, filter);
    return filter != NULL;
}

static bool apply_general(struct config *config, enum flag_id id, const char *value, GError **error)
{
    static const simtrack_time_unit one_second = {1000000000, 1, "1s"};
    switch (id) {
    case FLAG_TIME_UNIT:
        config->has_time_unit = true;
        return parse_time_unit(value, &config->time_unit, error);
    case FLAG_MONITOR_WINDOW:
        return parse_count(value, &config->monitor_window, error) &&
               ((config->monitor_window && config->monitor_window <= INT64_MAX) ||
                fail(error, "'%s' is no length for a window; it takes 1 tick or more", value));
    case FLAG_MONITOR_FILTER:
        filter_free(config->monitor_filter);
        config->monitor_filter = *value ? filter_new(value, SIMTRACK_LEVEL_TRACE, error) : NULL;
        return config->monitor_filter || !*value;
    case FLAG_OFF:
        config->saw_off = true;
        for (guint i = 0; i < config->backends->len; i++)
            ((struct backend_config *)config->backends->pdata[i])->on = false;
        return true;
    case FLAG_STRICT:
        config->strict = true;
        return true;
    case FLAG_SIGNALS:
        config->leaves_signals = !g_ascii_strcasecmp(value, "off");
        return config->leaves_signals || !g_ascii_strcasecmp(value, "on") ||
               fail(error, "'%s' is neither on nor off", value);
    case FLAG_OUTPUT_DIR:
        return replace_text(&config->output_dir, value);
    case FLAG_OPEN_LOG:
        return replace_text(&config->open_log, value);
    case FLAG_LISTEN:
        return config->listens = true;
    case FLAG_WAIT:
        config->listens = true;
        return parse_time(value, &one_second, &config->wait_seconds, NULL) ||
               fail(error, "'%s' is not a number of seconds", value);
    case FLAG_WATCH:
        return add_watch(config, value, error);
    case FLAG_ALL_PAUSED:
        return config->starts_paused = true;
    default:
        return true; /* plugins are loaded by now */
    }
}

static bool apply(void *data, enum option_source source, const struct flag *flag, const char *value,
                  GError **error)
{
    struct config *config = data;
    if (!flag->offer)
        return apply_general(config, flag->id, value, error);
    struct backend_config *backend = find_backend(config, flag->offer->original);
    if (!backend) {
        backend = backend_config_new(flag->offer);
        g_ptr_array_add(config->backends, backend);
    }
    return apply_to_backend(backend, source, flag, value, error);
}

static const char *mpi_rank(void)
{
    static const char *const variables[] = {"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK",
                                            "MV2_COMM_WORLD_RANK",  "PMI_ID",    "SLURM_PROCID"};
    for (size_t i = 0; i < G_N_ELEMENTS(variables); i++) {
        const char *rank = g_getenv(variables[i]);
        uint64_t number;
        if (rank && parse_count(rank, &number, NULL))
            return rank;
    }
    return "0";
}

static char *expand_path(const char *pattern)
{
    GString *path = g_string_new(NULL);
    for (const char *c = pattern; *c; c++) {
        if (*c != '%' || !c[1] || !strchr("pr%", c[1]))
            g_string_append_c(path, *c);
        else if (*++c == 'p')
            g_string_append_printf(path, "%ld", (long)getpid());
        else
            g_string_append(path, *c == 'r' ? mpi_rank() : "%");
    }
    return g_string_free(path, false);
}

/* NULL on an error. */
static char *resolve_path(const struct config *config, const char *pattern, GError **error)
{
    g_autofree char *path = expand_path(pattern);
    if (output_is_standard_output(path))
        return g_steal_pointer(&path);
    if (config->output_dir && !output_path_is_stream(path)) {
        g_autofree char *name = g_path_get_basename(path);
        g_free(path);
        path = g_build_filename(config->output_dir, name, NULL);
    }
    if (config->supervisor.redirect)
        return config->supervisor.redirect(config->supervisor.self, path, error);
    return g_steal_pointer(&path);
}

static bool resolve_file(const struct config *config, struct backend_config *backend, GError **error)
{
    const char *pattern = g_tree_lookup(backend->values, "file");
    if (!pattern)
        pattern = backend->offer.ops.default_file;
    backend->file = pattern ? resolve_path(config, pattern, error) : NULL;
    return backend->file || !pattern;
}

static bool resolve_more_files(const struct config *config, struct backend_config *backend, GError **error)
{
    const char *option = backend->offer.traits.more_files;
    g_autoptr(GString) lines = g_string_new(NULL);
    for (guint i = 0; i < backend->more_files->len; i++) {
        g_autofree char *pattern = backend->more_files->pdata[i];
        const char *path = backend->more_files->pdata[i] = resolve_path(config, pattern, error);
        if (!path)
            return false;
        if (strchr(path, '\n'))
            return fail(error, "--%s-%s: the path '%s' has a line break", backend->offer.ops.name, option,
                        pattern);
        g_string_append_printf(lines, "%s%s", i ? "\n" : "", path);
    }
    if (lines->len)
        g_tree_insert(backend->values, (gpointer)option, g_strdup(lines->str));
    return true;
}

static bool resolve_time(const struct config *config, const struct backend_config *backend, const char *name,
                         uint64_t *tick, GError **error)
{
    const char *text = g_tree_lookup(backend->values, name);
    if (!text || parse_time(text, &config->time_unit, tick, error))
        return true;
    g_prefix_error(error, "--%s-%s: ", backend->offer.ops.name, name);
    return false;
}

struct description {
    GString *text;
    const char *backend;
};

static gboolean describe_value(gpointer name, gpointer value, gpointer data)
{
    const struct description *description = data;
    const char *text = value;
    if (!strcmp(name, "file"))
        return false;
    g_autofree char *quoted =
        strpbrk(text, " \t\n\"'\\$^*?()[]{}|&;<>#~`!") ? g_shell_quote(text) : g_strdup(text);
    g_string_append_printf(description->text, " --%s-%s%s%s", description->backend, (const char *)name,
                           *text ? " " : "", quoted);
    return false;
}

static char *describe(const struct config *config, const struct backend_config *backend)
{
    struct description description = {g_string_new(NULL), backend->offer.ops.name};
    g_string_printf(description.text, "--time-unit %s --%s-level %s", config->time_unit.text,
                    description.backend, level_name(backend->unmatched_level));
    for (guint i = 0; i < backend->filters->len; i++) {
        const struct filter *filter = backend->filters->pdata[i];
        g_autofree char *text =
            g_strdup_printf("%s=%s", g_regex_get_pattern(filter->regex), level_name(filter->level));
        describe_value((gpointer) "filter", text, &description);
    }
    g_tree_foreach(backend->values, describe_value, &description);
    if (config->monitor_window)
        g_string_append_printf(description.text, " --monitor-window-ticks %" PRIu64, config->monitor_window);
    if (config->monitor_filter) {
        description.backend = "monitor";
        describe_value((gpointer) "filter-regex",
                       (gpointer)g_regex_get_pattern(config->monitor_filter->regex), &description);
    }
    return g_string_free(description.text, false);
}

static bool resolve_backend(const struct config *config, struct backend_config *backend, GError **error)
{
    const char *name = backend->offer.ops.name;
    backend->unmatched_level = backend->only ? MIN(backend->level, SIMTRACK_LEVEL_ERROR) : backend->level;
    if (backend->only)
        backend->only->level = backend->level;
    if (!resolve_time(config, backend, "from", &backend->from, error) ||
        !resolve_time(config, backend, "until", &backend->until, error))
        return false;
    if (backend->from >= backend->until)
        return fail(error, "--%s-until (tick %" PRIu64 ") must be later than --%s-from (tick %" PRIu64 ")",
                    name, backend->until, name, backend->from);
    backend->starts_paused |= config->starts_paused;
    backend->following = g_tree_lookup(backend->values, "follow") ? backend->offer.traits.following : NULL;
    backend->settings = describe(config, backend);
    return resolve_file(config, backend, error) && resolve_more_files(config, backend, error);
}

static int tracing_first(gconstpointer a, gconstpointer b)
{
    return backend_config_traces(*(struct backend_config *const *)b) -
           backend_config_traces(*(struct backend_config *const *)a);
}

static void warn_of_idle_plugins(const struct config *config, const GPtrArray *registry)
{
    for (guint i = 0; i < registry->len && !config->saw_off; i++) {
        const struct offer *offer = registry->pdata[i];
        if (offer->is_plugin && !find_backend(config, offer->original))
            console_report("warning: a plugin is loaded but off; add --%s to turn it on", offer->ops.name);
    }
}

static bool has_stream_alone(const struct config *config, const struct backend_config *binary, GError **error)
{
    for (guint i = 0; i < config->backends->len; i++) {
        const struct backend_config *other = config->backends->pdata[i];
        const char *path;
        for (guint j = 0; other != binary && (path = backend_config_output(other, j)); j++)
            if (output_paths_share_stream(binary->file, path))
                return fail(error, "--%s-file %s cannot share %s with --%s; give --%s-%s PATH",
                            binary->offer.ops.name, binary->file,
                            output_is_standard_output(binary->file) ? "standard output" : "its stream",
                            other->offer.ops.name, other->offer.ops.name,
                            j ? other->offer.traits.more_files : "file");
    }
    return true;
}

static char **names_in(const GPtrArray *registry)
{
    GPtrArray *names = g_ptr_array_new();
    for (guint i = 0; i < registry->len; i++) {
        const struct offer *offer = registry->pdata[i];
        g_ptr_array_add(names, g_strdup(offer->ops.name));
        if (offer->traits.alias)
            g_ptr_array_add(names, g_strdup(offer->traits.alias));
    }
    return array_to_strv(names);
}

static bool resolve(struct config *config, const simtrack_options *options, GError **error)
{
    if (config->monitor_filter && !config->monitor_window)
        return fail(error, "--monitor-filter-regex needs --monitor-window-ticks");
    for (guint i = 0; i < config->backends->len;) {
        struct backend_config *backend = config->backends->pdata[i];
        if (!backend->on)
            g_ptr_array_remove_index(config->backends, i);
        else if (resolve_backend(config, backend, error))
            i++;
        else
            return false;
    }
    if (config->backends->len >= MAX_BACKENDS)
        return fail(error, "%u backends are on; the limit is %d", config->backends->len, MAX_BACKENDS - 1);
    for (guint i = 0; i < config->backends->len; i++) {
        const struct backend_config *backend = config->backends->pdata[i];
        if (backend->offer.traits.is_binary && !has_stream_alone(config, backend, error))
            return false;
    }
    /* The first backend has the core's fast path. */
    g_ptr_array_sort(config->backends, tracing_first);
    warn_of_idle_plugins(config, options->registry);
    config->backend_names = names_in(options->registry);
    return true;
}

struct config *config_new(simtrack_options *options, const simtrack_time_unit *default_unit, GError **error)
{
    struct config *config = g_new0(struct config, 1);
    config->backends = g_ptr_array_new_with_free_func(backend_config_free);
    config->watch_filters = g_ptr_array_new_with_free_func((GDestroyNotify)filter_free);
    config->supervisor = options->supervisor;
    config->time_unit = default_unit ? *default_unit : (simtrack_time_unit){1, 1, "1ns"};
    if (options_visit(options, apply, config, error) && resolve(config, options, error))
        return config;
    config_free(config);
    return NULL;
}

void config_add_fallback(struct config *config, const simtrack_backend *printer)
{
    for (guint i = 0; i < config->backends->len; i++)
        if (((const struct backend_config *)config->backends->pdata[i])->offer.traits.prints_messages)
            return;
    if (config->saw_off)
        return;
    struct backend_config *backend =
        backend_config_new(&(struct offer){.ops = *printer, .original = printer});
    backend->is_fallback = true;
    backend->level = backend->unmatched_level = SIMTRACK_LEVEL_WARN;
    backend->settings = g_strdup("");
    g_ptr_array_add(config->backends, backend);
}

void config_free(struct config *config)
{
    g_ptr_array_unref(config->backends);
    filter_free(config->monitor_filter);
    g_ptr_array_unref(config->watch_filters);
    g_strfreev(config->backend_names);
    g_free(config->output_dir);
    g_free(config->open_log);
    g_free(config);
}
