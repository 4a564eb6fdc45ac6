/* The terminal's view of single objects and waits: deadlocks, what is stuck, and the slowest journeys. */
#include <inttypes.h>

#include "summary/view.h"

enum { LISTED_CYCLES = 4, DETAILED_JOURNEYS = 3, LISTED_HOPS = 40, LISTED_ACTIVITIES = 8, LISTED_NAMES = 4 };

static void describe_holdings(GString *text, const struct member_row *member)
{
    if (member->occupancy == NO_AMOUNT && !member->object_count)
        g_string_append(text, "what it holds was not recorded");
    else if (!member->occupancy && !member->object_count)
        g_string_append(text, "holds nothing");
    else
        g_string_append_printf(
            text, "holds %s",
            NUMBER(member->occupancy == NO_AMOUNT ? member->object_count : member->occupancy));
    guint count = MIN(list_length(member->holds), LISTED_NAMES);
    for (guint i = 0; i < count; i++) {
        const struct held_row *held = ITEM(member->holds, struct held_row, i);
        g_string_append_printf(text, "%s%s %" PRIu64, i ? ", " : ": ", held->kind, held->id);
    }
    if (member->object_count > count)
        g_string_append_printf(text, " and %s more", NUMBER(member->object_count - count));
}

void describe_targets(GString *text, const struct member_row *member)
{
    guint count = MIN(list_length(member->on), LISTED_NAMES);
    for (guint i = 0; i < count; i++)
        g_string_append_printf(text, "%s%s", i ? " or " : " for ",
                               path_or_root(*ITEM(member->on, const char *, i)));
    if (count < list_length(member->on))
        g_string_append_printf(text, " or %u more", member->on->len - count);
}

static bool waits_for_next(const struct cycle_row *cycle, guint index)
{
    const GArray *on = ITEM(cycle->members, struct member_row, index)->on;
    const char *next = ITEM(cycle->members, struct member_row, (index + 1) % cycle->members->len)->path;
    return !on || (on->len == 1 && !strcmp(*ITEM(on, const char *, 0), next));
}

void print_cycles(struct printer *printer, const struct view *view, const struct summary *summary)
{
    guint count = view_listed(view, list_length(summary->cycles), LISTED_CYCLES);
    for (guint i = 0; i < count; i++) {
        const struct cycle_row *cycle = ITEM(summary->cycles, struct cycle_row, i);
        print_to(printer, "\nIn the deadlock since %s each waits for the next, unless it names another:\n",
                 MOMENT(cycle->since));
        for (guint j = 0; j < list_length(cycle->members); j++) {
            const struct member_row *member = ITEM(cycle->members, struct member_row, j);
            g_autoptr(GString) text = g_string_new(NULL);
            if (!waits_for_next(cycle, j)) {
                describe_targets(g_string_append(text, "waits"), member);
                g_string_append(text, "; ");
            }
            describe_holdings(text, member);
            print_wrapped(printer, 6, "  %s  (%s)  %s", path_or_root(member->path), member->reason,
                          text->str);
        }
    }
    if (count < list_length(summary->cycles))
        print_to(printer, "and %u more deadlocks\n", summary->cycles->len - count);
}

/* ---- Journeys */

static uint64_t own_ticks(const struct hop_row *hop)
{
    return hop->own_ticks == NO_AMOUNT ? hop->ticks : hop->own_ticks;
}

/* An older summary has only the whole stay to go by, and a median is good to 1%. */
static double excess_of(const struct hop_row *hop)
{
    if (!isnan(hop->excess_ticks))
        return hop->excess_ticks;
    return (double)hop->ticks > 1.01 * hop->median ? (double)hop->ticks - hop->median : 0;
}

const struct hop_row *journey_worst_hop(const struct journey_row *journey)
{
    const struct hop_row *worst = NULL;
    FOR_EACH_ITEM (const struct hop_row, hop, journey->hops)
        worst = excess_of(hop) > (worst ? excess_of(worst) : 0) ? hop : worst;
    return worst;
}

const struct hop_row *journey_holder(const struct journey_row *journey)
{
    const struct hop_row *holder = NULL;
    FOR_EACH_ITEM (const struct hop_row, hop, journey->hops)
        if (hop->is_open && (!holder || hop->begin > holder->begin || hop->own_ticks >= holder->own_ticks))
            holder = hop;
    return holder;
}

const struct hop_row *journey_marked_hop(const struct journey_row *journey)
{
    const struct hop_row *holder = journey_holder(journey);
    return holder || journey->is_hung ? holder : journey_worst_hop(journey);
}

char *journey_open_command(const struct journey_row *journey, const char *recording)
{
    if (!recording)
        return g_strdup_printf("simtrack open trace.pftrace --object %" PRIu64, journey->id);
    return g_strdup_printf("simtrack open %s --object %" PRIu64 " --from %" PRIu64 " --until %" PRIu64,
                           recording, journey->id, journey->begin, journey->begin + journey->ticks + 1);
}

static void print_hop(struct printer *printer, const struct journey_row *journey, const struct hop_row *hop,
                      bool is_worst)
{
    g_autoptr(GString) text = g_string_new(path_or_root(hop->path));
    if (hop->child_id)
        g_string_append_printf(text, " (%s %" PRIu64 ")", hop->child_kind, hop->child_id);
    if (hop->is_open || is_worst)
        g_string_append(text, hop->is_open ? "  <- still there" : "  <- most over its median");
    print_to(printer, "    %8s %8s %8s %8s  ", TIME((long double)hop->begin - journey->begin),
             TIME(hop->ticks), TIME(own_ticks(hop)), TIME(hop->median));
    print_name(printer, text->str);
    print_to(printer, "\n");
}

static void print_activities(struct printer *printer, const struct view *view,
                             const struct journey_row *journey)
{
    guint count = view_listed(view, list_length(journey->activities), LISTED_ACTIVITIES);
    for (guint i = 0; i < count; i++) {
        const struct tied_row *activity = ITEM(journey->activities, struct tied_row, i);
        print_wrapped(printer, 43, "    %8s %8s %17s  %s, on %s",
                      TIME((long double)activity->begin - journey->begin), TIME(activity->ticks), "",
                      activity->name, activity->path);
    }
    uint64_t others = list_length(journey->activities) - count + journey->pooled_activities;
    if (others)
        print_to(printer, "%41sand %s more activities\n", "", NUMBER(others));
}

static void print_advice(struct printer *printer, const struct view *view, const struct journey_row *journey)
{
    g_autofree char *command = journey_open_command(journey, view->recording);
    if (view->recording) {
        print_to(printer, "    To see it: ");
        print_name(printer, command);
        print_to(printer, "\n");
        return;
    }
    /* The filter is the part that can be long, and the window alone will do. */
    static const char start[] = "    To trace it: ";
    g_autofree char *options = g_strdup(journey->trace_options);
    char *filter = strstr(options, " --perfetto-filter-regex");
    if (filter && view->limit != UINT64_MAX && strlen(start) + strlen(options) > SCREEN_WIDTH)
        *filter = '\0';
    print_to(printer, "%s", start);
    print_name(printer, options);
    print_to(printer, "\n    And then: %s\n", command);
}

static void print_journey(struct printer *printer, const struct view *view, const struct journey_row *journey)
{
    const struct hop_row *worst = journey_marked_hop(journey);
    uint64_t listed = 0, other_hops = journey->pooled_hops, other_ticks = journey->pooled_ticks;
    print_to(printer, "    %8s %8s %8s %8s\n", "after", "time", "own", "median");
    FOR_EACH_ITEM (const struct hop_row, hop, journey->hops) {
        if (listed++ < LISTED_HOPS || hop == worst || hop->is_open || view->limit == UINT64_MAX) {
            print_hop(printer, journey, hop, hop == worst);
        } else {
            other_hops++;
            other_ticks += hop->ticks;
        }
    }
    if (other_hops)
        print_to(printer, "    %17s %17s  in %s more hops\n", TIME(other_ticks), "", NUMBER(other_hops));
    if (journey->unaccounted_ticks)
        print_to(printer, "    %26s %8s  in no entity\n", TIME(journey->unaccounted_ticks), "");
    print_activities(printer, view, journey);
    FOR_EACH_ITEM (const struct member_row, member, journey->waits) {
        g_autoptr(GString) targets = g_string_new(NULL);
        describe_targets(targets, member);
        print_wrapped(printer, 6, "    %s %s%s since %s (%s)", path_or_root(member->path),
                      member->is_starved ? "starves" : "waits", targets->str, MOMENT(member->since),
                      member->reason);
    }
    print_advice(printer, view, journey);
}

static char *name_with_args(const struct journey_row *journey)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s %" PRIu64, journey->kind, journey->id);
    FOR_EACH_ITEM (const struct named_text, arg, journey->args)
        g_string_append_printf(text, " %s=%s", arg->name, arg->text);
    return g_string_free(text, false);
}

static void print_ranking(struct printer *printer, const struct view *view, const GArray *journeys,
                          bool have_ended, bool only_hung)
{
    guint rank = 0;
    FOR_EACH_ITEM (const struct journey_row, journey, journeys) {
        if ((only_hung && !journey->is_hung) || rank++ >= view->limit)
            continue;
        const struct hop_row *hop = have_ended ? journey_worst_hop(journey) : journey_holder(journey);
        bool is_detailed = rank <= view_listed(view, rank, DETAILED_JOURNEYS);
        g_autofree char *name = name_with_args(journey);
        g_autofree char *place = hop && !is_detailed ? g_strdup_printf(", %s in %s", DURATION(own_ticks(hop)),
                                                                       path_or_root(hop->path))
                                                     : g_strdup("");
        g_autofree char *median = isnan(journey->median)
                                      ? g_strdup("")
                                      : g_strdup_printf(" (median %s)", DURATION(journey->median));
        print_wrapped(printer, 5, "  %u. %s %s %s from %s%s%s", rank, name, have_ended ? "took" : "has taken",
                      DURATION(journey->ticks), MOMENT(journey->begin), median, place);
        if (is_detailed)
            print_journey(printer, view, journey);
    }
}

void print_stuck(struct printer *printer, const struct view *view, const struct summary *summary)
{
    bool has_hang = false;
    FOR_EACH_ITEM (const struct journey_row, journey, summary->stuck)
        has_hang |= journey->is_hung;
    if (has_hang)
        print_to(printer, "\nWhat is stuck? The oldest objects that never ended:\n");
    else if (summary->stuck && summary_has_caveat(summary, "running"))
        print_to(printer, "\nWhat may be stuck? The oldest objects that have yet to end:\n");
    print_ranking(printer, view, summary->stuck, false, has_hang || !summary_has_caveat(summary, "running"));
}

void print_slowest(struct printer *printer, const struct view *view, const struct summary *summary)
{
    if (summary->slowest)
        print_to(printer, "\nWhy was it slow? The slowest objects:\n");
    print_ranking(printer, view, summary->slowest, true, false);
}
