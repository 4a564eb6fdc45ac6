#include "text/write/waits.h"

/* So that a line stays within the limits of a commit and of the reader. */
#define TARGETS_PER_LINE 16U

/* A wait that is not written. Its slot's word points to it, and its reason follows its targets. */
struct hidden_wait {
    GList link;
    simtrack_wait_info info;
    simtrack_label reason;
    const simtrack_node *on[];
};

static void hide(struct text_node *waiter, const simtrack_wait_info *wait)
{
    size_t targets_size = wait->on_count * sizeof(simtrack_node *);
    struct hidden_wait *hidden = g_malloc(sizeof *hidden + targets_size + wait->reason->length + 1);
    *hidden = (struct hidden_wait){.link.data = hidden, .info = *wait};
    hidden->info.on = memcpy((void *)hidden->on, (const void *)wait->on, targets_size);
    hidden->info.reason = &hidden->reason;
    hidden->reason.text =
        memcpy((char *)hidden->on + targets_size, wait->reason->text, (size_t)wait->reason->length + 1);
    wait->slot_data->pointer = hidden;
    g_queue_push_tail_link(&waiter->hidden_waits, &hidden->link);
}

static char *spell_targets(struct text_stream *stream, char *out, const simtrack_node *const *on,
                           size_t count)
{
    for (size_t i = 0; i < count; i++)
        out = on[i] ? line_path(spell(out, " on="), text_stream_node(stream, on[i])) : spell(out, " on=\"\"");
    return out;
}

/* Adds the targets that have hidden waits to `reached`. */
static void write_lines(struct text_stream *stream, const simtrack_node *node, uint64_t tick,
                        const simtrack_wait_info *wait, GQueue *reached)
{
    const struct text_node *waiter = line_mention(stream, node, tick);
    const simtrack_node *const *on = wait->on;
    size_t count = wait->on_count == 1 && !on[0] ? 0 : wait->on_count;
    for (size_t i = 0; i < count; i++) {
        struct text_node *target = on[i] ? line_mention(stream, on[i], tick) : NULL;
        if (target && !target->waiters++ && target->hidden_waits.length)
            g_queue_push_tail(reached, target);
    }
    for (; count > TARGETS_PER_LINE; count -= TARGETS_PER_LINE, on += TARGETS_PER_LINE)
        text_commit(stream,
                    spell_targets(stream, spell(line_path(line_stamp(stream, tick), waiter), " targets"), on,
                                  TARGETS_PER_LINE));
    char *out = line_path(line_stamp(stream, tick), waiter);
    out = spell_word(wait->slot ? spell(out, " wait ") : spell(out, " block "), wait->reason->text);
    if (wait->slot)
        out = spell_field(out, " key=", wait->slot);
    if (wait->kind == SIMTRACK_WAIT_STARVED)
        out = spell(out, " starved=yes");
    text_commit(stream, spell_targets(stream, out, on, count));
    wait->slot_data->pointer = NULL;
}

void write_wait_begin(void *stream, const simtrack_node *node, G_GNUC_UNUSED simtrack_data *data,
                      uint64_t tick, const simtrack_wait_info *wait)
{
    struct text_node *waiter = text_stream_node(stream, node);
    if (!wait->shown && !waiter->waiters) {
        hide(waiter, wait);
        return;
    }
    GQueue reached = G_QUEUE_INIT;
    write_lines(stream, node, tick, wait, &reached);
    for (struct text_node *link; (link = g_queue_pop_head(&reached));) {
        while (link->hidden_waits.head) {
            struct hidden_wait *hidden = g_queue_pop_head_link(&link->hidden_waits)->data;
            write_lines(stream, link->node, tick, &hidden->info, &reached);
            g_free(hidden);
        }
    }
}

void write_wait_end(void *stream, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                    const simtrack_wait_info *wait)
{
    struct hidden_wait *hidden = wait->slot_data->pointer;
    if (hidden) {
        g_queue_unlink(&text_stream_node(stream, node)->hidden_waits, &hidden->link);
        g_free(hidden);
        return;
    }
    for (uint32_t i = 0; i < wait->on_count; i++)
        if (wait->on[i])
            text_stream_node(stream, wait->on[i])->waiters--;
    char *out = line_start(stream, node, data, tick);
    text_commit(stream, wait->slot ? spell_field(out, " unwait key=", wait->slot) : spell(out, " unblock"));
}
