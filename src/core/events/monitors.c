#include "core/events/monitors.h"

#include "core/entities/declarations.h"
#include "core/entities/levels.h"
#include "core/events/fast.h"

void monitor_tell(struct node *monitor, struct sink *sink, double value, uint64_t since)
{
    since = MAX(since, sink->backend->config->from);
    if (since >= sink_record_limit(sink))
        return;
    sink_declare(sink, monitor);
    SINK_EVENT(sink, value, monitor, value, since);
}

void monitor_set(struct node *monitor, double value, uint64_t since)
{
    uint64_t now = monitor->partition->now;
    monitor->monitor.value = value;
    monitor->has_level = true;
    /* A replay learns the window from its values, of which the first may cover less than one. */
    if (since < now)
        monitor->monitor.window = MAX(monitor->monitor.window, now - since);
    struct sink *sink;
    FOR_EACH_SINK (sink, monitor->partition, monitor->traced_by)
        monitor_tell(monitor, sink, value, since);
}

static void tell_of_add(struct node *monitor, uint64_t sinks, double amount)
{
    TELL_SINKS(monitor->partition, sinks, {
        if (sink->ops->add)
            TOLD_EVENT(add, monitor, monitor->monitor.value, amount);
        else
            TOLD_EVENT(value, monitor, monitor->monitor.value, monitor->partition->now);
    });
}

void monitor_add(struct node *monitor, double value, double amount)
{
    monitor->monitor.value = value;
    monitor->monitor.is_counter = monitor->has_level = true;
    tell_of_add(monitor, node_sinks(monitor), amount);
}

static void restate(struct node *monitor, struct sink *sink, enum restatement restatement)
{
    const struct monitor_state *state = &monitor->monitor;
    uint64_t now = monitor->partition->now;
    /* An open window's value is still to come. Any other must not stand later than that one would. */
    if (restatement != RESTATE_STARTS || !monitor->has_level || state->window_is_open)
        return;
    if (state->is_counter)
        tell_of_add(monitor, sink->bit, 0);
    else
        monitor_tell(monitor, sink, state->value, state->window ? now - now % state->window : now);
}

static void drop_value(struct node *monitor)
{
    monitor->monitor.value = 0;
    monitor->has_level = monitor->monitor.is_counter = false;
}

const struct keeper monitors_keeper = {.forget = drop_value, .restate = restate, .destroy = drop_value};

NEVER_INLINE void set_for_any(struct node *monitor, double value)
{
    if (!node_accepts(monitor, SIMTRACK_NODE_MONITOR))
        return;
    monitor->monitor.value = value;
    monitor->has_level = true;
    NODE_EVENT(value, monitor, value, teller->now);
}

NEVER_INLINE void set_now(struct node *monitor, double value)
{
    if (UNLIKELY(!node_takes_at_once(monitor, SIMTRACK_NODE_MONITOR) ||
                 !is_both_seats(monitor->partition, node_sinks(monitor)))) {
        set_for_any(monitor, value);
        return;
    }
    monitor->monitor.value = value;
    monitor->has_level = true;
    TELL_SINKS(monitor->partition, BOTH_SEATS,
               TOLD_EVENT(value, monitor, monitor->monitor.value, teller->now));
}

void(simtrack_value)(simtrack_monitor *monitor, double value)
{
    struct node *node = (struct node *)monitor;
    const simtrack_tracker *partition = fast_partition(node, SIMTRACK_NODE_MONITOR);
    if (UNLIKELY(!partition)) {
        set_now(node, value);
        return;
    }
    node->monitor.value = value;
    node->has_level = true;
    FAST_EVENT(partition, value, node, value, partition->now);
}

void(simtrack_add)(simtrack_monitor *monitor, double amount)
{
    struct node *node = (struct node *)monitor;
    if (node_accepts(node, SIMTRACK_NODE_MONITOR))
        monitor_add(node, node->monitor.value + amount, amount);
}

void(simtrack_sample)(simtrack_monitor *monitor, double value)
{
    struct node *node = (struct node *)monitor;
    if (!node_accepts(node, SIMTRACK_NODE_MONITOR))
        return;
    TELL_SINKS(node->partition, node_sinks(node), {
        if (sink->ops->sample)
            TOLD_EVENT(sample, node, value);
        else
            TOLD_EVENT(value, node, value, node->partition->now);
    });
}
