#include "command/export/stays.h"

#include "command/export/nodes.h"
#include "command/export/objects.h"
#include "command/export/periods.h"

struct exported_stay {
    struct period period;
    uint64_t object;
    const simtrack_node *came_from;
};

static void add_stay(struct tables *tables, const struct period *period)
{
    const struct exported_stay *stay = (const struct exported_stay *)period;
    ADD_ROW(tables, TABLE_STAYS, id_cell(stay->object), path_cell(period->node),
            TIMING_CELLS(&period->timing), path_cell(stay->came_from));
}

static void open_stay(const struct export_stream *stream, const simtrack_node *node, uint64_t tick,
                      const simtrack_stay_info *info, uint64_t seen_from)
{
    struct exported_stay *stay = g_new(struct exported_stay, 1);
    *stay = (struct exported_stay){{.add_row = add_stay, .node = node},
                                   info->object->id,
                                   export_object_moves(stream, info->object_data, node, tick)};
    period_open(stream, &stay->period, info->slot_data, info->since, seen_from);
}

void export_enter(void *self, const simtrack_node *node, G_GNUC_UNUSED simtrack_data *data, uint64_t tick,
                  const simtrack_stay_info *stay, G_GNUC_UNUSED uint64_t occupancy)
{
    if (!period_goes_on(self, stay->slot_data))
        open_stay(self, node, tick, stay, tick);
}

void export_exit(void *self, G_GNUC_UNUSED const simtrack_node *node, G_GNUC_UNUSED simtrack_data *data,
                 uint64_t tick, const simtrack_stay_info *stay, G_GNUC_UNUSED uint64_t occupancy)
{
    period_close(self, stay->slot_data, tick);
}

void export_occupancy(void *self, const simtrack_node *node, G_GNUC_UNUSED simtrack_data *data, uint64_t tick,
                      uint64_t occupancy, int64_t change)
{
    const struct export_stream *stream = self;
    if (!stream->is_handing_over)
        ADD_ROW(stream->tables, TABLE_COUNTS, path_cell(node), unsigned_cell(tick), signed_cell(change),
                unsigned_cell_if(occupancy != SIMTRACK_UNKNOWN_OCCUPANCY, occupancy));
}

/* The occupancy that comes with it is that of now, and not of the tick that it tells of. */
void export_late(void *self, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                 simtrack_late_kind kind, const simtrack_stay_info *stay, uint64_t until,
                 G_GNUC_UNUSED uint64_t occupancy)
{
    const struct export_stream *stream = self;
    uint64_t in_sight_from = export_node_in_sight_from(stream, data);
    uint64_t seen_from = MAX(stay->since, in_sight_from);
    if (kind == SIMTRACK_LATE_STAY && until < seen_from)
        return;
    if (kind != SIMTRACK_LATE_EXIT && stay->object)
        open_stay(stream, node, tick, stay, seen_from);
    else if (kind != SIMTRACK_LATE_EXIT)
        export_occupancy(self, node, data, seen_from, SIMTRACK_UNKNOWN_OCCUPANCY, 1);
    if (kind != SIMTRACK_LATE_ENTER && stay->object)
        period_close(stream, stay->slot_data, until);
    else if (kind != SIMTRACK_LATE_ENTER)
        export_occupancy(self, node, data, MAX(until, in_sight_from), SIMTRACK_UNKNOWN_OCCUPANCY, -1);
}
