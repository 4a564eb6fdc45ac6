/* The terminal's figures over time: a table of the intervals, and a line of bars for each figure. */
#include <math.h>

#include "summary/view.h"

enum { BARS = 32, LISTED_OF_A_FIGURE = 4 };

static double value_at(const struct series_row *row, guint interval)
{
    return interval < list_length(row->values) ? *ITEM(row->values, double, interval) : (double)NAN;
}

/* Returns the row that has the most in this interval, or NULL, and adds all up in `*total`. */
static const struct series_row *greatest(const struct summary *summary, const char *figure, guint interval,
                                         double *total)
{
    const struct series_row *most = NULL;
    FOR_EACH_ITEM (const struct series_row, row, summary->series) {
        if (strcmp(row->figure, figure) != 0 || !(value_at(row, interval) > 0))
            continue;
        *total += value_at(row, interval);
        most = !most || value_at(row, interval) > value_at(most, interval) ? row : most;
    }
    return most;
}

/* Of the kind with the most objects, which is the first. */
static const struct series_row *first_lifetime(const struct summary *summary)
{
    FOR_EACH_ITEM (const struct series_row, row, summary->series)
        if (!strcmp(row->figure, "lifetime"))
            return row;
    return NULL;
}

static void print_intervals(struct printer *printer, const struct view *view, const struct summary *summary)
{
    const struct series_row *lifetime = first_lifetime(summary);
    guint count = (guint)MIN(summary->interval_starts->len, view->limit);
    print_wrapped(printer, 2, "Over time, in intervals of %s%s%s:", DURATION(summary->interval_ticks),
                  lifetime ? ", with the mean lifetime of a " : "", lifetime ? lifetime->name : "");
    print_to(printer, "%14s %9s %9s  %s\n", "from", "finished", "lifetime", "most blamed");
    for (guint i = 0; i < count; i++) {
        double finished = 0, blocked = 0, in_cycle = 0, blame = 0;
        greatest(summary, "finished", i, &finished);
        greatest(summary, "blocked", i, &blocked);
        greatest(summary, "cycle", i, &in_cycle);
        const struct series_row *culprit = greatest(summary, "blame", i, &blame);
        print_to(printer, "%14s %9s %9s", MOMENT(*ITEM(summary->interval_starts, uint64_t, i)),
                 NUMBER(finished), TIME(lifetime ? value_at(lifetime, i) : (double)NAN));
        if (in_cycle > (culprit ? value_at(culprit, i) : 0)) {
            print_to(printer, "  %6s  in or behind a wait cycle", PERCENT(in_cycle, blocked));
        } else if (culprit) {
            print_to(printer, "  %6s  ", PERCENT(value_at(culprit, i), blocked));
            print_name(printer, path_or_root(culprit->name));
        }
        print_to(printer, "\n");
    }
    if (count < summary->interval_starts->len)
        print_to(printer, "  and %s more\n", NUMBER(summary->interval_starts->len - count));
}

/* A bar shows the highest of its intervals, so that no peak is lost. */
static void print_bars(struct printer *printer, const struct series_row *row, guint count)
{
    static const char *const bars[] = {"\u2581", "\u2582", "\u2583", "\u2584",
                                       "\u2585", "\u2586", "\u2587", "\u2588"};
    double least = 0, most = 0;
    for (guint i = 0; i < count; i++) {
        least = fmin(least, value_at(row, i));
        most = fmax(most, value_at(row, i));
    }
    bool is_of_run = !strcmp(row->figure, "blocked") || !strcmp(row->figure, "cycle");
    bool is_time = is_of_run || !strcmp(row->figure, "lifetime") || !strcmp(row->figure, "blame");
    print_to(printer, "  ");
    guint width = MIN(count, BARS);
    for (guint bar = 0; bar < width; bar++) {
        double value = NAN;
        for (guint i = bar * count / width; i < (bar + 1) * count / width; i++)
            value = fmax(value, value_at(row, i));
        double height = most > least ? (value - least) / (most - least) : value - least;
        print_to(printer, "%s", isnan(height) ? " " : bars[lround(height * 7)]);
    }
    print_to(printer, " %9s  ", is_time ? TIME(most) : NUMBER(most));
    print_name(printer, row->figure);
    print_to(printer, " ");
    print_name(printer, is_of_run ? "in all" : path_or_root(row->name));
    print_to(printer, "\n");
}

void print_series(struct printer *printer, const struct view *view, const struct summary *summary)
{
    if (!summary->interval_starts)
        return;
    print_to(printer, "\n");
    print_intervals(printer, view, summary);
    if (summary->series)
        print_to(printer, "\nThe largest of each figure over time, with its peak:\n");
    const char *figure = "";
    guint listed = 0;
    FOR_EACH_ITEM (const struct series_row, row, summary->series) {
        listed = strcmp(figure, row->figure) ? 0 : listed;
        figure = row->figure;
        if (listed < view_listed(view, G_MAXUINT, LISTED_OF_A_FIGURE) && view_shows(view, row->name)) {
            print_bars(printer, row, summary->interval_starts->len);
            listed++;
        }
    }
}
