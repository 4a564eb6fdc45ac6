#include "command/shared/run_keys.h"

#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

#include "base/errors.h"
#include "base/input.h"

#define SEED_NAMES "(?i)seed$|(^|[^a-z])seed([^a-z]|$)|^(rep|replica|replicate|repetition|trial)$"
/* Whole names only, and none that could be a setting: "hosts" and "service time" are. */
#define LABEL_NAMES \
    "(?ix) ^simtrack\\. | ^( (run|start|end)?[-_.\\ ]?(date|datetime|timestamp) | started | finished" \
    "| (wall|wall[-_.\\ ]?clock|elapsed)([-_.\\ ]?(time|seconds))? | (host|user)([-_.\\ ]?name)? | pid | " \
    "uuid" \
    "| (run|job)[-_.\\ ]?id | cwd | pwd | argv | cmd | cmdline | command([-_.\\ ]?line)?" \
    "| (out|output|log)[-_.\\ ]?(dir|file) )$"
/* A year and a time of day, in either order. */
#define TIMESTAMP "^(?=.*(?<!\\d)20\\d\\d(?!\\d)).*\\d\\d:\\d\\d:\\d\\d"

void key_flags_clear(struct key_flags *flags)
{
    g_strfreev(flags->seeds);
    g_strfreev(flags->ignored);
    g_strfreev(flags->axes);
}

bool is_seed_name(const char *key)
{
    return g_regex_match_simple(SEED_NAMES, key, 0, 0);
}

GHashTable *metadata_of(const struct summary *summary)
{
    GHashTable *metadata = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    FOR_EACH_ITEM (const struct named_text, entry, summary->metadata)
        g_hash_table_insert(metadata, g_strdup(entry->name), g_strdup(entry->text));
    g_hash_table_insert(metadata, g_strdup(TIME_UNIT_KEY), g_strdup(summary->time_unit));
    if (summary_has_caveat(summary, "partial"))
        g_hash_table_insert(metadata, g_strdup(WINDOW_KEY), g_strdup_printf("%" PRIu64, summary->from));
    return metadata;
}

const char *metadata_value(GHashTable *metadata, const char *key)
{
    const char *value = g_hash_table_lookup(metadata, key);
    return value ? value : NO_VALUE;
}

char *join_values(GHashTable *metadata, const GPtrArray *keys)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < keys->len; i++) {
        const char *value = metadata_value(metadata, keys->pdata[i]);
        g_string_append_printf(text, "%zu:%s", strlen(value), value);
    }
    return g_string_free(text, false);
}

bool find_twins(const struct run_keys *keys, const GPtrArray *runs, guint twins[2])
{
    g_autoptr(GHashTable) places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < runs->len; i++) {
        g_autofree char *settings = join_values(runs->pdata[i], keys->settings);
        g_autofree char *seeds = join_values(runs->pdata[i], keys->seeds);
        g_autofree char *both = g_strconcat(settings, seeds, NULL);
        gpointer place;
        if (g_hash_table_lookup_extended(places, both, NULL, &place)) {
            twins[0] = GPOINTER_TO_UINT(place);
            twins[1] = i;
            return true;
        }
        g_hash_table_insert(places, g_steal_pointer(&both), GUINT_TO_POINTER(i));
    }
    return false;
}

static guint count_values(const GPtrArray *runs, const char *key)
{
    g_autoptr(GHashTable) values = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < runs->len; i++)
        g_hash_table_add(values, (gpointer)metadata_value(runs->pdata[i], key));
    return g_hash_table_size(values);
}

static GPtrArray *list_keys(const GPtrArray *runs)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    GPtrArray *names = g_ptr_array_new();
    for (guint i = 0; i < runs->len; i++) {
        GHashTableIter iterator;
        g_hash_table_iter_init(&iterator, runs->pdata[i]);
        for (gpointer name; g_hash_table_iter_next(&iterator, &name, NULL);) {
            if (!g_hash_table_contains(seen, name))
                g_ptr_array_add(names, name);
            g_hash_table_add(seen, name);
        }
    }
    g_ptr_array_sort(names, by_first_name);
    return names;
}

static bool is_listed(char **list, const char *key)
{
    return list && g_strv_contains((const char *const *)list, key);
}

static bool holds_timestamps(const GPtrArray *runs, const char *key)
{
    for (guint i = 0; i < runs->len; i++)
        if (!g_regex_match_simple(TIMESTAMP, metadata_value(runs->pdata[i], key), 0, 0))
            return false;
    return true;
}

static GPtrArray *role_of(struct run_keys *keys, const GPtrArray *runs, const struct key_flags *flags,
                          const char *key)
{
    if (count_values(runs, key) == 1)
        return keys->fixed;
    if (is_listed(flags->axes, key))
        return keys->settings;
    if (is_listed(flags->ignored, key))
        return keys->labels;
    if (is_listed(flags->seeds, key) || is_seed_name(key))
        return keys->seeds;
    bool is_label = g_regex_match_simple(LABEL_NAMES, key, 0, 0) || holds_timestamps(runs, key);
    return is_label ? keys->labels : keys->settings;
}

/* Where the same seeds recur under other settings, and those tell every run apart, a key that is new in each
 * run only names it. Without that evidence it stays a setting: it may be the very thing that was swept. */
static void find_run_names(struct run_keys *keys, const GPtrArray *runs, const struct key_flags *flags)
{
    bool do_seeds_recur = keys->seeds->len > 0;
    for (guint i = 0; i < keys->seeds->len; i++)
        do_seeds_recur &= count_values(runs, keys->seeds->pdata[i]) < runs->len;
    g_autoptr(GPtrArray) recurring = g_ptr_array_new();
    g_autoptr(GPtrArray) unique = g_ptr_array_new();
    for (guint i = 0; i < keys->settings->len; i++) {
        char *key = keys->settings->pdata[i];
        bool is_unique = count_values(runs, key) == runs->len && !is_listed(flags->axes, key);
        g_ptr_array_add(is_unique ? unique : recurring, key);
    }
    guint twins[2];
    if (!do_seeds_recur ||
        find_twins(&(struct run_keys){.settings = recurring, .seeds = keys->seeds}, runs, twins))
        return;
    for (guint i = 0; i < unique->len; i++) {
        g_ptr_array_remove(keys->settings, unique->pdata[i]);
        g_ptr_array_add(keys->labels, unique->pdata[i]);
    }
}

void run_keys_init(struct run_keys *keys, const GPtrArray *runs, const struct key_flags *flags)
{
    *keys = (struct run_keys){g_ptr_array_new(), g_ptr_array_new(), g_ptr_array_new(), g_ptr_array_new()};
    g_autoptr(GPtrArray) names = list_keys(runs);
    for (guint i = 0; i < names->len; i++)
        g_ptr_array_add(role_of(keys, runs, flags, names->pdata[i]), names->pdata[i]);
    find_run_names(keys, runs, flags);
}

void run_keys_clear(struct run_keys *keys)
{
    g_clear_pointer(&keys->fixed, g_ptr_array_unref);
    g_clear_pointer(&keys->settings, g_ptr_array_unref);
    g_clear_pointer(&keys->seeds, g_ptr_array_unref);
    g_clear_pointer(&keys->labels, g_ptr_array_unref);
}

static bool check_keys(const char *flag, char **list, const GPtrArray *runs, GError **error)
{
    for (; list && *list; list++) {
        bool is_known = false;
        for (guint i = 0; i < runs->len; i++)
            is_known |= g_hash_table_contains(runs->pdata[i], *list);
        if (!is_known)
            return fail(error, "--%s: no run has the metadata '%s'", flag, *list);
    }
    return true;
}

bool check_key_flags(const struct key_flags *flags, const GPtrArray *runs, GError **error)
{
    if (is_listed(flags->ignored, TIME_UNIT_KEY) || is_listed(flags->seeds, TIME_UNIT_KEY))
        return fail(error, "runs whose ticks differ are no replicates; --time-unit converts traces");
    return check_keys("seed-key", flags->seeds, runs, error) &&
           check_keys("ignore", flags->ignored, runs, error) && check_keys("axis", flags->axes, runs, error);
}

bool check_distinct_files(const char *const *paths, size_t count, GError **error)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < count; i++) {
        struct stat file;
        bool is_found = !path_is_standard_input(paths[i]) && stat(paths[i], &file) == 0;
        char *identity = is_found ? g_strdup_printf("%ju %ju", (uintmax_t)file.st_dev, (uintmax_t)file.st_ino)
                                  : g_strdup(paths[i]);
        if (!g_hash_table_add(seen, identity))
            return fail(error, "'%s' is given twice, and would count as two runs", paths[i]);
    }
    return true;
}

char *mask_numbers(const char *name)
{
    GString *masked = g_string_new(NULL);
    while (*name) {
        size_t digits = strspn(name, G_CSET_DIGITS);
        g_string_append_c(masked, digits ? '*' : *name);
        name += digits ? digits : 1;
    }
    return g_string_free(masked, false);
}
