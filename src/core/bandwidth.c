/* The bytes that enter an entity in each window. An idle entity has no timer, and so costs nothing. */
#include "core/events.h"

#define NANOSECONDS_PER_SECOND 1e9
#define BYTES_PER_GIB 1073741824.0

static uint64_t window_end(const struct monitor_state *state)
{
    return state->window_start - state->window_start % state->window + state->window;
}

static void open_window_at(struct node *monitor, uint64_t start)
{
    struct monitor_state *state = &monitor->monitor;
    state->window_start = start;
    state->window_bytes = 0;
    state->window_is_open = true;
    timer_add(monitor->partition,
              (struct timer){.tick = window_end(state), .kind = TIMER_WINDOW, .node = monitor});
}

static void open_window(struct node *monitor)
{
    uint64_t now = monitor->partition->now;
    open_window_at(monitor, now - now % monitor->monitor.window);
}

void bandwidth_forget(struct node *monitor)
{
    monitor->monitor.window_is_open = monitor->has_level = false;
}

void bandwidth_restart(struct node *monitor)
{
    open_window_at(monitor, monitor->partition->now);
}

void bandwidth_attach(struct node *entity)
{
    const struct config *config = entity->partition->run->config;
    if (!config->monitor_window || entity->entity.bandwidth)
        return;
    g_autoptr(GPtrArray) names = config->monitor_filter ? node_names(entity) : NULL;
    if (names && !filter_matches(config->monitor_filter, (const char *const *)names->pdata))
        return;
    struct node *monitor = node_new(entity, "bandwidth", SIMTRACK_NODE_MONITOR,
                                    config->time_unit.numerator ? "GiB/s" : "bytes/cycle");
    if (!monitor->partition)
        return;
    monitor->monitor.window = config->monitor_window;
    entity->entity.bandwidth = monitor;
    node_update_gate(entity);
    if (monitor->keeps_state && !monitor->monitor.window_is_open)
        open_window(monitor);
}

void bandwidth_add(struct node *monitor, uint64_t bytes)
{
    if (!bytes)
        return;
    if (!monitor->monitor.window_is_open)
        open_window(monitor);
    monitor->monitor.window_bytes += bytes;
}

static double rate_so_far(const struct node *monitor)
{
    const struct monitor_state *state = &monitor->monitor;
    const simtrack_time_unit *unit = &monitor->partition->run->config->time_unit;
    uint64_t ticks = monitor->partition->now - state->window_start;
    double rate = state->window_bytes ? (double)state->window_bytes / (double)ticks : 0;
    if (unit->numerator)
        rate *= NANOSECONDS_PER_SECOND * (double)unit->denominator / (double)unit->numerator / BYTES_PER_GIB;
    return rate;
}

static void close_window(struct node *monitor)
{
    monitor->monitor.window_is_open = false;
    monitor_set(monitor, rate_so_far(monitor), monitor->monitor.window_start);
}

void bandwidth_state_so_far(struct node *monitor, struct sink *sink)
{
    const struct monitor_state *state = &monitor->monitor;
    if (state->window_is_open && state->window_start < monitor->partition->now)
        monitor_tell(monitor, sink, rate_so_far(monitor), state->window_start);
}

void bandwidth_window_ended(struct node *monitor)
{
    const struct monitor_state *state = &monitor->monitor;
    if (!state->window_is_open || window_end(state) != monitor->partition->now)
        return;
    close_window(monitor);
    /* One more window follows the last busy one, to read zero. */
    if (state->window_bytes)
        open_window(monitor);
}

bool bandwidth_needs_a_tick(const struct node *monitor)
{
    const struct monitor_state *state = &monitor->monitor;
    return state->window_is_open && state->window_bytes && state->window_start == monitor->partition->now;
}

void bandwidth_finish(struct node *monitor)
{
    if (!monitor->monitor.window_is_open || bandwidth_needs_a_tick(monitor))
        return;
    close_window(monitor);
    if (monitor->monitor.window_bytes)
        monitor_set(monitor, 0, monitor->partition->now);
}
