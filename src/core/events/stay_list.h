/* An object's stays, latest first. Most objects have one or two. A long list gets an index, and its object is
 * marked as `shared`, which keeps it off the fast path. */
#ifndef CORE_EVENTS_STAY_LIST_H
#define CORE_EVENTS_STAY_LIST_H

#include "core/events/object_table.h"

#define LONGEST_STAY_WALK 16

/* The rare halves of the three functions below. */
struct stay *stay_list_look_up(struct object *object, const struct node *entity);
void stay_list_index_first(struct object *object);
void stay_list_remove_indexed(struct object *object, const struct stay *stay);

/* Sets `*found` to the stay or to NULL, unless the list is too long to tell. */
ALWAYS_INLINE bool stay_list_walk(const struct object *object, const struct node *entity, struct stay **found)
{
    struct stay *stay = object->stays;
    for (unsigned steps = LONGEST_STAY_WALK; stay && stay->entity != entity; stay = stay->next)
        if (UNLIKELY(!--steps))
            return false;
    *found = stay;
    return true;
}

/* NULL if the object is not inside. */
ALWAYS_INLINE struct stay *stay_list_find(struct object *object, const struct node *entity)
{
    struct stay *stay;
    return stay_list_walk(object, entity, &stay) ? stay : stay_list_look_up(object, entity);
}

/* Here and below, `is_quick` says that the object came from object_find_quickly, and so has no index. */
ALWAYS_INLINE void stay_list_add(struct object *object, struct stay *stay, bool is_quick)
{
    stay->next = object->stays;
    object->stays = stay;
    if (!is_quick && UNLIKELY(object->stay_links))
        stay_list_index_first(object);
}

ALWAYS_INLINE void stay_list_remove(struct object *object, const struct stay *stay, bool is_quick)
{
    if (!is_quick && UNLIKELY(object->stay_links)) {
        stay_list_remove_indexed(object, stay);
        return;
    }
    struct stay **link = &object->stays;
    while (UNLIKELY(*link != stay))
        link = &(*link)->next;
    *link = stay->next;
}

#endif
