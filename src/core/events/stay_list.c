#include "core/events/stay_list.h"

static void index_link(const struct object *object, struct stay **link)
{
    if (*link)
        g_hash_table_insert(object->stay_links, (*link)->entity, (gpointer)link);
}

struct stay *stay_list_look_up(struct object *object, const struct node *entity)
{
    if (!object->stay_links) {
        object->shared = true;
        object->stay_links = g_hash_table_new(NULL, NULL);
        for (struct stay **link = &object->stays; *link; link = &(*link)->next)
            index_link(object, link);
    }
    struct stay **link = (struct stay **)g_hash_table_lookup(object->stay_links, entity);
    return link ? *link : NULL;
}

void stay_list_index_first(struct object *object)
{
    index_link(object, &object->stays);
    index_link(object, &object->stays->next);
}

void stay_list_remove_indexed(struct object *object, const struct stay *stay)
{
    struct stay **link = (struct stay **)g_hash_table_lookup(object->stay_links, stay->entity);
    g_hash_table_remove(object->stay_links, stay->entity);
    *link = stay->next;
    index_link(object, link);
    if (!object->stays)
        g_clear_pointer(&object->stay_links, g_hash_table_unref);
}
