#include "stats/spans.h"

#include "base/heap.h"
#include "stats/journeys.h"
#include "stats/streams.h"

struct known_span {
    struct tally *tally;
    uint64_t end, length;
    uint64_t from;     /* the tick up to which it has been given its time */
    uint64_t recorded; /* ticks of it, so far */
    bool is_clipped;
};

static inline bool ends_first(const void *a, const void *b)
{
    return ((const struct known_span *)a)->end < ((const struct known_span *)b)->end;
}

static uint64_t shown_clock(const struct stats_stream *stream, const struct lane *lane, uint64_t tick)
{
    uint64_t recorded = stream_recorded_at(stream, tick);
    return MAX(recorded, lane->shown_since);
}

/* From its first recorded tick until it proves whole, a span counts as incomplete. */
static void give_time(const struct stats_stream *stream, const struct lane *lane, struct known_span *span,
                      uint64_t tick)
{
    uint64_t from = span->from, until = MIN(tick, span->end);
    span->from = MAX(from, until);
    if (until <= from || !lane->presence.is_active)
        return;
    uint64_t first = shown_clock(stream, lane, from), last = shown_clock(stream, lane, until);
    span->tally->cut_count += !span->recorded && last > first;
    span->tally->other_ticks += MIN(last, stream->clock_limit) - MIN(first, stream->clock_limit);
    span->recorded += last - first;
    span->tally->longest_part = MAX(span->tally->longest_part, span->recorded);
}

NEVER_INLINE void finish(const struct stats_stream *stream, const struct lane *lane, struct known_span span)
{
    give_time(stream, lane, &span, span.end);
    bool is_whole = span.length ? span.recorded == span.length
                                : lane->presence.is_active && shown_clock(stream, lane, span.end + 1) >
                                                                  shown_clock(stream, lane, span.end);
    if (!is_whole || span.is_clipped)
        return;
    span.tally->cut_count -= span.length != 0;
    span.tally->other_ticks -= span.length;
    histogram_add(&span.tally->whole, span.length);
}

/* Whether nothing has cut the time since it began, which spares the usual span all of that. */
static inline bool is_plain(const struct stats_stream *stream, const struct lane *lane,
                            const struct known_span *span)
{
    return span->end - span->from == span->length && !span->is_clipped && lane->presence.is_active &&
           stream->is_recording && span->end <= stream->clock_end && span->from >= stream->stretch_tick &&
           span->from - stream->skipped >= lane->shown_since;
}

ALWAYS_INLINE void count(const struct stats_stream *stream, const struct lane *lane,
                         const struct known_span *span)
{
    if (LIKELY(is_plain(stream, lane, span)))
        histogram_add(&span->tally->whole, span->length);
    else
        finish(stream, lane, *span);
}

NEVER_INLINE void count_ended_of_several(const struct stats_stream *stream, struct lane *lane, uint64_t tick)
{
    while (lane->span_count && lane->spans->end <= tick) {
        struct known_span span = *lane->spans;
        heap_pop(lane->spans, lane->span_count--, sizeof span, ends_first);
        count(stream, lane, &span);
    }
}

/* Most lanes have one span at a time, which needs no heap. */
ALWAYS_INLINE void count_ended(const struct stats_stream *stream, struct lane *lane, uint64_t tick)
{
    if (!lane->span_count || lane->spans->end > tick)
        return;
    if (lane->span_count > 1) {
        count_ended_of_several(stream, lane, tick);
        return;
    }
    lane->span_count = 0;
    count(stream, lane, lane->spans);
}

static inline struct known_span *describe(struct known_span *span, struct tally *tally,
                                          const struct told_span *told)
{
    span->tally = tally;
    span->end = told->end;
    span->length = told->end - told->begin;
    span->from = told->begin;
    span->recorded = 0;
    span->is_clipped = told->is_clipped;
    return span;
}

NEVER_INLINE void keep_among_others(struct lane *lane, struct tally *tally, const struct told_span *told)
{
    struct known_span span;
    if (UNLIKELY(!lane->spans || lane->span_count == lane->span_room)) {
        lane->span_room = 2 * lane->span_room + 1;
        lane->spans = g_renew(struct known_span, lane->spans, lane->span_room);
    }
    heap_push(lane->spans, lane->span_count, sizeof span, describe(&span, tally, told), ends_first);
}

void lane_on_span(struct stats_stream *stream, struct lane *lane, uint64_t tick, const struct told_span *told)
{
    stream->now = tick;
    struct tally *tally = tally_find(&lane->names, told->name, stream->name_limit);
    if (told->object && stream->is_recording)
        journey_begin_activity(stream, told->object, lane->presence.node, tally->name, told->begin,
                               told->end);
    count_ended(stream, lane, tick);
    if (told->end <= tick) {
        struct known_span ended;
        count(stream, lane, describe(&ended, tally, told));
        return;
    }
    stream->last_scheduled = MAX(stream->last_scheduled, told->end);
    if (!lane->span_count && lane->spans)
        describe(lane->spans, tally, told);
    else
        keep_among_others(lane, tally, told);
    lane->span_count++;
}

void spans_settle(const struct stats_stream *stream, struct lane *lane, uint64_t tick)
{
    count_ended(stream, lane, tick);
    for (uint32_t i = 0; i < lane->span_count; i++)
        give_time(stream, lane, &lane->spans[i], tick);
}
