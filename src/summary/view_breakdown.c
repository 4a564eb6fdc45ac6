/* The terminal's breakdowns: where the mean object spends its life, and where the slowest do. */
#include <math.h>

#include "summary/outline.h"
#include "summary/view.h"

enum { LISTED_KINDS = 4, LISTED_PLACES = 10, NAME_COLUMN = 37 };

static int most_time_first(gconstpointer a, gconstpointer b)
{
    return compare_counts((*(const struct kind_row *const *)b)->figures.lifetime.total,
                          (*(const struct kind_row *const *)a)->figures.lifetime.total);
}

GPtrArray *kinds_by_time(const struct summary *summary)
{
    GPtrArray *kinds = g_ptr_array_new();
    FOR_EACH_ITEM (struct kind_row, kind, summary->kinds)
        if (kind->breakdown && kind->figures.lifetime.count)
            g_ptr_array_add(kinds, kind);
    g_ptr_array_sort(kinds, most_time_first);
    return kinds;
}

/* The root's own time is that in no entity. */
static void grow(struct outline *tree, const struct kind_row *kind)
{
    FOR_EACH_ITEM (const struct time_row, row, kind->breakdown) {
        struct branch *branch = outline_at(tree, row->path, false);
        branch->total = branch->own = (double)row->ticks;
    }
    FOR_EACH_ITEM (const struct time_row, row, kind->tail_breakdown)
        outline_at(tree, row->path, false)->second_total = (double)row->ticks;
    for (guint i = tree->branches->len; --i;) {
        const struct branch *branch = tree->branches->pdata[i];
        branch->parent->total += branch->total;
        branch->parent->second_total += branch->second_total;
    }
}

static void print_place(struct printer *printer, const struct kind_row *kind, const struct branch *root,
                        double ticks, double tail_ticks, int indent)
{
    print_to(printer, "  %9s %6s  %9s %6s  %*s", TIME(ticks / (double)kind->figures.lifetime.count),
             PERCENT(ticks, root->total),
             TIME(kind->tail_count ? tail_ticks / (double)kind->tail_count : (double)NAN),
             PERCENT(tail_ticks, root->second_total), indent, "");
}

static const struct branch *only_child(const struct branch *branch)
{
    const struct branch *child = branch->children->len == 1 ? branch->children->pdata[0] : NULL;
    return child && child->total == branch->total ? child : NULL;
}

static void print_branches(struct printer *printer, const struct kind_row *kind, const struct branch *root,
                           const struct branch *parent, int indent)
{
    for (guint i = 0; i < parent->children->len; i++) {
        const struct branch *branch = parent->children->pdata[i];
        print_place(printer, kind, root, branch->total, branch->second_total, indent);
        print_name(printer, branch->name);
        size_t width = NAME_COLUMN + (size_t)indent + strlen(branch->name);
        while (only_child(branch) && (width += 2 + strlen(only_child(branch)->name)) <= SCREEN_WIDTH) {
            branch = only_child(branch);
            print_to(printer, "::");
            print_name(printer, branch->name);
        }
        print_to(printer, "\n");
        print_branches(printer, kind, root, branch, indent + 2);
    }
}

/* One that has all of its parent's time shares its row, and so does not count against the limit. */
static guint branches_in_rows(GPtrArray *branches, guint rows)
{
    outline_show(branches, 0);
    guint count = 0;
    for (; count < branches->len; count++) {
        const struct branch *branch = branches->pdata[count];
        if ((branch->depth == 1 || branch->total != branch->parent->total) && !rows--)
            break;
    }
    return count;
}

static void print_breakdown(struct printer *printer, const struct view *view, const struct kind_row *kind)
{
    struct outline tree;
    outline_init(&tree);
    grow(&tree, kind);
    const struct branch *root = tree.branches->pdata[0];
    g_autoptr(GPtrArray) places = g_ptr_array_new();
    double tail_elsewhere = root->second_total;
    for (guint i = 1; i < tree.branches->len; i++) {
        struct branch *branch = tree.branches->pdata[i];
        branch->rank =
            fmax(branch->total / root->total, branch->second_total / fmax(root->second_total, 1) / 2);
        tail_elsewhere -= branch->parent == root ? branch->second_total : 0;
        if (branch->depth <= view->depth)
            g_ptr_array_add(places, branch);
    }
    guint shown =
        outline_show(places, branches_in_rows(places, view_listed(view, places->len, LISTED_PLACES)));
    print_to(printer, "\n");
    print_wrapped(printer, 2,
                  "Where the mean %s spends its time, beside the slowest 1%% (%s of %s):", kind->name,
                  NUMBER(kind->tail_count), NUMBER(kind->figures.lifetime.count));
    print_to(printer, "  %16s  %16s\n", "mean", "slowest 1%");
    print_place(printer, kind, root, root->total, root->second_total, 0);
    print_to(printer, shown < places->len ? "in all; the largest parts:\n" : "in all\n");
    print_branches(printer, kind, root, root, 0);
    if (root->own > 0) {
        print_place(printer, kind, root, root->own, tail_elsewhere, 0);
        print_to(printer, "in no entity\n");
    }
    outline_clear(&tree);
}

void print_first_breakdown(struct printer *printer, const struct view *view, const struct summary *summary)
{
    g_autoptr(GPtrArray) kinds = kinds_by_time(summary);
    if (kinds->len)
        print_breakdown(printer, view, kinds->pdata[0]);
}

void print_other_breakdowns(struct printer *printer, const struct view *view, const struct summary *summary)
{
    g_autoptr(GPtrArray) kinds = kinds_by_time(summary);
    guint count = view_listed(view, kinds->len, LISTED_KINDS);
    for (guint i = 1; i < count; i++)
        print_breakdown(printer, view, kinds->pdata[i]);
    if (count < kinds->len)
        print_to(printer, "and %u more kinds; a limit of 0 shows all\n", kinds->len - count);
}

void print_classes(struct printer *printer, const struct view *view, const struct summary *summary)
{
    if (!summary->classes)
        return;
    print_to(printer, "\n");
    print_wrapped(printer, 2, "Lifetimes by %s, and where the most time goes:", summary->classed_by);
    print_to(printer, "%9s %9s %9s\n", "count", "mean", "p99");
    guint count = (guint)MIN(summary->classes->len, view->limit);
    for (guint i = 0; i < count; i++) {
        const struct class_row *row = ITEM(summary->classes, struct class_row, i);
        const struct time_row *most = row->breakdown ? ITEM(row->breakdown, struct time_row, 0) : NULL;
        g_autofree char *place =
            most ? g_strdup_printf(": %s in %s", PERCENT(most->ticks, row->lifetime.total),
                                   *most->path ? most->path : "no entity")
                 : g_strdup("");
        print_wrapped(printer, 33, "%9s %9s %9s  %s %s%s", NUMBER(row->lifetime.count),
                      TIME(row->lifetime.mean), TIME(row->lifetime.p99), row->kind, row->value, place);
    }
    if (count < summary->classes->len)
        print_to(printer, "  and %s more\n", NUMBER(summary->classes->len - count));
}
