#include "options/options.h"

#include <string.h>

#include "base/arrays.h"
#include "base/errors.h"
#include "base/memory.h"
#include "options/words.h"

#define MAX_FILE_NESTING 16

/* One walk over the options. A walk with no visitor only loads plugins, so it cannot know every name. */
struct walk {
    simtrack_options *options;
    enum option_source source;
    option_visitor *visit;
    void *data;
    unsigned nesting;
};

static bool walk_words(struct walk *walk, char *const *words, GError **error);

static bool walk_file(struct walk *walk, const char *path, GError **error)
{
    if (walk->nesting == MAX_FILE_NESTING)
        return fail(error, "option files nest more than %d deep; does '%s' include itself?", MAX_FILE_NESTING,
                    path);
    char **words = g_hash_table_lookup(walk->options->files, path);
    if (!words) {
        words = words_from_file(path, error);
        if (!words)
            return false;
        g_hash_table_insert(walk->options->files, g_strdup(path), words);
    }
    walk->nesting++;
    bool ok = walk_words(walk, words, error);
    if (!--walk->nesting && !ok)
        g_prefix_error(error, "@%s: ", path);
    return ok;
}

static bool is_long_option(const char *word)
{
    return word && g_str_has_prefix(word, "--");
}

/* Takes the option at *cursor, and moves the cursor to its last word. */
static bool walk_option(struct walk *walk, char *const **cursor, GError **error)
{
    const char *word = **cursor;
    if (!is_long_option(word))
        return !walk->visit || fail(error, "'%s' is not an option: they start with -- or @", word);
    const char *equals = strchr(word, '=');
    g_autofree char *name = g_strndup(word + 2, strcspn(word + 2, "="));
    struct flag flag;
    if (!flag_find(walk->options->registry, name, &flag))
        return !walk->visit || fail(error, "unknown option --%s", name);

    const char *value = equals ? equals + 1 : NULL;
    if (flag.option->value && !value && (*cursor)[1] && !is_long_option((*cursor)[1]))
        value = *++*cursor;
    /* An empty regex is no filter, as in gwr. */
    bool may_be_empty = flag.id == FLAG_FILTER_REGEX || flag.id == FLAG_MONITOR_FILTER;
    if (flag.option->value && (!value || (!*value && !may_be_empty)))
        return fail(error, "--%s needs a value: %s", name, flag.option->value);
    if (!flag.option->value && value)
        return fail(error, "--%s takes no value, but has '%s'", name, value);

    bool ok = walk->visit ? walk->visit(walk->data, walk->source, &flag, value, error)
                          : flag.id != FLAG_PLUGIN || registry_load(walk->options->registry, value, error);
    if (!ok)
        g_prefix_error(error, "--%s: ", name);
    return ok;
}

static bool walk_words(struct walk *walk, char *const *words, GError **error)
{
    for (; *words; words++)
        if (!(**words == '@' ? walk_file(walk, *words + 1, error) : walk_option(walk, &words, error)))
            return false;
    return true;
}

static bool read_environment(simtrack_options *options, GError **error)
{
    GPtrArray *lists = options->word_lists[SOURCE_ENVIRONMENT];
    const char *text = g_getenv("SIMTRACK");
    g_ptr_array_set_size(lists, 0);
    if (!text || options->ignores_environment)
        return true;
    char **words = words_from_text(text, error);
    if (words)
        g_ptr_array_add(lists, words);
    return words != NULL;
}

static bool walk_sources(struct walk walk, GError **error)
{
    for (walk.source = 0; walk.source < SOURCE_COUNT; walk.source++) {
        const GPtrArray *lists = walk.options->word_lists[walk.source];
        bool ok = walk.source != SOURCE_ENVIRONMENT || read_environment(walk.options, error);
        for (guint i = 0; ok && i < lists->len; i++)
            ok = walk_words(&walk, lists->pdata[i], error);
        if (!ok) {
            if (walk.source == SOURCE_ENVIRONMENT)
                g_prefix_error(error, "$SIMTRACK: ");
            return false;
        }
    }
    return true;
}

bool options_visit(simtrack_options *options, option_visitor *visit, void *data, GError **error)
{
    if (options->error)
        return fail(error, "%s", options->error->message);
    return walk_sources((struct walk){.options = options}, error) &&
           walk_sources((struct walk){.options = options, .visit = visit, .data = data}, error);
}

simtrack_options *options_new(const struct built_in *built_in)
{
    simtrack_options *options = g_new0(simtrack_options, 1);
    options->registry = registry_new(built_in);
    options->files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_strfreev);
    for (size_t i = 0; i < SOURCE_COUNT; i++)
        options->word_lists[i] = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    return options;
}

void simtrack_options_free(simtrack_options *options)
{
    if (!options)
        return;
    g_ptr_array_unref(options->registry);
    g_hash_table_unref(options->files);
    for (size_t i = 0; i < SOURCE_COUNT; i++)
        g_ptr_array_unref(options->word_lists[i]);
    g_clear_error(&options->error);
    g_free(options->prefix);
    g_free(options->help);
    g_free(options);
}

void simtrack_options_add(simtrack_options *options, const char *text)
{
    char **words = options && text ? words_from_text(text, &options->error) : NULL;
    if (words)
        g_ptr_array_add(options->word_lists[SOURCE_PROGRAM], words);
}

void simtrack_options_set(simtrack_options *options, const char *name, const char *value)
{
    if (!options || !name)
        return;
    char **words = g_new0(char *, 2);
    words[0] = g_strconcat(is_long_option(name) ? "" : "--", name, value ? "=" : NULL, value, NULL);
    g_ptr_array_add(options->word_lists[SOURCE_PROGRAM], words);
}

void simtrack_options_add_backend(simtrack_options *options, const simtrack_backend *backend, void *user)
{
    if (options)
        registry_add(options->registry, backend, user, &options->error);
}

void simtrack_options_ignore_environment(simtrack_options *options)
{
    if (options)
        options->ignores_environment = true;
}

/* How many of the words at `argv`, of which there are `count`, make up one option of ours. */
static int own_word_count(const simtrack_options *options, char *const *argv, int count)
{
    if (**argv == '@')
        return !*options->prefix;
    if (!is_long_option(*argv) || !g_str_has_prefix(*argv + 2, options->prefix))
        return 0;
    const char *rest = *argv + 2 + strlen(options->prefix);
    g_autofree char *name = g_strndup(rest, strcspn(rest, "="));
    struct flag flag;
    /* A model may well have a --text-size or a --stats-period of its own. */
    if (!flag_find(options->registry, name, &flag))
        return flag.offer && flag.offer->traits.owns_its_prefix;
    return flag.option->value && !strchr(rest, '=') && count > 1 && !is_long_option(argv[1]) ? 2 : 1;
}

/* Moves what is ours from argv to a new list, and leaves the rest in order. */
static char **split_arguments(const simtrack_options *options, int *argc, char **argv)
{
    GPtrArray *ours = g_ptr_array_new();
    int kept = 1;
    bool past_options = false;
    for (int i = 1; i < *argc;) {
        past_options |= !strcmp(argv[i], "--");
        int count = past_options ? 0 : own_word_count(options, argv + i, *argc - i);
        if (!count) {
            argv[kept++] = argv[i++];
            continue;
        }
        char *option = *argv[i] == '@' ? g_strdup(argv[i])
                                       : g_strconcat("--", argv[i] + 2 + strlen(options->prefix), NULL);
        g_ptr_array_add(ours, option);
        if (count > 1)
            g_ptr_array_add(ours, g_strdup(argv[i + 1]));
        i += count;
    }
    if (kept < *argc)
        argv[kept] = NULL;
    *argc = kept;
    return array_to_strv(ours);
}

void simtrack_options_take_args(simtrack_options *options, int *argc, char **argv, const char *prefix)
{
    if (!options || !argc || !argv || *argc < 1)
        return;
    g_free(options->prefix);
    options->prefix = g_strdup(prefix ? prefix + strspn(prefix, "-") : "");

    /* A first pass over a copy loads the plugins, whose flags are then known. The open reports errors. */
    GPtrArray *lists = options->word_lists[SOURCE_COMMAND_LINE];
    int count = *argc;
    char **copy = memory_copy(argv, (size_t)count * sizeof *argv);
    g_ptr_array_add(lists, split_arguments(options, &count, copy));
    g_free(copy);
    walk_sources((struct walk){.options = options}, NULL);
    g_ptr_array_remove_index(lists, lists->len - 1);
    g_ptr_array_add(lists, split_arguments(options, argc, argv));
}

const char *options_help(simtrack_options *options)
{
    walk_sources((struct walk){.options = options}, NULL);
    g_free(options->help);
    options->help = flags_help(options->registry, options->prefix ? options->prefix : "");
    return options->help;
}
