/* What an activity, a span or an instant carries beside its name. */
#ifndef CORE_EVENTS_ANNOTATIONS_H
#define CORE_EVENTS_ANNOTATIONS_H

#include "core/events/args.h"
#include "core/events/objects.h"

static inline void annotations_tie(simtrack_annotations *annotations, const simtrack_object_info *object)
{
    annotations->object = object->id;
    annotations->object_sequence = object->sequence;
    annotations->object_family = object->family;
}

static inline void annotations_tie_with_care(struct node *lane, simtrack_annotations *annotations,
                                             simtrack_object handle)
{
    struct object *object = object_acquire_slowly(lane, handle, "an activity tied to");
    if (!object)
        return;
    object_introduce(lane->partition, object, node_sinks(lane));
    annotations_tie(annotations, &object->info);
    object_release(lane->partition, object);
}

/* Keeps what is valid of `details`, and tells the sinks of its object. Returns `storage`, or NULL if nothing
 * is left. */
ALWAYS_INLINE const simtrack_annotations *lane_annotate(struct node *lane, const simtrack_details *details,
                                                        simtrack_annotations *storage)
{
    if (!details)
        return NULL;
    storage->group = details->group;
    storage->args = NULL;
    storage->arg_count = 0;
    if (details->arg_count && args_are_valid(lane, details->args, details->arg_count)) {
        storage->args = details->args;
        storage->arg_count = details->arg_count;
    }
    const struct object *object =
        details->object ? object_if_known(lane->partition, details->object, node_sinks(lane)) : NULL;
    if (LIKELY(object)) {
        annotations_tie(storage, &object->info);
        return storage;
    }
    annotations_tie(storage, &(simtrack_object_info){0});
    if (details->object)
        annotations_tie_with_care(lane, storage, details->object);
    return storage->object || storage->group || storage->arg_count ? storage : NULL;
}

/* Annotations that outlast their call. */
struct kept_annotations {
    simtrack_annotations annotations;
    const simtrack_arg *block; /* see args.h */
};

/* Turns the caller's arguments in `kept` into copies. */
ALWAYS_INLINE void annotations_keep_args(const struct node *lane, struct kept_annotations *kept)
{
    if (!kept->annotations.arg_count)
        return;
    args_keep(lane, &kept->block, kept->annotations.args, kept->annotations.arg_count);
    kept->annotations.args = kept->block;
}

#endif
