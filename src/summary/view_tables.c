/* The terminal's tables: kinds of object, channels, reasons for waiting, lanes, monitors, drops and traffic.
 */
#include <math.h>

#include "summary/channels.h"
#include "summary/view.h"

/* Counts the rows of a table against the view's limit, and prints its heading before the first. */
struct table {
    struct printer *printer;
    const struct view *view;
    const char *heading;
    uint64_t rows;
};

static bool add_row(struct table *table)
{
    if (!table->rows++)
        print_to(table->printer, "\n%s\n", table->heading);
    return table->rows <= table->view->limit;
}

static void end_table(const struct table *table)
{
    if (table->rows > table->view->limit)
        print_to(table->printer, "  and %s more\n", NUMBER(table->rows - table->view->limit));
}

/* "-" if there is none. */
#define TIME_IN(durations, member) \
    TIME((durations)->count ? (long double)(durations)->member : (long double)NAN)

#define ACTIVITY_HEADS "     time   share    count     mean      max"

static void end_row(struct printer *printer, const char *first, const char *between, const char *second)
{
    print_to(printer, "  ");
    print_name(printer, first);
    if (second) {
        print_to(printer, "%s", between);
        print_name(printer, second);
    }
    print_to(printer, "\n");
}

static void print_kinds(struct table table, const struct summary *summary)
{
    struct printer *printer = table.printer;
    FOR_EACH_ITEM (const struct kind_row, row, summary->kinds) {
        const simtrack_durations *lifetime = &row->figures.lifetime;
        if (!add_row(&table))
            continue;
        print_to(printer, "%11s %11s %9s %9s %9s %9s %9s", NUMBER(row->figures.count),
                 NUMBER(lifetime->count), NUMBER(row->figures.dropped), TIME_IN(lifetime, mean),
                 TIME_IN(lifetime, p50), TIME_IN(lifetime, p99), TIME_IN(lifetime, max));
        end_row(printer, row->name, NULL, NULL);
    }
    end_table(&table);
}

struct named_activity {
    const char *path;
    const struct activity_row *row;
};

static int longest_first(gconstpointer a, gconstpointer b)
{
    uint64_t first = ((const struct named_activity *)a)->row->figures.ticks;
    uint64_t second = ((const struct named_activity *)b)->row->figures.ticks;
    return (first < second) - (first > second);
}

static void gather(GArray **all, const struct view *view, const char *path, const GArray *activities)
{
    if (!activities || !view_shows(view, path))
        return;
    FOR_EACH_ITEM (const struct activity_row, row, activities) {
        struct named_activity activity = {path, row};
        APPEND(*all, activity);
    }
}

/* With >= if it is an incomplete one. Of those an older summary has only the mean, which the longest reaches.
 */
static struct digits longest_of(const struct printer *printer, const struct activity_row *row)
{
    const simtrack_activity_stats *figures = &row->figures;
    uint64_t longest = row->longest;
    if (longest == NO_AMOUNT)
        longest =
            (figures->ticks - MIN(figures->ticks, figures->duration.total)) / MAX(figures->incomplete, 1);
    struct digits digits;
    if (figures->incomplete && longest > figures->duration.max)
        g_snprintf(digits.text, sizeof digits.text, ">=%.40s", TIME(longest));
    else
        g_strlcpy(digits.text, TIME_IN(&figures->duration, max), sizeof digits.text);
    return digits;
}

static void print_activities(struct table table, GArray *all)
{
    struct printer *printer = table.printer;
    if (table.view->sort != SORT_NAME)
        list_sort(all, longest_first);
    FOR_EACH_ITEM (const struct named_activity, activity, all) {
        const simtrack_activity_stats *figures = &activity->row->figures;
        if (!add_row(&table))
            continue;
        print_to(printer, "%9s %7s %8s %8s %8s", TIME(figures->ticks), PERCENT(figures->share, 1),
                 NUMBER(figures->duration.count + figures->instants + figures->incomplete),
                 TIME_IN(&figures->duration, mean), longest_of(printer, activity->row).text);
        end_row(printer, activity->path, "  ", activity->row->name);
    }
    end_table(&table);
}

static void print_channels(struct table table, const struct summary *summary)
{
    g_autoptr(GArray) channels = list_channels(summary, table.view->sort != SORT_NAME);
    FOR_EACH_ITEM (const struct channel, channel, channels) {
        if (!view_shows(table.view, channel->path) || !add_row(&table))
            continue;
        for (size_t state = 0; state < CHANNEL_STATES; state++)
            print_to(table.printer, "%9s", PERCENT(channel->ticks[state], channel->total));
        print_to(table.printer, " %10s", NUMBER(channel->transfers));
        end_row(table.printer, channel->path, NULL, NULL);
    }
    end_table(&table);
}

static void print_monitors(struct table table, const struct summary *summary)
{
    FOR_EACH_ITEM (const struct monitor_row, row, summary->monitors) {
        const simtrack_monitor_stats *figures = &row->figures;
        if (!view_shows(table.view, row->path) || isnan(figures->min) || !add_row(&table))
            continue;
        print_to(table.printer, "%8s %8s %8s %8s %9s", NUMBER(figures->min), NUMBER(figures->mean),
                 NUMBER(figures->max), NUMBER(figures->last), NUMBER(row->increase));
        end_row(table.printer, row->path, "  ", *row->unit ? row->unit : NULL);
    }
    end_table(&table);
}

static void print_samples(struct table table, const struct summary *summary)
{
    FOR_EACH_ITEM (const struct monitor_row, row, summary->monitors) {
        const struct sample_figures *samples = &row->samples;
        if (!samples->count || !view_shows(table.view, row->path) || !add_row(&table))
            continue;
        print_to(table.printer, "%9s %8s %8s %8s %8s %8s", NUMBER(samples->count), NUMBER(samples->min),
                 NUMBER(samples->mean), NUMBER(samples->p50), NUMBER(samples->p99), NUMBER(samples->max));
        end_row(table.printer, row->path, "  ", *row->unit ? row->unit : NULL);
    }
    end_table(&table);
}

static void print_drops(struct table table, const struct summary *summary)
{
    g_autoptr(GArray) drops = NULL;
    FOR_EACH_ITEM (const struct entity_row, row, summary->entities) {
        struct time_row count = {row->path, row->dropped};
        if (row->dropped && view_shows(table.view, row->path))
            APPEND(drops, count);
    }
    list_sort(drops, longest_row_first);
    FOR_EACH_ITEM (const struct time_row, row, drops) {
        if (!add_row(&table))
            continue;
        print_to(table.printer, "%9s", NUMBER(row->ticks));
        end_row(table.printer, path_or_root(row->path), NULL, NULL);
    }
    end_table(&table);
}

static void print_traffic(struct table table, const struct summary *summary)
{
    FOR_EACH_ITEM (const struct traffic_row, row, summary->traffic) {
        if (!(view_shows(table.view, row->from) || view_shows(table.view, row->to)) || !add_row(&table))
            continue;
        print_wrapped(table.printer, 24, "%9s %10s  %s %s %s", NUMBER(row->objects), NUMBER(row->bytes),
                      path_or_root(row->from), row->is_declared ? "=>" : "->", path_or_root(row->to));
    }
    end_table(&table);
}

void print_tables(struct printer *printer, const struct view *view, const struct summary *summary)
{
    g_autoptr(GArray) stalls = NULL;
    g_autoptr(GArray) starvings = NULL;
    g_autoptr(GArray) activities = NULL;
    FOR_EACH_ITEM (const struct entity_row, row, summary->entities) {
        gather(&stalls, view, row->path, row->blocked);
        gather(&starvings, view, row->path, row->starved);
    }
    FOR_EACH_ITEM (const struct lane_row, row, summary->lanes)
        if (!lane_is_channel(row))
            gather(&activities, view, row->path, row->activities);
#define TABLE(heading) ((struct table){printer, view, heading, 0})
    print_kinds(
        TABLE(
            "Lifetimes by kind:\n       seen       timed   dropped      mean       p50       p99       max"),
        summary);
    print_channels(
        TABLE("Channels, by share of their cycles:\n   moving  stalled     idle   X or Z  transfers"),
        summary);
    print_activities(TABLE("Time blocked, by entity and reason:\n" ACTIVITY_HEADS), stalls);
    print_activities(TABLE("Time starved, by entity and reason:\n" ACTIVITY_HEADS), starvings);
    print_activities(TABLE("Activities, by lane and name:\n" ACTIVITY_HEADS), activities);
    print_monitors(TABLE("Monitors:\n     min     mean      max     last  increase"), summary);
    print_samples(TABLE("Samples:\n    count      min     mean      p50      p99      max"), summary);
    print_drops(TABLE("Drops, by entity:"), summary);
    print_traffic(TABLE("Traffic, with => for a declared connection:\n  objects      bytes"), summary);
}
