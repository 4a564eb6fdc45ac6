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
        branch->total = key == SORT_P99 ? fmax(branch->total, branch->own) : branch->total + branch->own;
        branch->rank = key == SORT_NAME ? 0 : branch->total;
        branch->is_kept |= view_shows(view, branch->path);
        if (parent) {
            parent->total =
                key == SORT_P99 ? fmax(parent->total, branch->total) : parent->total + branch->total;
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

static void print_branch(struct printer *printer, const struct branch *branch, bool is_time)
{
    if (branch->parent || branch->row || branch->own > 0) {
        print_to(printer, "%8s %8s", is_time ? TIME(branch->total) : level_of(branch->total).text,
                 is_time ? TIME(branch->own) : level_of(branch->own).text);
        print_figures(printer, branch->row);
        print_to(printer, "%*s", 1 + (int)MAX(branch->depth, 1), "");
        print_name(printer, branch->parent ? branch->name : "(root)");
        print_to(printer, "\n");
    }
    for (guint i = 0; i < branch->children->len; i++)
        print_branch(printer, branch->children->pdata[i], is_time);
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
    print_to(printer, "\nEntities by %s:\n%29sexits --- occupancy ----%9s---- residence ---\n",
             keys[key].title, "", "");
    print_to(printer, "%8s %8s %7s %8s %6s %4s %6s %7s %9s %8s\n", "subtree", "own", "entered",
             printer->tick_seconds > 0 ? "rate" : "a cycle", "mean", "peak", "full", "blocked", "mean",
             "p99");
    print_branch(printer, root, keys[key].is_time);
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
