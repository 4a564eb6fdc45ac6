#include "summary/outline.h"

#include "base/paths.h"

static void branch_free(gpointer data)
{
    struct branch *branch = data;
    g_free(branch->name);
    g_free(branch->path);
    g_ptr_array_unref(branch->children);
    g_free(branch);
}

static struct branch *add_branch(struct outline *outline, struct branch *parent, const char *name,
                                 const char *path)
{
    struct branch *branch = g_new(struct branch, 1);
    *branch = (struct branch){.name = g_strdup(name),
                              .path = g_strdup(path),
                              .parent = parent,
                              .children = g_ptr_array_new(),
                              .depth = parent ? parent->depth + 1 : 0};
    g_hash_table_insert(outline->by_path, branch->path, branch);
    g_ptr_array_add(outline->branches, branch);
    return branch;
}

struct branch *outline_at(struct outline *outline, const char *path, bool parent_only)
{
    struct branch *branch = outline->branches->pdata[0];
    g_autoptr(GString) name = g_string_new(NULL);
    for (const char *rest = *path ? path : NULL; rest;) {
        rest = path_next(rest, name);
        if (!rest && parent_only)
            break;
        g_autofree char *prefix = rest ? g_strndup(path, (gsize)(rest - path) - 2) : g_strdup(path);
        struct branch *child = g_hash_table_lookup(outline->by_path, prefix);
        branch = child ? child : add_branch(outline, branch, name->str, prefix);
    }
    return branch;
}

void outline_init(struct outline *outline)
{
    *outline = (struct outline){g_hash_table_new(g_str_hash, g_str_equal),
                                g_ptr_array_new_with_free_func(branch_free)};
    add_branch(outline, NULL, "", "");
}

void outline_clear(struct outline *outline)
{
    g_hash_table_unref(outline->by_path);
    g_ptr_array_unref(outline->branches);
}

/* A parent never ranks below its child, so any number of the best form a tree. */
static int by_rank(gconstpointer a, gconstpointer b)
{
    const struct branch *first = *(struct branch *const *)a, *second = *(struct branch *const *)b;
    if (first->rank != second->rank)
        return first->rank > second->rank ? -1 : 1;
    if (first->depth != second->depth)
        return first->depth < second->depth ? -1 : 1;
    return compare_names(first->path, second->path);
}

guint outline_show(GPtrArray *branches, uint64_t limit)
{
    g_ptr_array_sort(branches, by_rank);
    guint count = (guint)MIN(branches->len, limit);
    for (guint i = 0; i < count; i++)
        g_ptr_array_add(((struct branch *)branches->pdata[i])->parent->children, branches->pdata[i]);
    return count;
}
