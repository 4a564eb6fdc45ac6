/* Where the decoders' events go: into a live tracker, or to the reader of a dump. */
#ifndef RTL_OUTPUT_H
#define RTL_OUTPUT_H

#include <glib.h>

#include "import/event.h"

struct rtl_output {
    /* Finds or makes one. */
    struct recorded_node *(*node)(struct rtl_output *output, const char *path, simtrack_node_kind kind,
                                  const char *unit);
    /* Plays an event at the present tick. Returns the id that it gives to a new object or wait. */
    uint64_t (*play)(struct rtl_output *output, const struct event *event);
    /* Or NULL, if every node is. */
    bool (*is_traced)(const struct recorded_node *node);
};

struct recorded_node *rtl_entity(struct rtl_output *output, const char *path);
struct recorded_node *rtl_child(struct rtl_output *output, const struct recorded_node *parent,
                                const char *name, simtrack_node_kind kind, const char *unit);
/* A monitor that starts at 0. */
struct recorded_node *rtl_counter(struct rtl_output *output, const struct recorded_node *parent,
                                  const char *name, const char *unit);
/* Logs the warning unless `*has_warned`, which it sets. */
void rtl_warn_once(struct rtl_output *output, struct recorded_node *entity, bool *has_warned,
                   const char *text);

#define RTL_PLAY(output, what, where, ...) \
    (output)->play(output, &(struct event){.kind = EVENT_##what, .node = (where), __VA_ARGS__})

static inline void rtl_enter(struct rtl_output *output, struct recorded_node *entity, uint64_t object)
{
    RTL_PLAY(output, ENTER, entity, .move = {.object = object, .amount = 1});
}

static inline void rtl_exit(struct rtl_output *output, struct recorded_node *entity, uint64_t object)
{
    RTL_PLAY(output, EXIT, entity, .move = {.object = object, .amount = 1});
}

static inline void rtl_add(struct rtl_output *output, struct recorded_node *monitor, uint64_t amount)
{
    RTL_PLAY(output, ADD, monitor, .add.amount = (double)amount);
}

static inline void rtl_arg(struct rtl_output *output, struct recorded_node *entity, uint64_t object,
                           simtrack_arg arg)
{
    RTL_PLAY(output, OBJECT_ARG, entity, .object_args = {object, {&arg, 1}});
}

static inline void rtl_end(struct rtl_output *output, struct recorded_node *entity, uint64_t object,
                           bool is_dropped)
{
    RTL_PLAY(output, OBJECT_END, entity,
             .object_end = {object, 0, is_dropped ? SIMTRACK_OUTCOME_DROPPED : SIMTRACK_OUTCOME_DONE});
}

#endif
