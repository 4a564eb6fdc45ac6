/* Part of <simtrack.h>: what each call becomes under SIMTRACK_DISABLE. */
#ifndef SIMTRACK_DETAIL_DISABLED_H
#define SIMTRACK_DETAIL_DISABLED_H

#ifdef __GNUC__
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"
#endif

/* Models test handles against NULL, so a constructor returns an address that nothing reads. */
static inline void *simtrack_disabled_handle(void)
{
    static uint64_t nothing;
    return &nothing;
}

#ifdef __cplusplus
#define SIMTRACK_HANDLE_(type) static_cast<type *>(simtrack_disabled_handle())
#else
#define SIMTRACK_HANDLE_(type) ((type *)simtrack_disabled_handle())
#endif

/* clang-format off */
static inline simtrack_tracker *simtrack_open(const char *options, simtrack_error **error)
    { return SIMTRACK_HANDLE_(simtrack_tracker); }
static inline simtrack_tracker *simtrack_open_args(const char *options, int *argc, char **argv,
    simtrack_error **error) { return SIMTRACK_HANDLE_(simtrack_tracker); }
static inline simtrack_tracker *simtrack_open_with(simtrack_options *options, simtrack_error **error)
    { return SIMTRACK_HANDLE_(simtrack_tracker); }
static inline bool simtrack_flush(simtrack_tracker *tracker, simtrack_error **error) { return true; }
static inline bool simtrack_close(simtrack_tracker *tracker, simtrack_error **error) { return true; }
static inline void simtrack_flush_from_signal(int signal_number) {}
static inline const char *simtrack_error_message(const simtrack_error *error) { return ""; }
static inline void simtrack_error_free(simtrack_error *error) {}
static inline const char *simtrack_version(void) { return ""; }
static inline simtrack_options *simtrack_options_new(void) { return SIMTRACK_HANDLE_(simtrack_options); }
static inline void simtrack_options_free(simtrack_options *options) {}
static inline void simtrack_options_add(simtrack_options *options, const char *text) {}
static inline void simtrack_options_set(simtrack_options *options, const char *name, const char *value) {}
static inline void simtrack_options_take_args(simtrack_options *options, int *argc, char **argv,
    const char *prefix) {}
static inline void simtrack_options_ignore_environment(simtrack_options *options) {}
static inline const char *simtrack_options_help(simtrack_options *options) { return ""; }
static inline void simtrack_metadata(simtrack_tracker *tracker, const char *key, const char *value) {}
static inline bool simtrack_filter(simtrack_tracker *tracker, const char *backend, const char *filter,
    simtrack_error **error) { return true; }
static inline bool simtrack_watches(simtrack_tracker *tracker, const char *path) { return false; }
static inline void simtrack_pause(simtrack_tracker *tracker) {}
static inline void simtrack_resume(simtrack_tracker *tracker) {}
static inline bool simtrack_dump(simtrack_tracker *tracker, simtrack_error **error) { return true; }
static inline simtrack_tracker *simtrack_partition_new(simtrack_entity *entity)
    { return SIMTRACK_HANDLE_(simtrack_tracker); }
static inline simtrack_entity *simtrack_root(simtrack_tracker *tracker)
    { return SIMTRACK_HANDLE_(simtrack_entity); }
static inline simtrack_entity *simtrack_entity_new(simtrack_entity *parent, const char *name)
    { return SIMTRACK_HANDLE_(simtrack_entity); }
static inline simtrack_lane *simtrack_lane_new(simtrack_entity *entity, const char *name)
    { return SIMTRACK_HANDLE_(simtrack_lane); }
static inline simtrack_monitor *simtrack_monitor_new(simtrack_entity *entity, const char *name,
    const char *unit) { return SIMTRACK_HANDLE_(simtrack_monitor); }
static inline simtrack_entity *simtrack_entity_at(simtrack_entity *base, const char *path)
    { return SIMTRACK_HANDLE_(simtrack_entity); }
static inline simtrack_lane *simtrack_lane_at(simtrack_entity *base, const char *path)
    { return SIMTRACK_HANDLE_(simtrack_lane); }
static inline simtrack_monitor *simtrack_monitor_at(simtrack_entity *base, const char *path,
    const char *unit) { return SIMTRACK_HANDLE_(simtrack_monitor); }
static inline simtrack_entity *simtrack_entity_find(simtrack_entity *base, const char *path) { return NULL; }
static inline void simtrack_entity_destroy(simtrack_entity *entity) {}
static inline void simtrack_lane_destroy(simtrack_lane *lane) {}
static inline void simtrack_monitor_destroy(simtrack_monitor *monitor) {}
static inline void simtrack_alias(simtrack_entity *entity, const char *path) {}
static inline void simtrack_capacity(simtrack_entity *entity, uint64_t amount, const char *unit) {}
static inline void simtrack_connect(simtrack_entity *from, simtrack_entity *to) {}
static inline const char *simtrack_entity_path(const simtrack_entity *entity) { return ""; }
static inline simtrack_tracker *simtrack_entity_tracker(const simtrack_entity *entity)
    { return SIMTRACK_HANDLE_(simtrack_tracker); }
static inline bool simtrack_entity_on(const simtrack_entity *entity, simtrack_level level) { return false; }
static inline bool simtrack_lane_on(const simtrack_lane *lane) { return false; }
static inline bool simtrack_monitor_on(const simtrack_monitor *monitor) { return false; }
static inline void simtrack_set_time(simtrack_tracker *tracker, uint64_t ticks) {}
static inline uint64_t simtrack_now(const simtrack_tracker *tracker) { return 0; }
static inline simtrack_clock *simtrack_clock_new(simtrack_tracker *tracker, const char *rate)
    { return SIMTRACK_HANDLE_(simtrack_clock); }
static inline uint64_t simtrack_clock_ticks(const simtrack_clock *clock, uint64_t cycle) { return 0; }
static inline simtrack_object simtrack_object_new(simtrack_entity *creator, const char *kind,
    uint64_t bytes) { return 0; }
static inline simtrack_object simtrack_object_new_child(simtrack_entity *creator, const char *kind,
    uint64_t bytes, simtrack_object parent) { return 0; }
static inline simtrack_object simtrack_object_new_at(simtrack_entity *creator, const char *kind,
    uint64_t bytes, uint64_t tick) { return 0; }
static inline void simtrack_object_arg(simtrack_entity *entity, simtrack_object object, simtrack_arg arg) {}
static inline void simtrack_object_end(simtrack_entity *entity, simtrack_object object) {}
static inline void simtrack_object_drop(simtrack_entity *entity, simtrack_object object) {}
static inline uint64_t simtrack_object_export(simtrack_entity *entity, simtrack_object object) { return 0; }
static inline simtrack_object simtrack_object_import(simtrack_entity *entity, const char *kind,
    uint64_t bytes, uint64_t token) { return 0; }
static inline void simtrack_enter(simtrack_entity *entity, simtrack_object object) {}
static inline void simtrack_exit(simtrack_entity *entity, simtrack_object object) {}
static inline void simtrack_move(simtrack_entity *to, simtrack_object object) {}
static inline void simtrack_enter_amount(simtrack_entity *entity, uint64_t amount) {}
static inline void simtrack_exit_amount(simtrack_entity *entity, uint64_t amount) {}
static inline void simtrack_set_occupancy(simtrack_entity *entity, uint64_t amount) {}
static inline void simtrack_enter_at(simtrack_entity *entity, simtrack_object object, uint64_t tick) {}
static inline void simtrack_exit_at(simtrack_entity *entity, simtrack_object object, uint64_t tick) {}
static inline void simtrack_stay(simtrack_entity *entity, simtrack_object object, uint64_t begin,
    uint64_t end) {}
static inline simtrack_wait simtrack_wait_begin(simtrack_entity *entity, simtrack_wait_kind kind,
    simtrack_entity *const *on, size_t on_count, const char *reason) { return 0; }
static inline void simtrack_wait_end(simtrack_entity *entity, simtrack_wait wait) {}
static inline void simtrack_block(simtrack_entity *entity, simtrack_entity *on, const char *reason) {}
static inline void simtrack_unblock(simtrack_entity *entity) {}
static inline simtrack_name simtrack_intern(simtrack_tracker *tracker, const char *text) { return 0; }
static inline simtrack_group simtrack_group_new(simtrack_entity *entity, const char *name) { return 0; }
static inline simtrack_activity simtrack_begin(simtrack_lane *lane, const char *name) { return 0; }
static inline simtrack_activity simtrack_begin_named(simtrack_lane *lane, simtrack_name name) { return 0; }
static inline simtrack_activity simtrack_begin_with(simtrack_lane *lane, const char *name,
    const simtrack_details *details) { return 0; }
static inline void simtrack_end(simtrack_lane *lane, simtrack_activity activity) {}
static inline void simtrack_end_with(simtrack_lane *lane, simtrack_activity activity,
    const simtrack_arg *args, size_t arg_count) {}
static inline void simtrack_span(simtrack_lane *lane, const char *name, uint64_t begin, uint64_t end) {}
static inline void simtrack_span_with(simtrack_lane *lane, const char *name, uint64_t begin, uint64_t end,
    const simtrack_details *details) {}
static inline void simtrack_instant(simtrack_lane *lane, const char *name) {}
static inline void simtrack_instant_with(simtrack_lane *lane, const char *name,
    const simtrack_details *details) {}
static inline void simtrack_state(simtrack_lane *lane, const char *name) {}
static inline void simtrack_value(simtrack_monitor *monitor, double value) {}
static inline void simtrack_add(simtrack_monitor *monitor, double amount) {}
static inline void simtrack_sample(simtrack_monitor *monitor, double value) {}
static inline void simtrack_log(simtrack_entity *entity, simtrack_level level, const char *text) {}
SIMTRACK_PRINTF(3, 4) static inline void simtrack_logf(simtrack_entity *entity, simtrack_level level,
    const char *format, ...) {}
SIMTRACK_PRINTF(3, 0) static inline void simtrack_logv(simtrack_entity *entity, simtrack_level level,
    const char *format, va_list arguments) {}
/* clang-format on */

#ifdef __GNUC__
#pragma GCC diagnostic pop
#endif

#endif
