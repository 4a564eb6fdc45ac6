/* The findings: a sentence or two on each thing that a reader must know, the gravest first. */
#include <inttypes.h>

#include "summary/view.h"

enum { QUOTED_CHARACTERS = 160, DESCRIBED_KINDS = 2 };

/* In a finding's format, a path. A summary's text is valid UTF-8, so it never has the byte that marks one. */
#define MARK "\377"
#define PATH MARK "%s" MARK

G_GNUC_PRINTF(3, 4) static void add_finding(GArray *findings, const char *topic, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *marked = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    char **parts = g_strsplit(marked, MARK, 0);
    GString *text = g_string_new(NULL);
    struct finding finding = {.topic = topic, .parts = g_array_new(false, false, sizeof(char *))};
    for (size_t i = 0; parts[i]; i++) {
        g_string_append(text, i % 2 ? path_or_root(parts[i]) : parts[i]);
        g_array_append_val(finding.parts, parts[i]);
    }
    g_free(parts);
    finding.text = g_string_free(text, false);
    g_array_append_val(findings, finding);
}

#define FINDING(...) add_finding(findings, __VA_ARGS__)

static char *name_place(const char *path)
{
    return path ? g_strdup_printf(PATH, path) : g_strdup("no entity");
}

static char *name_members(const struct cycle_row *cycle)
{
    guint count = list_length(cycle->members);
    const struct member_row *members = count ? ITEM(cycle->members, struct member_row, 0) : NULL;
    if (count < 2)
        return members ? g_strdup_printf(PATH " waits for itself", members->path)
                       : g_strdup("something waits for itself");
    if (count == 2)
        return g_strdup_printf(PATH " and " PATH " wait for each other", members[0].path, members[1].path);
    return g_strdup_printf(PATH " and %u more wait for each other", members->path, count - 1);
}

static void tell_of_deadlock(GArray *findings, const struct printer *printer, const struct summary *summary)
{
    if (!summary->cycles)
        return;
    const struct cycle_row *cycle = ITEM(summary->cycles, struct cycle_row, 0);
    g_autofree char *members = name_members(cycle);
    g_autofree char *others = g_strdup_printf(" There are %u such cycles.", summary->cycles->len);
    FINDING("deadlock", "Deadlock since %s%s: %s, with no way out.%s", MOMENT(cycle->since),
            cycle->or_earlier ? " or earlier" : "", members, summary->cycles->len > 1 ? others : "");
}

static double unfinished_objects(const struct summary *summary)
{
    double count = 0;
    FOR_EACH_ITEM (const struct kind_row, kind, summary->kinds)
        count += (double)kind->figures.unfinished;
    return count;
}

static bool tell_of_hang(GArray *findings, const struct printer *printer, const struct summary *summary)
{
    FOR_EACH_ITEM (const struct journey_row, journey, summary->stuck) {
        if (!journey->is_hung)
            continue;
        const struct hop_row *holder = journey_holder(journey);
        g_autofree char *place =
            holder ? g_strdup_printf("stuck in " PATH " since %s", holder->path, MOMENT(holder->begin))
                   : g_strdup("stuck in no entity");
        g_autofree char *last =
            summary->last_finish == NO_AMOUNT
                ? g_strdup("No object finished")
                : g_strdup_printf("The last object finished at %s", MOMENT(summary->last_finish));
        FINDING("hang", "Hang: %s %" PRIu64 " is %s, and never ended in %s. %s. Objects with no end: %s.",
                journey->kind, journey->id, place, DURATION(journey->ticks), last,
                NUMBER(unfinished_objects(summary)));
        return true;
    }
    return false;
}

static void tell_of_oldest(GArray *findings, const struct printer *printer, const struct summary *summary)
{
    const struct journey_row *oldest = ITEM(summary->stuck, struct journey_row, 0);
    const struct hop_row *holder = journey_holder(oldest);
    /* One that ended in a pause has no end either, and the last pause may still last. */
    g_autofree char *start =
        summary_has_caveat(summary, "partial")
            ? g_strdup_printf("At %s the oldest object", MOMENT(summary->until))
            : g_strdup_printf("Objects in flight: %s. The oldest", NUMBER(unfinished_objects(summary)));
    g_autofree char *place = name_place(holder ? holder->path : NULL);
    FINDING("in flight", "%s, %s %" PRIu64 ", is in %s and has taken %s so far.", start, oldest->kind,
            oldest->id, place, DURATION(oldest->ticks));
}

static bool has_blocks(const struct summary *summary)
{
    FOR_EACH_ITEM (const struct entity_row, row, summary->entities)
        if (row->blocked)
            return true;
    return summary->cycles;
}

static void tell_of_errors(GArray *findings, const struct printer *printer, const struct summary *summary)
{
    if (!summary->errors)
        return;
    const struct error_row *first = ITEM(summary->errors, struct error_row, 0);
    bool is_long = g_utf8_strlen(first->text, -1) > QUOTED_CHARACTERS;
    g_autofree char *text =
        is_long ? g_utf8_substring(first->text, 0, QUOTED_CHARACTERS) : g_strdup(first->text);
    g_autofree char *count = g_strdup_printf("%s errors, the first", NUMBER(summary->error_count));
    FINDING("errors", "The model logged %s at %s in " PATH ": %s%s",
            summary->error_count > 1 ? count : "an error", MOMENT(first->tick), first->path, text,
            is_long ? "..." : "");
}

static void tell_of_waits(GArray *findings, const struct printer *printer, const struct summary *summary)
{
    double blamed = time_in_rows(summary->blame), total = blamed + (double)summary->cycle_ticks;
    const struct time_row *worst = summary->blame ? ITEM(summary->blame, struct time_row, 0) : NULL;
    if (total == 0) {
        FINDING("back-pressure", "No back-pressure was recorded: %s.",
                has_blocks(summary) ? "no time passed while an entity was blocked"
                                    : "no entity said that it was blocked");
    } else if (!worst || summary->cycle_ticks > worst->ticks) {
        FINDING("back-pressure", "%s of the time blocked was spent in or behind a wait cycle.",
                PERCENT(summary->cycle_ticks, total));
    } else if (summary->blame->len > 1) {
        FINDING("back-pressure", PATH " causes %s of the back-pressure; next is " PATH ", with %s.",
                worst->path, PERCENT(worst->ticks, total), worst[1].path, PERCENT(worst[1].ticks, total));
    } else {
        FINDING("back-pressure", PATH " causes %s of the back-pressure.", worst->path,
                PERCENT(worst->ticks, total));
    }
    if (summary->recurring_cycles) {
        const struct cycle_row *cycle = ITEM(summary->recurring_cycles, struct cycle_row, 0);
        g_autofree char *members = name_members(cycle);
        FINDING("wait cycle", "At the end %s, but such a cycle has cleared before, after up to %s.", members,
                DURATION(cycle->longest_before));
    }
    if (summary->starved) {
        worst = ITEM(summary->starved, struct time_row, 0);
        FINDING("starvation", PATH " leaves others without work: it causes %s of the starvation.",
                worst->path,
                PERCENT(worst->ticks, time_in_rows(summary->starved) + (double)summary->starved_cycle_ticks));
    }
}

static void tell_of_lifetimes(GArray *findings, const struct printer *printer, const struct summary *summary)
{
    g_autoptr(GPtrArray) kinds = kinds_by_time(summary);
    for (guint i = 0; i < MIN(kinds->len, DESCRIBED_KINDS); i++) {
        const struct kind_row *kind = kinds->pdata[i];
        const simtrack_durations *lifetime = &kind->figures.lifetime;
        const struct time_row *most = ITEM(kind->breakdown, struct time_row, 0);
        g_autofree char *place = name_place(*most->path ? most->path : NULL);
        FINDING("latency", "The mean %s takes %s (p99 %s); its largest part, %s, is in %s.", kind->name,
                DURATION(lifetime->mean), DURATION(lifetime->p99), PERCENT(most->ticks, lifetime->total),
                place);
    }
}

/* A parent lives longer than a child that carries the same bytes, and so comes first. */
static int most_bytes_first(gconstpointer a, gconstpointer b)
{
    const simtrack_kind_stats *first = &((const struct kind_row *)a)->figures,
                              *second = &((const struct kind_row *)b)->figures;
    int order = compare_counts(second->bytes, first->bytes);
    return order ? order : compare_counts(second->lifetime.total, first->lifetime.total);
}

/* Kinds are not added up, since a child often carries its parent's bytes again. */
static void tell_of_bandwidth(GArray *findings, const struct printer *printer, const struct summary *summary)
{
    g_autoptr(GArray) kinds = NULL;
    FOR_EACH_ITEM (const struct kind_row, kind, summary->kinds)
        if (kind->figures.bytes && kind->figures.lifetime.count)
            APPEND(kinds, *kind);
    if (!kinds || !summary->ticks || summary_has_caveat(summary, "sampled"))
        return;
    list_sort(kinds, most_bytes_first);
    g_autoptr(GString) text = g_string_new(NULL);
    uint64_t untimed = 0;
    for (guint i = 0; i < MIN(kinds->len, DESCRIBED_KINDS); i++) {
        const struct kind_row *kind = ITEM(kinds, struct kind_row, i);
        g_string_append_printf(
            text, "%s%s for %s", i ? " and " : "",
            bandwidth_of(printer, (double)kind->figures.bytes / (double)summary->ticks).text, kind->name);
        untimed += kind->figures.count - MIN(kind->figures.count, kind->figures.lifetime.count);
    }
    if (untimed)
        g_string_append_printf(text, ", counting %s object%s not seen from start to finish", NUMBER(untimed),
                               untimed > 1 ? "s" : "");
    FINDING("bandwidth", "Bandwidth is %s.", text->str);
}

static void tell_of_drops(GArray *findings, const struct summary *summary)
{
    const struct entity_row *most = NULL;
    double total = 0;
    FOR_EACH_ITEM (const struct entity_row, row, summary->entities)
        most = row->dropped > (most ? most->dropped : 0) ? row : most;
    FOR_EACH_ITEM (const struct kind_row, kind, summary->kinds)
        total += (double)kind->figures.dropped;
    if (most)
        FINDING("drops", "Objects dropped: %s, of which %s by " PATH ".", NUMBER(total),
                NUMBER(most->dropped), most->path);
}

static void clear_finding(gpointer data)
{
    struct finding *finding = data;
    FOR_EACH_ITEM (char *, part, finding->parts)
        g_free(*part);
    g_array_unref(finding->parts);
    g_free(finding->text);
}

GArray *list_findings(const struct printer *printer, const struct summary *summary)
{
    GArray *findings = g_array_new(false, false, sizeof(struct finding));
    g_array_set_clear_func(findings, clear_finding);
    FOR_EACH_ITEM (const struct named_text, entry, summary->metadata)
        if (!strcmp(entry->name, TRIGGER_KEY))
            FINDING("trigger", "This dump was set off %s.", entry->text);
    tell_of_deadlock(findings, printer, summary);
    bool has_hang = tell_of_hang(findings, printer, summary);
    bool is_in_flight = !has_hang && summary->stuck && summary_has_caveat(summary, "running");
    if (is_in_flight)
        tell_of_oldest(findings, printer, summary);
    tell_of_errors(findings, printer, summary);
    tell_of_waits(findings, printer, summary);
    tell_of_lifetimes(findings, printer, summary);
    tell_of_bandwidth(findings, printer, summary);
    tell_of_drops(findings, summary);
    if (!has_hang && !is_in_flight && unfinished_objects(summary) > 0)
        FINDING("no end", "Objects with no recorded end, and so with no lifetime: %s.",
                NUMBER(unfinished_objects(summary)));
    return findings;
}

void print_findings(struct printer *printer, G_GNUC_UNUSED const struct view *view,
                    const struct summary *summary)
{
    g_autoptr(GArray) findings = list_findings(printer, summary);
    print_to(printer, "\n");
    FOR_EACH_ITEM (const struct finding, finding, findings)
        print_wrapped(printer, 2, "%s", finding->text);
}
