#include "vcd/sampler.h"

#include <inttypes.h>

#include "vcd/displays.h"

struct vcd_clock {
    GPtrArray *awake; /* its probes for which an edge may have news */
    uint64_t edges;
};

/* A watcher on one of its clocks. It sleeps while nothing moves, so that idle ports cost nothing. */
struct probe {
    struct rtl_watcher *watcher;
    char *name;
    struct vcd_clock *clock;
    unsigned sides;
    bool is_awake;
};

static void free_clock(gpointer clock)
{
    g_ptr_array_unref(((struct vcd_clock *)clock)->awake);
    g_free(clock);
}

static void free_probe(gpointer probe)
{
    g_free(((struct probe *)probe)->name);
    g_free(probe);
}

void vcd_sampler_init(struct vcd_sampler *sampler, struct vcd_queue *queue)
{
    *sampler = (struct vcd_sampler){.queue = queue,
                                    .design = rtl_design_new(),
                                    .clocks = g_ptr_array_new_with_free_func(free_clock),
                                    .probes = g_ptr_array_new_with_free_func(free_probe),
                                    .displays = g_ptr_array_new_with_free_func(vcd_display_free),
                                    .risen = g_ptr_array_new()};
    vcd_wires_init(&sampler->wires);
}

void vcd_sampler_clear(struct vcd_sampler *sampler)
{
    rtl_design_free(sampler->design);
    g_ptr_array_unref(sampler->clocks);
    g_ptr_array_unref(sampler->probes);
    g_ptr_array_unref(sampler->displays);
    g_ptr_array_unref(sampler->risen);
    vcd_wires_clear(&sampler->wires);
}

static void wake(gpointer data, G_GNUC_UNUSED gpointer unused)
{
    struct probe *probe = data;
    if (!probe->is_awake)
        g_ptr_array_add(probe->clock->awake, probe);
    probe->is_awake = true;
}

/* ---- Setting up */

static struct probe *add_probe(struct vcd_sampler *sampler, const struct vcd_port *port,
                               struct rtl_watcher *watcher, const struct vcd_term *clock, unsigned sides)
{
    uint32_t lsb;
    struct vcd_wire *wire = vcd_wire_of(&sampler->wires, clock, true, &lsb);
    if (!wire->clock) {
        wire->clock = g_new0(struct vcd_clock, 1);
        wire->clock->awake = g_ptr_array_new();
        g_ptr_array_add(sampler->clocks, wire->clock);
    }
    struct probe *probe = g_new(struct probe, 1);
    *probe = (struct probe){watcher, g_strdup(port->name), wire->clock, sides, false};
    g_ptr_array_add(sampler->probes, probe);
    wake(probe, NULL);
    return probe;
}

static bool is_within_limit(const struct vcd_sampler *sampler, const struct vcd_variable *variable,
                            uint32_t limit)
{
    if (variable->net->width <= limit)
        return true;
    g_autofree char *name = vcd_dotted(variable->scope, variable->name);
    recording_refuse(sampler->queue->recording,
                     "%s: %s has more than the limit of %u bits; leave it out in a map",
                     sampler->queue->recording->name, name, limit);
    return false;
}

static bool are_within_limit(const struct vcd_sampler *sampler, const struct vcd_term *term)
{
    while (term && is_within_limit(sampler, term->variable, RTL_MAX_WIDTH))
        term = term->and;
    return !term;
}

/* A change in it wakes the probes, which end with NULL. */
static struct rtl_signal connect(struct vcd_sampler *sampler, const struct vcd_term *term,
                                 struct probe *const *probes)
{
    if (!term || !are_within_limit(sampler, term))
        return (struct rtl_signal){0};
    uint32_t lsb;
    struct vcd_wire *wire = vcd_wire_of(&sampler->wires, term, false, &lsb);
    for (; probes && *probes; probes++)
        wire->sleepers = g_slist_prepend(wire->sleepers, *probes);
    return vcd_wire_signal(wire, lsb, term->width);
}

static void watch_port(struct vcd_sampler *sampler, struct vcd_port *port)
{
    if (!are_within_limit(sampler, port->clock) || !are_within_limit(sampler, port->pop_clock))
        return;
    struct rtl_watcher *watcher = rtl_design_add(sampler->design, &port->spec);
    struct rtl_spec *spec = rtl_watcher_spec(watcher);
    port->spec = (struct rtl_spec){0};
    struct probe *probes[3] = {
        add_probe(sampler, port, watcher, port->clock, port->pop_clock ? RTL_PUSH_CLOCK : RTL_ONE_CLOCK)};
    if (port->pop_clock)
        probes[1] = add_probe(sampler, port, watcher, port->pop_clock, RTL_POP_CLOCK);
    spec->reset = connect(sampler, port->reset, probes);
    for (enum rtl_channel channel = 0; channel < RTL_CHANNEL_COUNT; channel++) {
        for (enum rtl_field field = 0; field < RTL_FIELD_COUNT; field++) {
            const struct vcd_term *term = port->pins[channel][field];
            if (term && spec->protocol == RTL_AXI && field == RTL_DATA)
                spec->data_width = term->width;
            else
                spec->signals[channel][field] = connect(sampler, term, field <= RTL_READY ? probes : NULL);
        }
    }
}

bool vcd_sampler_watch(struct vcd_sampler *sampler, const struct vcd_choice *choice)
{
    for (guint i = 0; i < choice->ports->len; i++)
        watch_port(sampler, choice->ports->pdata[i]);
    for (guint i = 0;
         i < choice->shown->len && is_within_limit(sampler, choice->shown->pdata[i], VCD_MAX_SHOWN_WIDTH);
         i++)
        g_ptr_array_add(sampler->displays, vcd_display_new(&sampler->wires, choice->shown->pdata[i]));
    return !sampler->queue->recording->refusal;
}

/* ---- Steps */

/* A dump that starts late knows nothing of the time before. */
static void start(struct vcd_sampler *sampler)
{
    struct vcd_queue *queue = sampler->queue;
    g_autoptr(GError) error = NULL;
    sampler->has_started = true;
    sampler->last_edge = queue->tick;
    if (queue->tick)
        vcd_queue_resume(queue);
    if (!rtl_design_start(sampler->design, &queue->output, &error))
        recording_refuse(queue->recording, "%s: %s", queue->recording->name, error->message);
}

static void let_steady_ones_sleep(GPtrArray *awake)
{
    guint kept = 0;
    for (guint i = 0; i < awake->len; i++) {
        struct probe *probe = awake->pdata[i];
        if ((probe->is_awake = !rtl_watcher_is_steady(probe->watcher)))
            awake->pdata[kept++] = probe;
    }
    g_ptr_array_set_size(awake, (gint)kept);
}

static void take_edges(struct vcd_sampler *sampler)
{
    const GPtrArray *changed = sampler->wires.changed;
    for (guint i = 0; i < changed->len; i++) {
        const struct vcd_wire *wire = changed->pdata[i];
        if (!wire->clock || !vcd_wire_rises(wire))
            continue;
        wire->clock->edges++;
        g_ptr_array_add(sampler->risen, wire->clock->awake);
        for (guint j = 0; j < wire->clock->awake->len; j++) {
            const struct probe *probe = wire->clock->awake->pdata[j];
            rtl_design_edge(sampler->design, probe->watcher, probe->sides);
        }
    }
    if (!sampler->risen->len)
        return;
    sampler->last_edge = sampler->queue->tick;
    rtl_design_settle(sampler->design);
    for (guint i = 0; i < sampler->risen->len; i++)
        let_steady_ones_sleep(sampler->risen->pdata[i]);
    g_ptr_array_set_size(sampler->risen, 0);
}

void vcd_sampler_step(struct vcd_sampler *sampler)
{
    GPtrArray *changed = sampler->wires.changed;
    if (!sampler->has_started)
        start(sampler);
    if (!changed->len)
        return;
    vcd_wires_propagate(&sampler->wires);
    if (!sampler->is_paused)
        take_edges(sampler);
    for (guint i = 0; i < changed->len; i++) {
        struct vcd_wire *wire = changed->pdata[i];
        if (!vcd_wire_commit(wire))
            continue;
        if (wire->sleepers)
            g_slist_foreach(wire->sleepers, wake, NULL);
        if (wire->displays && !sampler->is_paused)
            g_slist_foreach(wire->displays, vcd_display_update, sampler->queue);
    }
    g_ptr_array_set_size(changed, 0);
}

void vcd_sampler_set_paused(struct vcd_sampler *sampler, bool is_paused)
{
    if (sampler->is_paused == is_paused)
        return;
    vcd_sampler_step(sampler);
    sampler->is_paused = is_paused;
    sampler->last_edge = sampler->queue->tick;
    if (!is_paused) {
        vcd_queue_resume(sampler->queue);
        g_ptr_array_foreach(sampler->probes, wake, NULL);
        return;
    }
    vcd_queue_pause(sampler->queue);
    /* Out of the backends' sight, since the design dropped nothing. */
    rtl_design_forget(sampler->design);
    g_ptr_array_foreach(sampler->displays, vcd_display_blank, sampler->queue);
}

static void advise(const struct probe *probe, struct recording *recording)
{
    const struct rtl_tally *tally = rtl_watcher_tally(probe->watcher);
    const char *dump = recording->name;
    if (!probe->clock->edges)
        recording_warn(recording, "%s: the clock of %s never rises", dump, probe->name);
    else if (probe->sides != RTL_POP_CLOCK && !tally->has_left_reset)
        recording_warn(recording,
                       "%s: %s never leaves reset; a map can give it another, or none with reset=", dump,
                       probe->name);
    if (probe->sides != RTL_POP_CLOCK && tally->unknown_edges)
        recording_warn(recording, "%s: %s: X or Z in a handshake moved nothing, %" PRIu64 " %s", dump,
                       probe->name, tally->unknown_edges, tally->unknown_edges == 1 ? "time" : "times");
    if (tally->beats && !tally->packets)
        recording_warn(recording, "%s: %s never ends a packet; if it has none, give it tlast= in a map", dump,
                       probe->name);
}

void vcd_sampler_finish(struct vcd_sampler *sampler)
{
    struct vcd_queue *queue = sampler->queue;
    vcd_sampler_step(sampler);
    if (!sampler->displays->len)
        queue->tick = sampler->last_edge;
    queue->output.play(&queue->output, &(struct event){.kind = EVENT_TIME});
    for (guint i = 0; i < sampler->probes->len; i++)
        advise(sampler->probes->pdata[i], queue->recording);
}
