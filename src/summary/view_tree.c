/* The terminal's tree of entities, ranked by one figure. */
#include <math.h>

#include "summary/outline.h"
#include "summary/view.h"

enum { FIGURES_WIDTH = 63 };

static const struct {
    const char *title;
    bool is_time;
} keys[] = {
    [SORT_BLAME] = {"blame", true},
    [SORT_BLOCKED] = {"time blocked", true},
    [SORT_OCCUPANCY] = {"mean occupancy", false},
    [SORT_ENTERED] = {"objects entered", false},
    [SORT_BYTES] = {"bytes entered", false},
    [SORT_RESIDENCE] = {"total residence", true},
    [SORT_P99] = {"p99 residence, with the subtree's highest", true},
    [SORT_FULL] = {"time at capacity", true},
    [SORT_BUSY] = {"time of activity on its lanes", true},
    [SORT_NAME] = {"name, with objects entered", false},
};

static double own_figure(const simtrack_entity_stats *figures, enum sort_key key)
{
    switch (key) {
    case SORT_BLOCKED:
        return (double)figures->blocked_ticks;
    case SORT_OCCUPANCY:
        return fmax(figures->mean_occupancy, 0);
    case SORT_ENTERED:
    case SORT_NAME:
        return (double)figures->entered;
    case SORT_BYTES:
        return (double)figures->bytes_entered;
    case SORT_RESIDENCE:
        return (double)figures->residence.total;
    case SORT_P99:
        return fmax(figures->residence.p99, 0);
    case SORT_FULL:
        return (double)figures->full_ticks;
    default:
        return 0;
    }
}

/* Bytes that are held cannot be added to objects, so they have a branch's second total. */
static bool holds_bytes(const struct branch *branch, enum sort_key key)
{
    return key == SORT_OCCUPANCY && branch->row && !strcmp(branch->row->unit, "bytes");
}

static enum sort_key most_telling_key(const struct summary *summary)
{
    if (summary->blame)
        return SORT_BLAME;
    if (summary->heat)
        return SORT_OCCUPANCY;
    return summary->lanes ? SORT_BUSY : SORT_ENTERED;
}

static void grow(struct outline *tree, enum sort_key key, const struct view *view,
                 const struct summary *summary)
{
    FOR_EACH_ITEM (const struct entity_row, row, summary->entities) {
        struct branch *branch = outline_at(tree, row->path, false);
        branch->row = row;
        branch->own = own_figure(&row->figures, key);
    }
    FOR_EACH_ITEM (const struct time_row, row, summary->blame)
        outline_at(tree, row->path, false)->own += key == SORT_BLAME ? (double)row->ticks : 0;
    FOR_EACH_ITEM (const struct lane_row, row, summary->lanes)
        outline_at(tree, row->path, true)->own += key == SORT_BUSY ? (double)row->figures.ticks : 0;
    for (guint i = tree->branches->len; i--;) {
        struct branch *branch = tree->branches->pdata[i], *parent = branch->parent;
        double *total = holds_bytes(branch, key) ? &branch->second_total : &branch->total;
        *total = key == SORT_P99 ? fmax(*total, branch->own) : *total + branch->own;
        /* What holds only bytes ranks below all that holds objects. */
        branch->rank = key == SORT_NAME    ? 0
                       : branch->total > 0 ? branch->total
                                           : -1 / (1 + branch->second_total);
        branch->is_kept |= view_shows(view, branch->path);
        if (parent) {
            parent->total =
                key == SORT_P99 ? fmax(parent->total, branch->total) : parent->total + branch->total;
            parent->second_total += branch->second_total;
            parent->is_kept |= branch->is_kept;
        }
    }
}

static void print_figures(struct printer *printer, const struct entity_row *row)
{
    const simtrack_entity_stats *figures = row ? &row->figures : NULL;
    if (!figures ||
        !(figures->entered || figures->max_occupancy || figures->blocked_ticks || figures->unknown_ticks)) {
        print_to(printer, "%*s", FIGURES_WIDTH, "");
        return;
    }
    const simtrack_durations *residence = &figures->residence;
    double mean = figures->mean_occupancy;
    uint64_t known_ticks = figures->ticks - figures->unknown_ticks;
    print_to(printer, " %7s %8s %6s %4s %6s %7s", NUMBER(figures->entered),
             rate_of(printer, figures->throughput).text,
             level_of(mean < 0.001 ? mean : round(mean * 1e3) / 1e3).text, NUMBER(figures->max_occupancy),
             PERCENT(figures->full_ticks, row->capacity == NO_AMOUNT ? 0 : known_ticks),
             PERCENT(figures->blocked_ticks, figures->ticks));
    g_autofree char *estimate =
        g_strconcat(isnan(row->estimated_residence) ? "" : "~", TIME(row->estimated_residence), NULL);
    print_to(printer, " %9s %8s", residence->count ? TIME(residence->mean) : estimate,
             residence->count ? TIME(residence->p99) : "-");
}

static void print_ranked(struct printer *printer, double figure, enum sort_key key, bool in_bytes)
{
    print_to(printer, in_bytes ? "%7sB" : "%8s", keys[key].is_time ? TIME(figure) : level_of(figure).text);
}

static void print_branch(struct printer *printer, const struct branch *branch, enum sort_key key)
{
    if (branch->parent || branch->row || branch->own > 0) {
        bool has_only_bytes = branch->total == 0 && branch->second_total > 0;
        print_ranked(printer, has_only_bytes ? branch->second_total : branch->total, key, has_only_bytes);
        print_to(printer, " ");
        print_ranked(printer, branch->own, key, holds_bytes(branch, key));
        print_figures(printer, branch->row);
        print_to(printer, "%*s", 1 + (int)MAX(branch->depth, 1), "");
        print_name(printer, branch->parent ? branch->name : "(root)");
        print_to(printer, "\n");
    }
    for (guint i = 0; i < branch->children->len; i++)
        print_branch(printer, branch->children->pdata[i], key);
}

static void print_outline(struct printer *printer, const struct view *view, const struct outline *tree,
                          enum sort_key key)
{
    g_autoptr(GPtrArray) kept = g_ptr_array_new();
    const struct branch *root = tree->branches->pdata[0];
    for (guint i = 1; i < tree->branches->len; i++) {
        struct branch *branch = tree->branches->pdata[i];
        if (branch->is_kept && branch->depth <= view->depth)
            g_ptr_array_add(kept, branch);
    }
    if (!kept->len && !root->row) {
        print_to(printer, view->filter ? "\nNo entity matches the filter.\n" : "\nNo entity was recorded.\n");
        return;
    }
    guint count = outline_show(kept, view->limit);
    print_to(printer, "\nEntities by %s%s:\n%29sexits --- occupancy ----%9s---- residence ---\n",
             keys[key].title,
             root->second_total > 0 ? ", in objects, or in bytes (B) where there are none" : "", "", "");
    print_to(printer, "%8s %8s %7s %8s %6s %4s %6s %7s %9s %8s\n", "subtree", "own", "entered",
             printer->tick_seconds > 0 ? "rate" : "a cycle", "mean", "peak", "full", "blocked", "mean",
             "p99");
    print_branch(printer, root, key);
    if (count < kept->len)
        print_to(printer, "  and %s more; a limit of 0 shows all\n", NUMBER(kept->len - count));
}

void print_tree(struct printer *printer, const struct view *view, const struct summary *summary)
{
    struct outline tree;
    enum sort_key key = view->sort ? view->sort : most_telling_key(summary);
    outline_init(&tree);
    grow(&tree, key, view, summary);
    print_outline(printer, view, &tree, key);
    outline_clear(&tree);
}
