/* The valid/ready channels of an RTL run, which a summary holds as lanes and monitors. */
#ifndef SUMMARY_CHANNELS_H
#define SUMMARY_CHANNELS_H

#include "summary/summary.h"

enum { CHANNEL_MOVING, CHANNEL_STALLED, CHANNEL_IDLE, CHANNEL_UNKNOWN, CHANNEL_STATES };

struct channel {
    char *path;
    const char *lane;
    double ticks[CHANNEL_STATES], total;
    double transfers; /* or NaN */
};

/* False for a model's own lane that only has the same name. */
bool lane_is_channel(const struct lane_row *lane);
/* Of struct channel: the most stalled and then the busiest first if `is_ranked`, and otherwise by name. */
GArray *list_channels(const struct summary *summary, bool is_ranked);

#endif
