#include "perfetto/view/findings.h"

#include <inttypes.h>

#include "perfetto/view/blame.h"
#include "summary/view.h"

enum { SHOWN_CULPRITS = 2, SHOWN_MEMBERS = 16 };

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
    sheet_put_slice(&board->view->sheet, add_row(board, topic), from, MAX(board->view->last_tick, from + 1),
                    text);
}

static void say(struct board *board, const char *topic, const char *text)
{
    say_from(board, board->summary->from, topic, text);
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

static void say_slowest(struct board *board)
{
    const struct printer *printer = &board->printer;
    if (!board->summary->slowest)
        return;
    const struct journey_row *journey = ITEM(board->summary->slowest, struct journey_row, 0);
    const struct hop_row *hop = journey_worst_hop(journey);
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "The slowest is %s %" PRIu64 ": %s from %s", journey->kind, journey->id,
                    DURATION(journey->ticks), MOMENT(journey->begin));
    if (hop)
        g_string_append_printf(text, ", of which %s in %s", DURATION(hop->own_ticks),
                               path_or_root(hop->path));
    say(board, "slowest", g_string_append(text, ".")->str);
}

static void draw_culprits(struct board *board)
{
    const GArray *blame = board->summary->blame;
    for (guint i = 0; i < MIN(list_length(blame), SHOWN_CULPRITS); i++) {
        const char *path = ITEM(blame, struct time_row, i)->path;
        const struct subject *culprit = g_hash_table_lookup(board->view->by_path, path);
        g_autofree char *name = g_strconcat("blame: ", path_or_root(path), NULL);
        if (culprit)
            blame_draw(board->view, board->summary, culprit, false, next_row(board, name));
    }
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
    struct board board = {.view = view, .summary = summary, .row = new_row(view)};
    printer_use_unit(&board.printer, summary->time_unit);
    sheet_put_row(&view->sheet, &(struct row){.id = board.row, .name = "findings"});
    open_path(view, (const char *const[]){"findings", NULL});
    FOR_EACH_ITEM (const struct named_text, note, notes)
        say(&board, note->name, note->text);
    FOR_EACH_ITEM (const struct named_text, caveat, summary->caveats)
        say(&board, caveat->name, caveat->text);
    g_autoptr(GArray) findings = list_findings(&board.printer, summary);
    FOR_EACH_ITEM (const struct finding, finding, findings)
        say(&board, finding->topic, finding->text);
    say_slowest(&board);
    if (summary->cycles)
        say_waits(&board, ITEM(summary->cycles, struct cycle_row, 0)->members);
    else if (first_hung(summary))
        say_waits(&board, first_hung(summary)->waits);
    else
        draw_culprits(&board);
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
