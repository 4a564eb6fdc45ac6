#include "stats/journey_rows.h"

#include <inttypes.h>

#include "base/arrays.h"
#include "stats/hops.h"
#include "stats/journeys.h"
#include "stats/kinds.h"
#include "stats/streams.h"
#include "stats/wait_rows.h"

enum { MAX_FILTER_PATHS = 64 };
/* See "Hangs" in docs/verdicts.md. */
enum { FAR_OLDER = 10, ENOUGH_ENDS = 100, LEAST_STANDSTILL = 1000 };

struct telling {
    struct summary *summary;
    const struct collector *collector;
    GHashTable *own_times; /* by an entity's path in the summary: the own time there of all whole journeys */
};

/* An enclosing stay comes before those inside it, and instant hops keep their order. */
static int in_journey_order(gconstpointer a, gconstpointer b)
{
    const struct hop_row *first = a, *second = b;
    if (first->begin != second->begin)
        return compare_counts(first->begin, second->begin);
    if (!first->ticks || !second->ticks)
        return (first->ticks != 0) - (second->ticks != 0);
    int order = compare_counts(second->ticks, first->ticks);
    order = order ? order : compare_counts(first->own_ticks, second->own_ticks);
    return order ? order : compare_names(first->path, second->path);
}

static const char *trace_options(struct summary *summary, const struct journey_row *row)
{
    g_autoptr(GString) options = g_string_new(NULL);
    g_autoptr(GString) pattern = g_string_new(NULL);
    g_autoptr(GHashTable) paths = g_hash_table_new(NULL, NULL);
    uint64_t end = row->begin + row->ticks;
    bool can_filter = row->hops && !row->pooled_hops;
    FOR_EACH_ITEM (const struct hop_row, hop, row->hops) {
        end = MAX(end, hop->begin + hop->ticks);
        can_filter &= !strstr(hop->path, "\\x"); /* which may stand for a byte that is not UTF-8 */
        if (can_filter && g_hash_table_add(paths, (gpointer)hop->path)) {
            g_autofree char *escaped = g_regex_escape_string(hop->path, -1);
            g_string_append_printf(pattern, "%s%s", pattern->len ? "|" : "^(", escaped);
        }
    }
    g_string_printf(options, "--perfetto-from %" PRIu64 " --perfetto-until %" PRIu64, row->begin, end + 1);
    if (can_filter && g_hash_table_size(paths) <= MAX_FILTER_PATHS) {
        g_autofree char *quoted = g_shell_quote(g_string_append(pattern, ")(::|$)")->str);
        g_string_append_printf(options, " --perfetto-filter-regex %s", quoted);
    }
    return summary_text(summary, options->str);
}

static void add_stay(const struct telling *telling, struct journey_row *row, const struct hop *hop,
                     uint64_t end, bool is_open)
{
    struct summary *summary = telling->summary;
    const struct entity *entity = collector_entity(telling->collector, hop->node);
    simtrack_durations stays = entity ? histogram_durations(&entity->residence) : (simtrack_durations){0};
    struct hop_row stay = {.path = summary_text(summary, hop->node->path),
                           .begin = hop->begin,
                           .ticks = end - hop->begin,
                           .median = stays.count ? stays.p50 : (double)NAN,
                           .own_ticks = hop->own,
                           .is_open = is_open,
                           .child_kind = ""};
    if (saturate(hop->object) != row->id) {
        stay.child_kind = summary_text(summary, kind_name(telling->collector, hop->kind));
        stay.child_id = saturate(hop->object);
    }
    /* In an entity that encloses other stays, only a part of the usual stay is own time. */
    double own = (double)GPOINTER_TO_SIZE(g_hash_table_lookup(telling->own_times, stay.path));
    double usual = stays.total ? stays.p50 * MIN(1, own / (double)stays.total) : 0;
    stay.excess_ticks = (double)hop->own > 1.01 * usual ? round((double)hop->own - usual) : 0;
    APPEND(row->hops, stay);
}

static void add_hops(const struct telling *telling, struct journey_row *row, const struct journey *journey)
{
    uint64_t until = row->begin + row->ticks, given = 0;
    for (const struct hop *hop = journey->hops; hop < journey->hops + journey->hop_count; hop++) {
        /* Its own stay in another partition may outlast it, but what a child goes on to do is no part of it.
         */
        bool is_clipped =
            hop->object != journey->shown_id || hop->end == STILL_OPEN || hop->activity || !journey->fate;
        uint64_t end = is_clipped ? MIN(hop->end, until) : hop->end;
        given += hop->own;
        if (hop->begin > end || (hop->object != journey->shown_id && hop->begin == until))
            continue;
        bool is_open = !journey->fate && hop_holds_at(hop, until);
        if (hop->activity) {
            struct tied_row activity = {summary_text(telling->summary, hop->node->path),
                                        summary_text(telling->summary, hop->activity), hop->begin,
                                        end - hop->begin};
            APPEND(row->activities, activity);
        } else {
            add_stay(telling, row, hop, end, is_open);
        }
    }
    const struct overflow *overflow = journey->overflow ? journey->overflow : &(struct overflow){0};
    FOR_EACH_CELL(cell, &overflow->own)
    given += cell->total;
    row->pooled_hops = overflow->hops;
    row->pooled_ticks = overflow->ticks;
    row->pooled_activities = overflow->activities;
    row->unaccounted_ticks = row->ticks - MIN(given, row->ticks);
    list_sort(row->hops, in_journey_order);
}

static struct journey_row describe(const struct telling *telling, struct journey *journey, uint64_t end)
{
    struct summary *summary = telling->summary;
    struct journey_row row = {.kind = summary_text(summary, kind_name(telling->collector, journey->kind)),
                              .creator = summary_text(summary, journey->creator->path),
                              .id = saturate(journey->shown_id),
                              .begin = journey->begin,
                              .ticks = end - journey->begin,
                              .median = NAN};
    FOR_EACH_ITEM (const struct kind_row, kind, summary->kinds)
        if (kind->name == row.kind && kind->figures.lifetime.count)
            row.median = kind->figures.lifetime.p50;
    for (char **text = journey->args; *text; text += 2) {
        struct named_text arg = {summary_text(summary, text[0]), summary_text(summary, text[1])};
        APPEND(row.args, arg);
    }
    hops_give_time(journey, end);
    hops_sort(journey);
    hops_trim(journey);
    add_hops(telling, &row, journey);
    row.trace_options = trace_options(summary, &row);
    return row;
}

static void add_slowest(const struct telling *telling)
{
    g_autoptr(GPtrArray) journeys = g_ptr_array_new();
    g_autoptr(GHashTable) families = g_hash_table_new(g_int64_hash, g_int64_equal);
    FOR_EACH_STREAM(stream, telling->collector)
    array_extend(journeys, stream->slowest);
    g_ptr_array_sort(journeys, journey_compare_slowest);
    for (guint i = 0; i < journeys->len && g_hash_table_size(families) < telling->collector->slowest_limit;
         i++) {
        struct journey *journey = journeys->pdata[i];
        if (!g_hash_table_add(families, &journey->family))
            continue;
        struct journey_row row = describe(telling, journey, journey->end);
        APPEND(telling->summary->slowest, row);
    }
}

/* ---- Hangs */

struct progress {
    uint64_t ends, longest;
};

static struct progress progress_of(const struct collector *collector, unsigned first_kind, unsigned last_kind)
{
    struct progress progress = {0};
    FOR_EACH_STREAM(stream, collector)
    {
        for (unsigned place = first_kind; place <= last_kind; place++) {
            const struct kind *kind = stream->kinds[place];
            progress.ends += kind ? kind->ends : 0;
            progress.longest = MAX(progress.longest, kind ? kind->longest : 0);
        }
    }
    return progress;
}

static bool hangs(const struct telling *telling, const struct journey *journey, struct progress all,
                  uint64_t last_move)
{
    const struct summary *summary = telling->summary;
    uint64_t from = summary->from, until = summary->until, age = until - MAX(journey->begin, from);
    struct progress own = progress_of(telling->collector, journey->kind, journey->kind);
    /* A model need not end its objects, and some are meant to last. */
    if (!own.ends && !journey_is_inside(journey, until))
        return false;
    if (!all.ends) {
        uint64_t still = until - CLAMP(last_move, from, until);
        return still >= LEAST_STANDSTILL && still / FAR_OLDER > until - from - still;
    }
    uint64_t last_finish =
        summary->last_finish == NO_AMOUNT ? until : CLAMP(summary->last_finish, from, until);
    uint64_t usual = (own.ends >= ENOUGH_ENDS ? own.longest : all.longest) + (last_finish - from) / all.ends;
    return (own.ends ? age : MIN(age, until - last_finish)) / FAR_OLDER > usual;
}

static GArray *chains_around(const struct telling *telling, GHashTable *by_node,
                             const struct journey *journey)
{
    g_autoptr(GPtrArray) holders = g_ptr_array_new();
    uint64_t until = telling->summary->until;
    for (const struct hop *hop = journey->hops + journey->hop_count; hop-- > journey->hops;)
        if (hop_holds_at(hop, until))
            g_ptr_array_add(holders, (gpointer)hop->node);
    return describe_chains(telling->summary, telling->collector, by_node, holders);
}

static void add_stuck(const struct telling *telling)
{
    struct summary *summary = telling->summary;
    const struct collector *collector = telling->collector;
    g_autoptr(GPtrArray) journeys = g_ptr_array_new();
    g_autoptr(GHashTable) families = g_hash_table_new(g_int64_hash, g_int64_equal);
    uint64_t last_move = 0;
    summary->last_finish = NO_AMOUNT;
    FOR_EACH_STREAM(stream, collector)
    {
        array_extend(journeys, stream->oldest);
        last_move = MAX(last_move, stream->last_move);
        if (summary->last_finish == NO_AMOUNT ||
            (stream->last_finish != NO_AMOUNT && stream->last_finish > summary->last_finish))
            summary->last_finish = stream->last_finish;
    }
    g_ptr_array_sort(journeys, journey_compare_oldest);
    g_autoptr(GHashTable) by_node = journeys->len ? waits_by_node(collector) : NULL;
    struct progress all = progress_of(collector, 0, MAX_KINDS);
    bool has_kind[MAX_KINDS + 1] = {0};
    for (guint i = 0; i < journeys->len; i++) {
        struct journey *journey = journeys->pdata[i];
        if (!journey_is_surely_alive(collector, journey, summary->until) || journey->begin > summary->until ||
            !g_hash_table_add(families, &journey->family))
            continue;
        bool is_among_oldest = list_length(summary->stuck) < collector->slowest_limit;
        bool is_hung =
            (is_among_oldest || !has_kind[journey->kind]) && hangs(telling, journey, all, last_move);
        has_kind[journey->kind] = true;
        if (!is_among_oldest && !is_hung)
            continue;
        struct journey_row row = describe(telling, journey, summary->until);
        row.is_hung = is_hung;
        row.waits = chains_around(telling, by_node, journey);
        APPEND(summary->stuck, row);
    }
}

void summarize_journeys(struct summary *summary, const struct collector *collector)
{
    g_autoptr(GHashTable) own_times = g_hash_table_new(NULL, NULL);
    FOR_EACH_ITEM (const struct kind_row, kind, summary->kinds) {
        FOR_EACH_ITEM (const struct time_row, place, kind->breakdown) {
            gsize sum = GPOINTER_TO_SIZE(g_hash_table_lookup(own_times, place->path)) + place->ticks;
            g_hash_table_insert(own_times, (gpointer)place->path, GSIZE_TO_POINTER(sum));
        }
    }
    struct telling telling = {summary, collector, own_times};
    add_slowest(&telling);
    add_stuck(&telling);
}
