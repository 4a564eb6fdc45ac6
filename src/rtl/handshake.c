#include "rtl/handshake.h"

#include "base/handshakes.h"
#include "base/paths.h"

void rtl_handshake_start(struct rtl_handshake *handshake, struct rtl_watcher *watcher,
                         enum rtl_channel channel, struct recorded_node *entity, const char *name)
{
    handshake->signals = watcher->spec.signals[channel];
    handshake->entity = entity;
    handshake->transfers = rtl_counter(watcher->output, entity, HANDSHAKE_TRANSFERS, "");
    handshake->lane = rtl_child(watcher->output, entity, HANDSHAKE_LANE, SIMTRACK_NODE_LANE, NULL);
    handshake->stall_reason = g_strconcat(name, " not ready", NULL);
}

static enum rtl_cycle classify(const struct rtl_signal *signals)
{
    static const enum rtl_cycle if_valid[] = {
        [RTL_LOW] = RTL_STALLED, [RTL_HIGH] = RTL_MOVING, [RTL_UNKNOWN] = RTL_HIDDEN};
    enum rtl_level valid = rtl_level(&signals[RTL_VALID]);
    if (valid != RTL_HIGH)
        return valid == RTL_LOW ? RTL_IDLE : RTL_HIDDEN;
    return signals[RTL_READY].width ? if_valid[rtl_level(&signals[RTL_READY])] : RTL_MOVING;
}

enum rtl_cycle rtl_handshake_edge(struct rtl_handshake *handshake, struct rtl_watcher *watcher, bool in_reset)
{
    static const char *const names[] = {[RTL_IDLE] = HANDSHAKE_IDLE,
                                        [RTL_STALLED] = HANDSHAKE_STALLED,
                                        [RTL_MOVING] = HANDSHAKE_MOVING,
                                        [RTL_HIDDEN] = HANDSHAKE_UNKNOWN};
    enum rtl_cycle last = handshake->last_cycle = handshake->cycle;
    enum rtl_cycle cycle = handshake->cycle = in_reset ? RTL_IN_RESET : classify(handshake->signals);
    if (cycle != last && last != RTL_IN_RESET)
        RTL_PLAY(watcher->output, END, handshake->lane, .slice.activity = &handshake->activity);
    if (cycle != last && cycle != RTL_IN_RESET)
        RTL_PLAY(watcher->output, BEGIN, handshake->lane,
                 .slice = {.name = names[cycle], .activity = &handshake->activity});
    if (cycle == RTL_MOVING)
        rtl_add(watcher->output, handshake->transfers, 1);
    watcher->tally.unknown_edges += cycle == RTL_HIDDEN;
    watcher->is_steady &= cycle < RTL_MOVING;
    return cycle;
}

char *rtl_short_name(const char *path)
{
    GString *name = g_string_new(NULL);
    while (path)
        path = path_next(path, name);
    return g_string_free(name, false);
}
