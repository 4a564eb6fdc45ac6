#include "command/diff/replicates.h"

#include <string.h>

#include "base/errors.h"
#include "command/command.h"
#include "command/shared/flaws.h"

struct replicate {
    const char *file;
    const struct summary *summary;
    unsigned flaws;
    char *seed; /* "" if it has none */
};

struct side {
    const char *name;
    GArray *runs;        /* of struct replicate */
    GPtrArray *metadata; /* of each run that was given */
    struct run_keys keys;
};

static void clear_replicate(gpointer run)
{
    g_free(((struct replicate *)run)->seed);
}

static const struct replicate *run_at(const struct side *side, guint place)
{
    return ITEM(side->runs, struct replicate, place);
}

static void side_init(struct side *side, const char *name, const char *const *files, gpointer *summaries,
                      size_t count, const struct key_flags *flags)
{
    *side = (struct side){.name = name,
                          .runs = g_array_new(false, false, sizeof(struct replicate)),
                          .metadata = g_ptr_array_new_with_free_func((GDestroyNotify)g_hash_table_unref)};
    g_array_set_clear_func(side->runs, clear_replicate);
    for (size_t i = 0; i < count; i++)
        g_ptr_array_add(side->metadata, metadata_of(summaries[i]));
    run_keys_init(&side->keys, side->metadata, flags);
    for (size_t i = 0; i < count; i++) {
        struct replicate run = {files[i], summaries[i], flaws_of(summaries[i]),
                                join_values(side->metadata->pdata[i], side->keys.seeds)};
        g_array_append_val(side->runs, run);
    }
}

static void side_clear(struct side *side)
{
    run_keys_clear(&side->keys);
    g_array_unref(side->runs);
    g_ptr_array_unref(side->metadata);
}

/* A second configuration would pass for noise, and hide a regression. */
static bool check_settings(const struct side *side, GError **error)
{
    if (!side->keys.settings->len)
        return true;
    const char *key = side->keys.settings->pdata[0], *first = metadata_value(side->metadata->pdata[0], key);
    guint other = 1;
    while (!strcmp(first, metadata_value(side->metadata->pdata[other], key)))
        other++;
    return fail(
        error, "the runs of %s are no replicates: %s is %s in '%s' but %s in '%s'%s", side->name, key, first,
        run_at(side, 0)->file, metadata_value(side->metadata->pdata[other], key), run_at(side, other)->file,
        strcmp(key, TIME_UNIT_KEY) ? "; if it is no setting, name it with --ignore or --seed-key" : "");
}

/* One run that is counted twice would make the noise look smaller than it is. */
static bool check_seeds(const struct side *side, GError **error)
{
    bool has_fixed_seed = false;
    for (guint i = 0; i < side->keys.fixed->len; i++)
        has_fixed_seed |= is_seed_name(side->keys.fixed->pdata[i]);
    guint twins[2];
    if ((!side->keys.seeds->len && !has_fixed_seed) || !find_twins(&side->keys, side->metadata, twins))
        return true;
    return fail(error, "'%s' and '%s' have the same seed, so they say nothing of the noise in %s",
                run_at(side, twins[0])->file, run_at(side, twins[1])->file, side->name);
}

static bool check_recordings(const struct side *side, GError **error)
{
    const struct replicate *first = run_at(side, 0);
    FOR_EACH_ITEM (const struct replicate, run, side->runs) {
        unsigned unshared = (run->flaws ^ first->flaws) & FLAWS_OF_COVERAGE;
        g_autofree char *words = describe_flaws(unshared);
        if (unshared)
            return fail(error, "the runs of %s are no replicates: only one of '%s' and '%s' is %s",
                        side->name, first->file, run->file, words);
        if (run->flaws & FLAW_NO_CLOCK)
            return fail(error, "'%s' has no clock, so the runs' timing cannot be compared", run->file);
    }
    return true;
}

static bool check_sides(const struct side sides[2], const struct key_flags *flags, GError **error)
{
    g_autoptr(GPtrArray) metadata = g_ptr_array_new();
    for (size_t i = 0; i < 2; i++)
        for (guint j = 0; j < sides[i].metadata->len; j++)
            g_ptr_array_add(metadata, sides[i].metadata->pdata[j]);
    bool are_sound = check_key_flags(flags, metadata, error);
    for (const struct side *side = sides; are_sound && side < sides + 2; side++)
        are_sound = check_recordings(side, error) && check_settings(side, error) && check_seeds(side, error);
    return are_sound;
}

static void print_caveats(struct printer *printer, const struct side *side)
{
    g_autoptr(GHashTable) told = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH_ITEM (const struct replicate, run, side->runs) {
        FOR_EACH_ITEM (const struct named_text, caveat, run->summary->caveats) {
            if (!g_hash_table_add(told, (gpointer)caveat->name))
                continue;
            guint count = 0;
            FOR_EACH_ITEM (const struct replicate, other, side->runs)
                count += summary_has_caveat(other->summary, caveat->name);
            print_to(printer, "Note on %s, in %u of %u runs: ", side->name, count, side->runs->len);
            print_name(printer, caveat->text);
            print_to(printer, "\n");
        }
    }
}

static void print_settings(struct printer *printer, const struct side sides[2])
{
    const GPtrArray *fixed = sides[0].keys.fixed;
    for (guint i = 0; i < fixed->len; i++) {
        const char *key = fixed->pdata[i];
        if (strcmp(key, TIME_UNIT_KEY) != 0 &&
            g_ptr_array_find_with_equal_func(sides[1].keys.fixed, key, g_str_equal, NULL))
            print_setting(printer, key, metadata_value(sides[0].metadata->pdata[0], key),
                          metadata_value(sides[1].metadata->pdata[0], key));
    }
}

static unsigned failures_of(const struct replicate *run)
{
    return run->flaws & ~(unsigned)FLAWS_OF_COVERAGE;
}

static guint count_runs_with(const struct side *side, unsigned flaw)
{
    guint count = 0;
    FOR_EACH_ITEM (const struct replicate, run, side->runs)
        count += (failures_of(run) & flaw) != 0;
    return count;
}

/* Returns whether one side fails more often than the other. That is never put down to noise. */
static bool print_failures(struct printer *printer, const struct side sides[2])
{
    bool differ = false;
    for (unsigned flaw = 1; flaw < FLAW_NO_CLOCK; flaw <<= 1) {
        guint in_a = count_runs_with(&sides[0], flaw), in_b = count_runs_with(&sides[1], flaw);
        g_autofree char *words = describe_flaws(flaw);
        if (in_a || in_b)
            print_to(printer, "Runs that are %s: %u of %u in A, and %u of %u in B.\n", words, in_a,
                     sides[0].runs->len, in_b, sides[1].runs->len);
        differ |= in_a * sides[1].runs->len != in_b * sides[0].runs->len;
    }
    return differ;
}

/* What befell every run of both sides does not set any apart. */
static void leave_out_failures(struct printer *printer, struct side sides[2])
{
    unsigned shared = ~0U;
    for (size_t i = 0; i < 2; i++)
        FOR_EACH_ITEM (const struct replicate, run, sides[i].runs)
            shared &= failures_of(run);
    for (struct side *side = sides; side < sides + 2; side++) {
        for (guint i = 0; i < side->runs->len;) {
            const struct replicate *run = run_at(side, i);
            if (failures_of(run) == shared) {
                i++;
                continue;
            }
            g_autofree char *words = describe_flaws(failures_of(run));
            print_to(printer, "Left out of %s, as %s: ", side->name, words);
            print_name(printer, run->file);
            print_to(printer, "\n");
            g_array_remove_index(side->runs, i);
        }
    }
}

static int by_seed(gconstpointer a, gconstpointer b)
{
    return strcmp(((const struct replicate *)a)->seed, ((const struct replicate *)b)->seed);
}

/* `runs` gets their summaries. */
static struct sides line_up(struct side sides[2], GPtrArray *runs)
{
    for (size_t i = 0; i < 2; i++) {
        g_array_sort(sides[i].runs, by_seed);
        FOR_EACH_ITEM (const struct replicate, run, sides[i].runs)
            g_ptr_array_add(runs, (gpointer)run->summary);
    }
    bool is_paired = sides[0].runs->len == sides[1].runs->len && sides[0].keys.seeds->len;
    for (guint i = 0; is_paired && i < sides[0].runs->len; i++)
        is_paired = !by_seed(run_at(&sides[0], i), run_at(&sides[1], i));
    return (struct sides){
        (const struct summary *const *)runs->pdata, {sides[0].runs->len, sides[1].runs->len}, is_paired};
}

static int judge_figures(struct printer *printer, const struct sides *sides, const struct gate *gate,
                         bool differ, GError **error)
{
    g_autoptr(GStringChunk) strings = g_string_chunk_new(4096);
    g_autoptr(GArray) changes = gate_find_changes(gate, sides, strings, error);
    if (!changes)
        return STATUS_ERROR;
    print_to(printer, "Means of %zu run%s in A and %zu in B%s.\n", sides->counts[0],
             sides->counts[0] > 1 ? "s" : "", sides->counts[1], sides->is_paired ? ", paired by seed" : "");
    if (print_changes(printer, gate, sides, changes))
        return STATUS_NEGATIVE;
    print_blind_spots(printer, gate, changes);
    if (changes->len)
        print_to(printer, "\nFigures that changed: %s, all within the noise%s.\n", NUMBER(changes->len),
                 gate->has_threshold ? " or the threshold" : "");
    else
        print_to(printer, "The figures are equal.\n");
    if (differ)
        print_to(printer, "The sides still differ, as is said above.\n");
    return differ ? STATUS_NEGATIVE : STATUS_OK;
}

static int judge_sides(struct printer *printer, struct side given[2], const struct gate *gate, GError **error)
{
    print_caveats(printer, &given[0]);
    print_caveats(printer, &given[1]);
    print_settings(printer, given);
    bool differ = print_time_units(printer, run_at(&given[0], 0)->summary, run_at(&given[1], 0)->summary);
    differ |= print_failures(printer, given);
    leave_out_failures(printer, given);
    g_autoptr(GPtrArray) runs = g_ptr_array_new();
    struct sides sides = line_up(given, runs);
    if (sides.counts[0] && sides.counts[1] && has_replicates(&sides))
        return judge_figures(printer, &sides, gate, differ, error);
    if (!differ) {
        fail(error, "too few runs went well to tell a change from noise");
        return STATUS_ERROR;
    }
    print_to(printer, "Too few runs are left to compare their figures.\n");
    return STATUS_NEGATIVE;
}

int judge_replicates(struct printer *printer, const char *const *files, const GPtrArray *summaries,
                     size_t count_in_a, const struct key_flags *flags, const struct gate *gate,
                     GError **error)
{
    struct side sides[2];
    side_init(&sides[0], "A", files, summaries->pdata, count_in_a, flags);
    side_init(&sides[1], "B", files + count_in_a, summaries->pdata + count_in_a, summaries->len - count_in_a,
              flags);
    int status = check_sides(sides, flags, error) ? judge_sides(printer, sides, gate, error) : STATUS_ERROR;
    side_clear(&sides[0]);
    side_clear(&sides[1]);
    return status;
}
