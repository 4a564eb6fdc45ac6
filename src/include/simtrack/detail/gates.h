/* Part of <simtrack.h>: the inline test in front of each event call. Every macro here shadows an exported
 * function of the same name and meaning, which DPI, FFI and function pointers reach. */
#ifndef SIMTRACK_DETAIL_GATES_H
#define SIMTRACK_DETAIL_GATES_H

/* The first bytes of every node, and all of a node's layout that compiled models depend on. */
struct simtrack_gate {
    uint8_t level;   /* the highest level that any backend takes from this node */
    uint8_t events;  /* whether the library needs this node's events */
    uint8_t tracing; /* whether it needs objects and waits, which no filter may break; 2 if stays too */
};

#ifdef __cplusplus
#define SIMTRACK_GATE_(node, byte) ((node) ? reinterpret_cast<const simtrack_gate *>(node)->byte : 0)
#else
#define SIMTRACK_GATE_(node, byte) ((node) ? ((const struct simtrack_gate *)(const void *)(node))->byte : 0)
#endif

static inline bool simtrack_gated_entity_on(const simtrack_entity *entity, simtrack_level level)
{
    int64_t wanted = level; /* wide enough for whatever type the compiler gives the enum */
    return wanted != SIMTRACK_LEVEL_OFF && SIMTRACK_GATE_(entity, level) >= wanted;
}

static inline bool simtrack_gated_lane_on(const simtrack_lane *lane)
{
    return SIMTRACK_GATE_(lane, level) == SIMTRACK_LEVEL_TRACE;
}

static inline bool simtrack_gated_monitor_on(const simtrack_monitor *monitor)
{
    return SIMTRACK_GATE_(monitor, level) == SIMTRACK_LEVEL_TRACE;
}

static inline simtrack_object simtrack_gated_object_new(simtrack_entity *creator, const char *kind,
                                                        uint64_t bytes)
{
    return SIMTRACK_GATE_(creator, tracing) ? simtrack_object_new(creator, kind, bytes) : 0;
}

static inline simtrack_object simtrack_gated_object_new_child(simtrack_entity *creator, const char *kind,
                                                              uint64_t bytes, simtrack_object parent)
{
    return SIMTRACK_GATE_(creator, tracing) ? simtrack_object_new_child(creator, kind, bytes, parent) : 0;
}

static inline simtrack_object simtrack_gated_object_new_at(simtrack_entity *creator, const char *kind,
                                                           uint64_t bytes, uint64_t tick)
{
    return SIMTRACK_GATE_(creator, tracing) ? simtrack_object_new_at(creator, kind, bytes, tick) : 0;
}

static inline void simtrack_gated_object_arg(simtrack_entity *entity, simtrack_object object,
                                             simtrack_arg arg)
{
    if (SIMTRACK_GATE_(entity, tracing))
        simtrack_object_arg(entity, object, arg);
}

static inline void simtrack_gated_object_end(simtrack_entity *entity, simtrack_object object)
{
    if (SIMTRACK_GATE_(entity, tracing))
        simtrack_object_end(entity, object);
}

static inline void simtrack_gated_object_drop(simtrack_entity *entity, simtrack_object object)
{
    if (SIMTRACK_GATE_(entity, tracing))
        simtrack_object_drop(entity, object);
}

static inline uint64_t simtrack_gated_object_export(simtrack_entity *entity, simtrack_object object)
{
    return SIMTRACK_GATE_(entity, tracing) ? simtrack_object_export(entity, object) : 0;
}

static inline simtrack_object simtrack_gated_object_import(simtrack_entity *entity, const char *kind,
                                                           uint64_t bytes, uint64_t token)
{
    return SIMTRACK_GATE_(entity, tracing) ? simtrack_object_import(entity, kind, bytes, token) : 0;
}

static inline void simtrack_gated_enter(simtrack_entity *entity, simtrack_object object)
{
    if (SIMTRACK_GATE_(entity, events) || (object && SIMTRACK_GATE_(entity, tracing) > 1))
        simtrack_enter(entity, object);
}

static inline void simtrack_gated_exit(simtrack_entity *entity, simtrack_object object)
{
    if (SIMTRACK_GATE_(entity, events) || (object && SIMTRACK_GATE_(entity, tracing) > 1))
        simtrack_exit(entity, object);
}

static inline void simtrack_gated_move(simtrack_entity *to, simtrack_object object)
{
    if (SIMTRACK_GATE_(to, tracing))
        simtrack_move(to, object);
}

static inline void simtrack_gated_enter_amount(simtrack_entity *entity, uint64_t amount)
{
    if (SIMTRACK_GATE_(entity, events))
        simtrack_enter_amount(entity, amount);
}

static inline void simtrack_gated_exit_amount(simtrack_entity *entity, uint64_t amount)
{
    if (SIMTRACK_GATE_(entity, events))
        simtrack_exit_amount(entity, amount);
}

static inline void simtrack_gated_set_occupancy(simtrack_entity *entity, uint64_t amount)
{
    if (SIMTRACK_GATE_(entity, events))
        simtrack_set_occupancy(entity, amount);
}

static inline void simtrack_gated_enter_at(simtrack_entity *entity, simtrack_object object, uint64_t tick)
{
    if (SIMTRACK_GATE_(entity, events) || (object && SIMTRACK_GATE_(entity, tracing)))
        simtrack_enter_at(entity, object, tick);
}

static inline void simtrack_gated_exit_at(simtrack_entity *entity, simtrack_object object, uint64_t tick)
{
    if (SIMTRACK_GATE_(entity, events) || (object && SIMTRACK_GATE_(entity, tracing)))
        simtrack_exit_at(entity, object, tick);
}

static inline void simtrack_gated_stay(simtrack_entity *entity, simtrack_object object, uint64_t begin,
                                       uint64_t end)
{
    if (SIMTRACK_GATE_(entity, events) || (object && SIMTRACK_GATE_(entity, tracing)))
        simtrack_stay(entity, object, begin, end);
}

static inline simtrack_wait simtrack_gated_wait_begin(simtrack_entity *entity, simtrack_wait_kind kind,
                                                      simtrack_entity *const *on, size_t on_count,
                                                      const char *reason)
{
    return SIMTRACK_GATE_(entity, tracing) ? simtrack_wait_begin(entity, kind, on, on_count, reason) : 0;
}

static inline void simtrack_gated_wait_end(simtrack_entity *entity, simtrack_wait wait)
{
    if (SIMTRACK_GATE_(entity, tracing))
        simtrack_wait_end(entity, wait);
}

static inline void simtrack_gated_block(simtrack_entity *entity, simtrack_entity *on, const char *reason)
{
    if (SIMTRACK_GATE_(entity, tracing))
        simtrack_block(entity, on, reason);
}

static inline void simtrack_gated_unblock(simtrack_entity *entity)
{
    if (SIMTRACK_GATE_(entity, tracing))
        simtrack_unblock(entity);
}

static inline simtrack_group simtrack_gated_group_new(simtrack_entity *entity, const char *name)
{
    return SIMTRACK_GATE_(entity, tracing) ? simtrack_group_new(entity, name) : 0;
}

static inline simtrack_activity simtrack_gated_begin(simtrack_lane *lane, const char *name)
{
    return SIMTRACK_GATE_(lane, events) ? simtrack_begin(lane, name) : 0;
}

static inline simtrack_activity simtrack_gated_begin_named(simtrack_lane *lane, simtrack_name name)
{
    return SIMTRACK_GATE_(lane, events) ? simtrack_begin_named(lane, name) : 0;
}

static inline simtrack_activity simtrack_gated_begin_with(simtrack_lane *lane, const char *name,
                                                          const simtrack_details *details)
{
    return SIMTRACK_GATE_(lane, events) ? simtrack_begin_with(lane, name, details) : 0;
}

static inline void simtrack_gated_end(simtrack_lane *lane, simtrack_activity activity)
{
    if (SIMTRACK_GATE_(lane, events))
        simtrack_end(lane, activity);
}

static inline void simtrack_gated_end_with(simtrack_lane *lane, simtrack_activity activity,
                                           const simtrack_arg *args, size_t arg_count)
{
    if (SIMTRACK_GATE_(lane, events))
        simtrack_end_with(lane, activity, args, arg_count);
}

static inline void simtrack_gated_span(simtrack_lane *lane, const char *name, uint64_t begin, uint64_t end)
{
    if (SIMTRACK_GATE_(lane, events))
        simtrack_span(lane, name, begin, end);
}

static inline void simtrack_gated_span_with(simtrack_lane *lane, const char *name, uint64_t begin,
                                            uint64_t end, const simtrack_details *details)
{
    if (SIMTRACK_GATE_(lane, events))
        simtrack_span_with(lane, name, begin, end, details);
}

static inline void simtrack_gated_instant(simtrack_lane *lane, const char *name)
{
    if (SIMTRACK_GATE_(lane, events))
        simtrack_instant(lane, name);
}

static inline void simtrack_gated_instant_with(simtrack_lane *lane, const char *name,
                                               const simtrack_details *details)
{
    if (SIMTRACK_GATE_(lane, events))
        simtrack_instant_with(lane, name, details);
}

static inline void simtrack_gated_state(simtrack_lane *lane, const char *name)
{
    if (SIMTRACK_GATE_(lane, events))
        simtrack_state(lane, name);
}

static inline void simtrack_gated_value(simtrack_monitor *monitor, double value)
{
    if (SIMTRACK_GATE_(monitor, events))
        simtrack_value(monitor, value);
}

static inline void simtrack_gated_add(simtrack_monitor *monitor, double amount)
{
    if (SIMTRACK_GATE_(monitor, events))
        simtrack_add(monitor, amount);
}

static inline void simtrack_gated_sample(simtrack_monitor *monitor, double value)
{
    if (SIMTRACK_GATE_(monitor, events))
        simtrack_sample(monitor, value);
}

#define simtrack_entity_on(...) simtrack_gated_entity_on(__VA_ARGS__)
#define simtrack_lane_on(...) simtrack_gated_lane_on(__VA_ARGS__)
#define simtrack_monitor_on(...) simtrack_gated_monitor_on(__VA_ARGS__)
#define simtrack_object_new(...) simtrack_gated_object_new(__VA_ARGS__)
#define simtrack_object_new_child(...) simtrack_gated_object_new_child(__VA_ARGS__)
#define simtrack_object_new_at(...) simtrack_gated_object_new_at(__VA_ARGS__)
#define simtrack_object_arg(...) simtrack_gated_object_arg(__VA_ARGS__)
#define simtrack_object_end(...) simtrack_gated_object_end(__VA_ARGS__)
#define simtrack_object_drop(...) simtrack_gated_object_drop(__VA_ARGS__)
#define simtrack_object_export(...) simtrack_gated_object_export(__VA_ARGS__)
#define simtrack_object_import(...) simtrack_gated_object_import(__VA_ARGS__)
#define simtrack_enter(...) simtrack_gated_enter(__VA_ARGS__)
#define simtrack_exit(...) simtrack_gated_exit(__VA_ARGS__)
#define simtrack_move(...) simtrack_gated_move(__VA_ARGS__)
#define simtrack_enter_amount(...) simtrack_gated_enter_amount(__VA_ARGS__)
#define simtrack_exit_amount(...) simtrack_gated_exit_amount(__VA_ARGS__)
#define simtrack_set_occupancy(...) simtrack_gated_set_occupancy(__VA_ARGS__)
#define simtrack_enter_at(...) simtrack_gated_enter_at(__VA_ARGS__)
#define simtrack_exit_at(...) simtrack_gated_exit_at(__VA_ARGS__)
#define simtrack_stay(...) simtrack_gated_stay(__VA_ARGS__)
#define simtrack_wait_begin(...) simtrack_gated_wait_begin(__VA_ARGS__)
#define simtrack_wait_end(...) simtrack_gated_wait_end(__VA_ARGS__)
#define simtrack_block(...) simtrack_gated_block(__VA_ARGS__)
#define simtrack_unblock(...) simtrack_gated_unblock(__VA_ARGS__)
#define simtrack_group_new(...) simtrack_gated_group_new(__VA_ARGS__)
#define simtrack_begin(...) simtrack_gated_begin(__VA_ARGS__)
#define simtrack_begin_named(...) simtrack_gated_begin_named(__VA_ARGS__)
#define simtrack_begin_with(...) simtrack_gated_begin_with(__VA_ARGS__)
#define simtrack_end(...) simtrack_gated_end(__VA_ARGS__)
#define simtrack_end_with(...) simtrack_gated_end_with(__VA_ARGS__)
#define simtrack_span(...) simtrack_gated_span(__VA_ARGS__)
#define simtrack_span_with(...) simtrack_gated_span_with(__VA_ARGS__)
#define simtrack_instant(...) simtrack_gated_instant(__VA_ARGS__)
#define simtrack_instant_with(...) simtrack_gated_instant_with(__VA_ARGS__)
#define simtrack_state(...) simtrack_gated_state(__VA_ARGS__)
#define simtrack_value(...) simtrack_gated_value(__VA_ARGS__)
#define simtrack_add(...) simtrack_gated_add(__VA_ARGS__)
#define simtrack_sample(...) simtrack_gated_sample(__VA_ARGS__)

#endif
