/* The terminal's view. It opens with one screen: what a reader must know, the findings, and where time goes.
 */
#include "summary/view.h"

enum { LISTED_BLAME = 5 };

static void print_heading(struct printer *printer, const struct summary *summary)
{
    FOR_EACH_ITEM (const struct named_text, caveat, summary->caveats)
        print_wrapped(printer, 2, "Note: %s", caveat->text);
    const char *unit = summary->time_unit;
    const char *article = !strcmp(unit, "cycle") ? "a " : g_str_has_suffix(unit, "Hz") ? "a cycle at " : "";
    print_to(printer, "%s", summary->caveats ? "\n" : "");
    print_wrapped(printer, 2, "%s recorded, from %s to %s; a tick is %s%s.", DURATION(summary->ticks),
                  MOMENT(summary->from), MOMENT(summary->until), article, unit);
}

static void print_culprits(struct printer *printer, const struct view *view, const char *heading,
                           const GArray *rows, uint64_t cycle_ticks)
{
    double total = time_in_rows(rows) + (double)cycle_ticks;
    if (total == 0)
        return;
    print_to(printer, "\n%s, charged to the end of each wait chain:\n", heading);
    guint count = view_listed(view, list_length(rows), LISTED_BLAME);
    for (guint i = 0; i < count; i++) {
        const struct time_row *row = ITEM(rows, struct time_row, i);
        print_to(printer, "  %9s %6s  ", TIME(row->ticks), PERCENT(row->ticks, total));
        print_name(printer, path_or_root(row->path));
        print_to(printer, "\n");
    }
    if (count < list_length(rows))
        print_to(printer, "  and %u more\n", rows->len - count);
    if (cycle_ticks)
        print_to(printer, "  %9s %6s  in or behind a wait cycle\n", TIME(cycle_ticks),
                 PERCENT(cycle_ticks, total));
}

/* The findings quote the first. */
static void print_errors(struct printer *printer, const struct summary *summary)
{
    if (summary->error_count < 2)
        return;
    print_to(printer, "\nErrors, with how often each came:\n");
    FOR_EACH_ITEM (const struct error_row, row, summary->errors)
        print_wrapped(printer, 13, "  %9s  from %s in %s: %s", NUMBER(row->count), MOMENT(row->tick),
                      path_or_root(row->path), row->text);
}

void print_text(struct printer *printer, const struct view *view, const struct summary *summary)
{
    printer_use_unit(printer, summary->time_unit);
    print_heading(printer, summary);
    print_findings(printer, view, summary);
    print_first_breakdown(printer, view, summary);
    print_cycles(printer, view, summary);
    print_stuck(printer, view, summary);
    print_other_breakdowns(printer, view, summary);
    print_classes(printer, view, summary);
    print_culprits(printer, view, "Who causes the back-pressure? Time blocked", summary->blame,
                   summary->cycle_ticks);
    print_culprits(printer, view, "Who leaves others without work? Time starved", summary->starved,
                   summary->starved_cycle_ticks);
    print_errors(printer, summary);
    print_series(printer, view, summary);
    print_slowest(printer, view, summary);
    print_tree(printer, view, summary);
    print_tables(printer, view, summary);
}
