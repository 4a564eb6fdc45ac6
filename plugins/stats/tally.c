#include "stats/tally.h"

#include "base/memory.h"

static void index_tally(struct tallies *tallies, struct tally *tally)
{
    uint32_t place = tally->label_id & tallies->mask;
    while (tallies->by_id[place])
        place = (place + 1) & tallies->mask;
    tallies->by_id[place] = tally;
}

static void rebuild_index(struct tallies *tallies)
{
    g_free(tallies->by_id);
    tallies->mask = (1U << g_bit_storage(tallies->count * 2 - 1)) - 1;
    tallies->by_id = g_new0(struct tally *, tallies->mask + 1);
    for (struct tally *tally = tallies->first; tally; tally = tally->next)
        if (tally->label_id)
            index_tally(tallies, tally);
}

static struct tally *add_tally(struct tallies *tallies, struct tally model)
{
    model.next = tallies->first;
    tallies->first = memory_copy(&model, sizeof model);
    return tallies->first;
}

struct tally *tally_named(const struct tallies *tallies, const char *name)
{
    struct tally *tally = tallies->first;
    while (tally && (tally->is_pool || strcmp(tally->name, name) != 0))
        tally = tally->next;
    return tally;
}

struct tally *tally_find_slowly(struct tallies *tallies, const simtrack_label *name, uint64_t limit)
{
    struct tally *tally = !name->id || tallies->has_uninterned ? tally_named(tallies, name->text) : NULL;
    if (tally)
        return tally;
    if (tallies->count >= limit) {
        if (!tallies->pool)
            tallies->pool = add_tally(tallies, (struct tally){.name = POOL_NAME, .is_pool = true});
        return tallies->pool;
    }
    tally = add_tally(tallies, (struct tally){.name = name->id ? name->text : g_strdup(name->text),
                                              .label_id = name->id,
                                              .owns_name = !name->id});
    tallies->has_uninterned |= !name->id;
    if (++tallies->count * 2 > tallies->mask + 1)
        rebuild_index(tallies);
    else if (name->id)
        index_tally(tallies, tally);
    return tally;
}

void tallies_prefetch(const struct tallies *tallies)
{
    enum { MOST_PLACES = 64, LINES_PER_PLANE = 4 };
    if (tallies->mask >= MOST_PLACES)
        return;
    const struct tally *found[MOST_PLACES + 1];
    size_t count = 0;
    for (uint32_t place = 0; place <= tallies->mask; place++) {
        found[count] = tallies->by_id[place];
        __builtin_prefetch(found[count]);
        count += found[count] != NULL;
    }
    for (size_t i = 0; i < count; i++) {
        const char *plane = (const char *)found[i]->whole.lowest;
        for (size_t line = 0; plane && line < LINES_PER_PLANE; line++)
            __builtin_prefetch(plane + line * CACHE_LINE);
    }
}

simtrack_activity_stats tally_figures(const struct tally_view *view, const struct tally *only)
{
    simtrack_activity_stats figures = {0};
    g_autoptr(GPtrArray) parts = only ? NULL : g_ptr_array_sized_new(view->tallies->count + 1);
    uint128 ticks = 0;
    for (const struct tally *tally = only ? only : view->tallies->first; tally;
         tally = only ? NULL : tally->next) {
        if (!only)
            g_ptr_array_add(parts, (gpointer)&tally->whole);
        ticks += histogram_sum(&tally->whole) + tally->other_ticks;
        figures.incomplete += tally->cut_count;
        figures.instants += tally->instants;
    }
    for (size_t i = 0; i < view->opening_count; i++) {
        const struct opening *opening = &view->openings[i];
        if (opening->tally && (!only || opening->tally == only)) {
            ticks += view->clock - opening->since;
            figures.incomplete++;
        }
    }
    figures.ticks = saturate(ticks);
    figures.share = view->recorded_ticks ? (double)ticks / (double)view->recorded_ticks : 0;
    figures.duration = only ? histogram_durations(&only->whole)
                            : histograms_durations((const struct histogram **)parts->pdata, parts->len);
    return figures;
}

uint64_t tally_longest(const struct tally_view *view, const struct tally *tally)
{
    uint64_t longest = MAX(tally->whole.max, tally->longest_part);
    for (size_t i = 0; i < view->opening_count; i++)
        if (view->openings[i].tally == tally)
            longest = MAX(longest, view->clock - view->openings[i].since);
    return longest;
}

void tallies_clear(struct tallies *tallies)
{
    for (struct tally *tally = tallies->first, *next; tally; tally = next) {
        next = tally->next;
        histogram_clear(&tally->whole);
        if (tally->owns_name)
            g_free((gpointer)tally->name);
        g_free(tally);
    }
    g_free(tallies->by_id);
    *tallies = (struct tallies){0};
}
