/* Counts and lifetimes by kind of object, and by class: a kind with one value of the argument of --stats-by.
 */
#ifndef STATS_KINDS_H
#define STATS_KINDS_H

#include "stats/collect.h"

const char *kind_name(const struct collector *collector, unsigned place);
uint16_t kind_place(struct stats_stream *stream, const simtrack_label *label);

static inline struct kind *kind_at(struct stats_stream *stream, unsigned place)
{
    if (UNLIKELY(!stream->kinds[place]))
        stream->kinds[place] = g_new0(struct kind, 1);
    return stream->kinds[place];
}

/* Adds up the streams. The caller clears `lifetime`. */
simtrack_kind_stats kind_figures(struct stats_stream *const *streams, size_t count, unsigned place,
                                 struct histogram *lifetime);
/* Of the value that puts it in a class; 0 if there are no classes. */
uint16_t kind_value_place(struct stats_stream *stream, const simtrack_object_info *object);
/* Counts a whole journey, whose time has been given out, in its class and its kind's breakdown. */
void kinds_count_journey(struct stats_stream *stream, const struct journey *journey);
void kinds_free(struct stats_stream *stream);
void summarize_kinds(struct summary *summary, const struct collector *collector);

#endif
