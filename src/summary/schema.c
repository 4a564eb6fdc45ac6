/* The keys of a summary. They are public: add to them, with FIELD_LATER, and change none without a
 * new version. */
#include "summary/summary.h"

#define SCHEMA(name, type, form) \
    const struct schema name##_schema = {name##_fields, G_N_ELEMENTS(name##_fields), sizeof(type), form}
/* These describe a member of ROW. */
#define TEXT(key, member) \
    { \
        key, FIELD_TEXT, 0, offsetof(ROW, member), NULL \
    }
#define PLAIN(key, type, member) \
    { \
        key, type, 0, offsetof(ROW, member), NULL \
    }
#define FIGURE(key, type, member) \
    { \
        key, type, FIELD_COMPARED, offsetof(ROW, member), NULL \
    }
#define COUNT(name) \
    { \
#name, FIELD_COUNT, FIELD_COMPARED, offsetof(ROW, figures.name), NULL \
    }
#define REAL(name) \
    { \
#name, FIELD_REAL, FIELD_COMPARED, offsetof(ROW, figures.name), NULL \
    }
#define DURATIONS(name) \
    { \
#name, FIELD_GROUP, FIELD_COMPARED, offsetof(ROW, figures.name), &durations_schema \
    }
#define LIST(name, inner, flags) \
    { \
#name, FIELD_LIST, flags, offsetof(ROW, name), &inner##_schema \
    }

/* Keys that a summary may lack. */
#define LATER(key, type, member, flags) \
    { \
        key, type, FIELD_LATER | (flags), offsetof(ROW, member), NULL \
    }

static const struct field count_fields[] = {{"", FIELD_COUNT, 0, 0, NULL}};
static SCHEMA(count, uint64_t, FORM_VALUE);
static const struct field text_fields[] = {{"", FIELD_TEXT, 0, 0, NULL}};
SCHEMA(text, const char *, FORM_VALUE);
static const struct field real_fields[] = {{"", FIELD_REAL, 0, 0, NULL}};
static SCHEMA(real, double, FORM_VALUE);

#define ROW struct named_text
static const struct field named_text_fields[] = {TEXT("name", name), TEXT("text", text)};
static SCHEMA(named_text, ROW, FORM_OBJECT);
#undef ROW

#define ROW struct bin
static const struct field bin_fields[] = {PLAIN("from", FIELD_COUNT, from), PLAIN("to", FIELD_COUNT, to),
                                          PLAIN("count", FIELD_COUNT, count)};
static SCHEMA(bin, ROW, FORM_TUPLE);
#undef ROW

#define ROW simtrack_durations
#define IF_COUNTED(name, type) \
    { \
#name, type, FIELD_COMPARED | FIELD_IF_COUNTED, offsetof(ROW, name), NULL \
    }
static const struct field durations_fields[] = {
    FIGURE("count", FIELD_COUNT, count), FIGURE("total", FIELD_COUNT, total), IF_COUNTED(min, FIELD_COUNT),
    IF_COUNTED(mean, FIELD_REAL),        IF_COUNTED(p50, FIELD_REAL),         IF_COUNTED(p99, FIELD_REAL),
    IF_COUNTED(max, FIELD_COUNT),
};
static SCHEMA(durations, ROW, FORM_OBJECT);
#undef ROW

#define ACTIVITY_FIGURES COUNT(ticks), REAL(share), COUNT(incomplete), COUNT(instants), DURATIONS(duration)

#define ROW struct activity_row
static const struct field activity_fields[] = {TEXT("name", name), PLAIN("pooled", FIELD_FLAG, is_pool),
                                               ACTIVITY_FIGURES, LATER("longest", FIELD_AMOUNT, longest, 0)};
static SCHEMA(activity, ROW, FORM_OBJECT);
#undef ROW

#define ROW struct lane_row
static const struct field lane_fields[] = {TEXT("path", path), ACTIVITY_FIGURES,
                                           LIST(activities, activity, FIELD_COMPARED)};
static SCHEMA(lane, ROW, FORM_OBJECT);
#undef ROW

#define ROW struct entity_row
static const struct field entity_fields[] = {
    TEXT("path", path),
    FIGURE("unit", FIELD_TEXT, unit),
    FIGURE("capacity", FIELD_AMOUNT, capacity),
    PLAIN("ticks", FIELD_COUNT, figures.ticks),
    COUNT(unknown_ticks),
    COUNT(entered),
    COUNT(exited),
    COUNT(bytes_entered),
    COUNT(bytes_exited),
    REAL(throughput),
    REAL(byte_throughput),
    REAL(mean_occupancy),
    COUNT(max_occupancy),
    COUNT(empty_ticks),
    COUNT(full_ticks),
    COUNT(blocked_ticks),
    DURATIONS(residence),
    PLAIN("estimated_residence", FIELD_REAL, estimated_residence),
    LIST(histogram, bin, 0),
    LIST(blocked, activity, FIELD_COMPARED),
    LATER("starved_ticks", FIELD_COUNT, starved_ticks, FIELD_COMPARED),
    LIST(starved, activity, FIELD_LATER | FIELD_COMPARED),
    LATER("dropped", FIELD_COUNT, dropped, FIELD_COMPARED),
    LATER("late_stays", FIELD_COUNT, late_stays, 0),
    LATER("longest_open_stay", FIELD_COUNT, longest_open_stay, 0),
};
static SCHEMA(entity, ROW, FORM_OBJECT);
#undef ROW

#define ROW struct sample_figures
static const struct field samples_fields[] = {
    FIGURE("count", FIELD_COUNT, count), IF_COUNTED(min, FIELD_REAL), IF_COUNTED(mean, FIELD_REAL),
    IF_COUNTED(p50, FIELD_REAL),         IF_COUNTED(p99, FIELD_REAL), IF_COUNTED(max, FIELD_REAL),
};
static SCHEMA(samples, ROW, FORM_OBJECT);
#undef ROW

#define ROW struct monitor_row
static const struct field monitor_fields[] = {
    TEXT("path", path),
    FIGURE("unit", FIELD_TEXT, unit),
    COUNT(count),
    COUNT(not_finite),
    COUNT(ticks),
    REAL(min),
    REAL(max),
    REAL(mean),
    REAL(last),
    LATER("increase", FIELD_REAL, increase, FIELD_COMPARED | FIELD_IF_IN_BOTH),
    {"samples", FIELD_GROUP, FIELD_LATER | FIELD_COMPARED, offsetof(ROW, samples), &samples_schema},
};
static SCHEMA(monitor, ROW, FORM_OBJECT);
#undef ROW

#define ROW struct time_row
static const struct field time_fields[] = {TEXT("path", path), FIGURE("ticks", FIELD_COUNT, ticks)};
static SCHEMA(time, ROW, FORM_OBJECT);
#undef ROW

#define ROW struct kind_row
static const struct field kind_fields[] = {
    TEXT("name", name),
    PLAIN("pooled", FIELD_FLAG, is_pool),
    COUNT(count),
    COUNT(bytes),
    COUNT(dropped),
    COUNT(exported),
    COUNT(imported),
    COUNT(incomplete),
    COUNT(unfinished),
    DURATIONS(lifetime),
    LIST(histogram, bin, 0),
    LIST(breakdown, time, FIELD_LATER),
    LATER("tail_count", FIELD_COUNT, tail_count, 0),
    LIST(tail_breakdown, time, FIELD_LATER),
};
static SCHEMA(kind, ROW, FORM_OBJECT);
#undef ROW

#define ROW struct class_row
static const struct field class_fields[] = {
    TEXT("kind", kind),
    TEXT("value", value),
    PLAIN("pooled", FIELD_FLAG, is_pool),
    {"lifetime", FIELD_GROUP, 0, offsetof(ROW, lifetime), &durations_schema},
    LIST(breakdown, time, 0),
};
static SCHEMA(class, ROW, FORM_OBJECT);
#undef ROW

#define ROW struct held_row
static const struct field held_fields[] = {TEXT("kind", kind), PLAIN("id", FIELD_COUNT, id),
                                           PLAIN("since", FIELD_COUNT, since)};
static SCHEMA(held, ROW, FORM_OBJECT);
#undef ROW

#define ROW struct member_row
static const struct field member_fields[] = {
    TEXT("path", path),
    TEXT("reason", reason),
    PLAIN("since", FIELD_COUNT, since),
    PLAIN("occupancy", FIELD_AMOUNT, occupancy),
    PLAIN("objects", FIELD_COUNT, object_count),
    LIST(holds, held, 0),
    LIST(on, text, FIELD_LATER),
    LATER("starved", FIELD_FLAG, is_starved, 0),
};
static SCHEMA(member, ROW, FORM_OBJECT);
#undef ROW

#define ROW struct hop_row
static const struct field hop_fields[] = {
    TEXT("path", path),
    PLAIN("begin", FIELD_COUNT, begin),
    PLAIN("ticks", FIELD_COUNT, ticks),
    PLAIN("median", FIELD_REAL, median),
    LATER("own_ticks", FIELD_AMOUNT, own_ticks, 0),
    LATER("excess_ticks", FIELD_REAL, excess_ticks, 0),
    LATER("open", FIELD_FLAG, is_open, 0),
    LATER("child_kind", FIELD_TEXT, child_kind, 0),
    LATER("child_id", FIELD_COUNT, child_id, 0),
};
static SCHEMA(hop, ROW, FORM_OBJECT);
#undef ROW

#define ROW struct tied_row
static const struct field tied_fields[] = {
    TEXT("path", path),
    TEXT("name", name),
    PLAIN("begin", FIELD_COUNT, begin),
    PLAIN("ticks", FIELD_COUNT, ticks),
};
static SCHEMA(tied, ROW, FORM_OBJECT);
#undef ROW

#define ROW struct journey_row
static const struct field journey_fields[] = {
    TEXT("kind", kind),
    PLAIN("id", FIELD_COUNT, id),
    TEXT("creator", creator),
    PLAIN("begin", FIELD_COUNT, begin),
    PLAIN("ticks", FIELD_COUNT, ticks),
    PLAIN("median", FIELD_REAL, median),
    PLAIN("unaccounted_ticks", FIELD_COUNT, unaccounted_ticks),
    PLAIN("pooled_hops", FIELD_COUNT, pooled_hops),
    PLAIN("pooled_ticks", FIELD_COUNT, pooled_ticks),
    TEXT("trace_options", trace_options),
    LIST(hops, hop, 0),
    LIST(args, named_text, FIELD_LATER),
    LIST(activities, tied, FIELD_LATER),
    LATER("pooled_activities", FIELD_COUNT, pooled_activities, 0),
    LATER("hung", FIELD_FLAG, is_hung, 0),
    LIST(waits, member, FIELD_LATER),
};
static SCHEMA(journey, ROW, FORM_OBJECT);
#undef ROW

#define ROW struct cycle_row
static const struct field cycle_fields[] = {
    PLAIN("since", FIELD_COUNT, since), PLAIN("or_earlier", FIELD_FLAG, or_earlier), LIST(members, member, 0),
    LATER("longest_before", FIELD_COUNT, longest_before, 0)};
static SCHEMA(cycle, ROW, FORM_OBJECT);
#undef ROW

#define ROW struct heat_row
static const struct field heat_fields[] = {TEXT("path", path), LIST(occupancy, real, 0)};
static SCHEMA(heat, ROW, FORM_OBJECT);
#undef ROW

#define ROW struct error_row
static const struct field error_fields[] = {
    TEXT("path", path),
    TEXT("text", text),
    PLAIN("tick", FIELD_COUNT, tick),
    PLAIN("count", FIELD_COUNT, count),
};
static SCHEMA(error, ROW, FORM_OBJECT);
#undef ROW

#define ROW struct traffic_row
static const struct field traffic_fields[] = {
    TEXT("from", from),
    TEXT("to", to),
    PLAIN("objects", FIELD_COUNT, objects),
    PLAIN("bytes", FIELD_COUNT, bytes),
    PLAIN("declared", FIELD_FLAG, is_declared),
};
static SCHEMA(traffic, ROW, FORM_OBJECT);
#undef ROW

#define ROW struct series_row
static const struct field series_fields[] = {
    TEXT("figure", figure),
    TEXT("name", name),
    LIST(values, real, 0),
};
static SCHEMA(series, ROW, FORM_OBJECT);
#undef ROW

#define ROW struct summary
static const struct field summary_fields[] = {
    PLAIN("format_version", FIELD_COUNT, version),
    LIST(caveats, named_text, 0),
    TEXT("time_unit", time_unit),
    FIGURE("from", FIELD_COUNT, from),
    FIGURE("until", FIELD_COUNT, until),
    FIGURE("ticks", FIELD_COUNT, ticks),
    LIST(metadata, named_text, 0),
    LIST(deadlock, text, 0),
    LIST(cycles, cycle, 0),
    FIGURE("cycle_ticks", FIELD_COUNT, cycle_ticks),
    LIST(blame, time, FIELD_COMPARED),
    LIST(slowest, journey, 0),
    LIST(kinds, kind, FIELD_COMPARED),
    LIST(entities, entity, FIELD_COMPARED),
    LIST(lanes, lane, FIELD_COMPARED),
    LIST(monitors, monitor, FIELD_COMPARED),
    PLAIN("heat_column_ticks", FIELD_COUNT, heat_column_ticks),
    LIST(heat, heat, 0),
    LIST(recurring_cycles, cycle, FIELD_LATER),
    LIST(starved, time, FIELD_LATER | FIELD_COMPARED),
    LATER("starved_cycle_ticks", FIELD_COUNT, starved_cycle_ticks, 0),
    LIST(stuck, journey, FIELD_LATER),
    LATER("last_finish", FIELD_AMOUNT, last_finish, 0),
    LATER("error_count", FIELD_COUNT, error_count, FIELD_COMPARED),
    LIST(errors, error, FIELD_LATER),
    LATER("classed_by", FIELD_TEXT, classed_by, 0),
    LIST(classes, class, FIELD_LATER),
    LIST(traffic, traffic, FIELD_LATER),
    LATER("pooled_moves", FIELD_COUNT, pooled_moves, 0),
    LATER("interval_ticks", FIELD_COUNT, interval_ticks, 0),
    LIST(interval_starts, count, FIELD_LATER),
    LIST(series, series, FIELD_LATER),
    LATER("pooled_series", FIELD_COUNT, pooled_series, 0),
};
SCHEMA(summary, ROW, FORM_OBJECT);
