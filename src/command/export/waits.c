#include "command/export/waits.h"

#include <string.h>

#include "command/export/periods.h"

struct exported_wait {
    struct period period;
    uint64_t id;
    simtrack_wait_kind kind;
    const char *reason; /* which follows the targets */
    uint32_t target_count;
    const simtrack_node *targets[];
};

static void add_wait(struct tables *tables, const struct period *period)
{
    const struct exported_wait *wait = (const struct exported_wait *)period;
    g_autoptr(GString) names = g_string_new(NULL);
    for (uint32_t i = 0; i < wait->target_count; i++) {
        ADD_ROW(tables, TABLE_WAIT_TARGETS, unsigned_cell(wait->id), path_cell(wait->targets[i]));
        if (wait->targets[i])
            g_string_append(g_string_append(names, names->len ? " or " : ""), wait->targets[i]->path);
    }
    ADD_ROW(tables, TABLE_WAITS, unsigned_cell(wait->id), path_cell(period->node),
            text_cell(wait->kind == SIMTRACK_WAIT_STALLED ? "stalled" : "starved"), text_cell(wait->reason),
            text_cell(names->len ? names->str : NULL), TIMING_CELLS(&period->timing));
}

void export_wait_begin(void *self, const simtrack_node *node, G_GNUC_UNUSED simtrack_data *data,
                       uint64_t tick, const simtrack_wait_info *info)
{
    const struct export_stream *stream = self;
    if (!info->shown || period_goes_on(stream, info->slot_data))
        return;
    size_t targets_size = info->on_count * sizeof(const simtrack_node *);
    struct exported_wait *wait = g_malloc0(sizeof *wait + targets_size + info->reason->length + 1);
    wait->period = (struct period){.add_row = add_wait, .node = node};
    wait->id = ++stream->exporter->wait_count;
    wait->kind = info->kind;
    wait->target_count = info->on_count;
    memcpy(wait->targets, info->on, targets_size);
    wait->reason = memcpy(wait->targets + info->on_count, info->reason->text, info->reason->length);
    period_open(stream, &wait->period, info->slot_data, tick, tick);
}

void export_wait_end(void *self, G_GNUC_UNUSED const simtrack_node *node, G_GNUC_UNUSED simtrack_data *data,
                     uint64_t tick, const simtrack_wait_info *info)
{
    period_close(self, info->slot_data, tick);
}
