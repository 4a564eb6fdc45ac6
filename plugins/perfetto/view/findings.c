#include "perfetto/view/findings.h"

#include <inttypes.h>

#include "perfetto/view/blame.h"

enum { SLOWEST_KINDS = 2, SHOWN_MEMBERS = 16 };

struct board {
    struct trace_view *view;
    const struct summary *summary;
    struct printer printer;
    uint64_t row;
    uint32_t rank;
};

static struct row next_row(struct board *board, const char *name)
{
    return (struct row){
        .id = new_row(board->view), .parent = board->row, .name = name, .rank = board->rank++};
}

static uint64_t add_row(struct board *board, const char *name)
{
    struct row row = next_row(board, name);
    sheet_put_row(&board->view->sheet, &row);
    return row.id;
}

/* A slice is as long as the view, so that its words can be read at any zoom. */
static void say_from(struct board *board, uint64_t from, const char *topic, const char *text)
{
    struct trace_view *view = board->view;
    /* Above journeys that the user chose, the findings are closed, and show only their first. */
    uint64_t row = view->has_choice && !board->rank++ ? board->row : add_row(board, topic);
    sheet_put_slice(&view->sheet, row, from, MAX(view->last_tick, from + 1), text);
}

static void say(struct board *board, const char *topic, const char *text)
{
    say_from(board, board->summary->from, topic, text);
}

/* A window or a filter is most often the user's own, and no news. */
static void say_caveats(struct board *board, bool of_zoom)
{
    FOR_EACH_ITEM (const struct named_text, caveat, board->summary->caveats)
        if (of_zoom == (!strcmp(caveat->name, "partial") || !strcmp(caveat->name, "filtered")))
            say(board, caveat->name, caveat->text);
}

static const struct journey_row *first_hung(const struct summary *summary)
{
    FOR_EACH_ITEM (const struct journey_row, journey, summary->stuck)
        if (journey->is_hung)
            return journey;
    return NULL;
}

static void say_waits(struct board *board, const GArray *members)
{
    for (guint i = 0; i < MIN(list_length(members), SHOWN_MEMBERS); i++) {
        const struct member_row *member = ITEM(members, struct member_row, i);
        g_autoptr(GString) text = g_string_new(member->is_starved ? "starves" : "waits");
        describe_targets(text, member);
        g_string_append_printf(text, " (%s)", member->reason);
        say_from(board, member->since, path_or_root(member->path), text->str);
    }
}

static void say_of_journey(struct board *board, const struct journey_row *journey)
{
    const struct printer *printer = &board->printer;
    const struct hop_row *hop = journey_worst_hop(journey);
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "The slowest %s is number %" PRIu64 ": %s from %s", journey->kind, journey->id,
                    DURATION(journey->ticks), MOMENT(journey->begin));
    if (hop)
        g_string_append_printf(text, ", of which %s in %s", DURATION(hop->own_ticks),
                               path_or_root(hop->path));
    say(board, "slowest", g_string_append(text, ".")->str);
}

static void say_slowest(struct board *board)
{
    g_autoptr(GHashTable) kinds = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH_ITEM (const struct journey_row, journey, board->summary->slowest)
        if (g_hash_table_size(kinds) < SLOWEST_KINDS && g_hash_table_add(kinds, (gpointer)journey->kind))
            say_of_journey(board, journey);
}

/* The culprit's own row may show its occupancy, and lie far down. */
static void draw_culprit(struct board *board)
{
    const GArray *blame = board->summary->blame;
    const char *path = blame ? ITEM(blame, struct time_row, 0)->path : NULL;
    const struct subject *culprit = path ? g_hash_table_lookup(board->view->by_path, path) : NULL;
    g_autofree char *name = culprit ? g_strconcat("blame: ", path_or_root(path), NULL) : NULL;
    if (culprit)
        blame_draw(board->view, board->summary, culprit, false, next_row(board, name));
}

/* The UI counts time from a trace's first event, and opens on the time between a start and a stop. */
static void draw_edges(struct board *board)
{
    struct sheet *sheet = &board->view->sheet;
    const GArray *gaps = board->view->gaps;
    uint64_t from = board->summary->from, row = from || gaps->len ? add_row(board, "not recorded") : 0;
    FOR_EACH_ITEM (const struct tick_range, gap, gaps)
        sheet_put_slice(sheet, row, gap->from, gap->until, "not recorded");
    if (!from)
        return;
    sheet_end_event(sheet, sheet_begin_event(sheet, EVENT_TYPE(INSTANT), row, 0, "tick 0"));
    Pftrace__ServiceEvent start = PFTRACE__SERVICE_EVENT__INIT;
    SET(start, tracing_started, true);
    Pftrace__TracePacket packet = PFTRACE__TRACE_PACKET__INIT;
    SET(packet, timestamp, time_scale_apply(&sheet->time, from));
    packet.service_event = &start;
    sheet_put_packet(sheet, &packet);
}

void findings_draw(struct trace_view *view, const struct summary *summary, const GArray *notes)
{
    struct board board = {
        .view = view, .summary = summary, .printer = printer_for_axis(summary), .row = new_row(view)};
    sheet_put_row(&view->sheet, &(struct row){.id = board.row, .name = "findings"});
    if (!view->has_choice)
        open_path(view, (const char *const[]){"findings", NULL});
    FOR_EACH_ITEM (const struct named_text, note, notes)
        say(&board, note->name, note->text);
    say_caveats(&board, false);
    g_autoptr(GArray) findings = list_findings(&board.printer, summary);
    FOR_EACH_ITEM (const struct finding, finding, findings)
        say(&board, finding->topic, finding->text);
    say_slowest(&board);
    say_caveats(&board, true);
    if (summary->cycles)
        say_waits(&board, ITEM(summary->cycles, struct cycle_row, 0)->members);
    else if (first_hung(summary))
        say_waits(&board, first_hung(summary)->waits);
    else
        draw_culprit(&board);
    draw_edges(&board);
}

const char *findings_worst(const struct summary *summary)
{
    const struct hop_row *hop = first_hung(summary) ? journey_holder(first_hung(summary)) : NULL;
    if (summary->deadlock)
        return *ITEM(summary->deadlock, const char *, 0);
    if (!hop && summary->blame)
        return ITEM(summary->blame, struct time_row, 0)->path;
    if (!hop && summary->slowest)
        hop = journey_worst_hop(ITEM(summary->slowest, struct journey_row, 0));
    return hop ? hop->path : NULL;
}
