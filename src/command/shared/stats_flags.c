#include "command/shared/stats_flags.h"

#include <string.h>

#include "command/command.h"
#include "library/library.h"

static void add_entry(struct stats_flags *flags, struct stats_flag *flag, const char *name, bool is_shown)
{
    const simtrack_backend_option *option = flag->option;
    /* A file name is taken as it is, in any locale. */
    GOptionEntry entry = {.long_name = name,
                          .flags = is_shown ? 0 : G_OPTION_FLAG_HIDDEN,
                          .arg = option->value ? G_OPTION_ARG_FILENAME_ARRAY : G_OPTION_ARG_NONE,
                          .arg_data = option->value ? (gpointer)&flag->values : (gpointer)&flag->is_on,
                          .description = option->help,
                          .arg_description = option->value};
    g_array_append_val(flags->entries, entry);
}

/* The flag's name without the backend's, if it has one. */
static const char *short_name(const struct stats_flag *flag)
{
    const char *name = flag->option->name;
    if (flag->use == USE_SELECTION)
        return flag->option == flag_option(FLAG_FROM) || flag->option == flag_option(FLAG_UNTIL) ? name
                                                                                                 : NULL;
    if (flag->use != USE_VIEW || !strcmp(name, "format"))
        return NULL;
    return strcmp(name, "match") ? name : "filter";
}

static void add_flag(struct stats_flags *flags, const char *backend, const simtrack_backend_option *option,
                     enum flag_use use)
{
    struct stats_flag *flag = g_new(struct stats_flag, 1);
    *flag = (struct stats_flag){.option = option,
                                .name = backend ? g_strconcat(backend, "-", option->name, NULL)
                                                : g_strdup(option->name),
                                .use = use};
    g_ptr_array_add(flags->flags, flag);
    add_entry(flags, flag, flag->name, use != USE_VIEW);
    if (short_name(flag))
        add_entry(flags, flag, short_name(flag), use == USE_VIEW);
}

static void free_flag(gpointer data)
{
    struct stats_flag *flag = data;
    g_free(flag->name);
    g_strfreev(flag->values);
    g_free(flag);
}

void stats_flags_init(struct stats_flags *flags, const GOptionEntry *own, bool with_view)
{
    const simtrack_backend *stats = library_stats_backend();
    flags->flags = g_ptr_array_new_with_free_func(free_flag);
    flags->entries = g_array_new(true, true, sizeof(GOptionEntry));
    for (; own->long_name; own++)
        g_array_append_vals(flags->entries, own, 1);
    for (const simtrack_backend_option *option = stats->options; option->name; option++)
        if (with_view || !view_has_option(option->name))
            add_flag(flags, stats->name, option, view_has_option(option->name) ? USE_VIEW : USE_FIGURES);
    for (enum flag_id id = FLAG_LEVEL; id <= FLAG_UNTIL; id++)
        add_flag(flags, stats->name, flag_option(id), USE_SELECTION);
    for (enum flag_id id = FLAG_TIME_UNIT; id <= FLAG_MONITOR_FILTER; id++)
        add_flag(flags, NULL, flag_option(id), USE_FIGURES);
    flags->map = NULL;
    g_array_append_vals(flags->entries, &(GOptionEntry)MAP_ENTRY(&flags->map), 1);
}

void stats_flags_clear(struct stats_flags *flags)
{
    g_ptr_array_unref(flags->flags);
    g_array_unref(flags->entries);
    g_free(flags->map);
}

static const char *last_value(const struct stats_flag *flag)
{
    return flag->values ? flag->values[g_strv_length(flag->values) - 1] : NULL;
}

const char *stats_flags_value(const struct stats_flags *flags, const char *option)
{
    for (guint i = 0; i < flags->flags->len; i++) {
        const struct stats_flag *flag = flags->flags->pdata[i];
        if (!strcmp(flag->option->name, option))
            return last_value(flag);
    }
    return NULL;
}

const char *stats_flags_for_replay(const struct stats_flags *flags)
{
    for (guint i = 0; i < flags->flags->len; i++) {
        const struct stats_flag *flag = flags->flags->pdata[i];
        if (flag->use != USE_VIEW && (flag->values || flag->is_on))
            return flag->name;
    }
    return flags->map ? "map" : NULL;
}

static void set_option(const struct stats_flag *flag, simtrack_options *options, const char *name)
{
    if (flag->is_on)
        simtrack_options_set(options, name, NULL);
    for (char **value = flag->values; value && *value; value++)
        simtrack_options_set(options, name, *value);
}

void stats_flags_set_options(const struct stats_flags *flags, simtrack_options *options, const char *observer)
{
    simtrack_options_set(options, library_stats_backend()->name, NULL);
    simtrack_options_set(options, observer, NULL);
    options->map_path = flags->map;
    for (guint i = 0; i < flags->flags->len; i++) {
        const struct stats_flag *flag = flags->flags->pdata[i];
        if (flag->use != USE_VIEW)
            set_option(flag, options, flag->name);
        if (flag->use == USE_SELECTION && observer) {
            g_autofree char *name = g_strconcat(observer, "-", flag->option->name, NULL);
            set_option(flag, options, name);
        }
    }
}

bool stats_flags_set_view(const struct stats_flags *flags, struct view *view, GError **error)
{
    for (guint i = 0; i < flags->flags->len; i++) {
        const struct stats_flag *flag = flags->flags->pdata[i];
        if (flag->use == USE_VIEW && !view_set(view, flag->option->name, last_value(flag), error)) {
            g_prefix_error(error, "--%s: ", short_name(flag) ? short_name(flag) : flag->name);
            return false;
        }
    }
    return true;
}
