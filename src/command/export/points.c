#include "command/export/points.h"

#include "base/units.h"

static void add_value(const struct export_stream *stream, const simtrack_node *monitor, uint64_t tick,
                      double value, const char *kind, struct cell amount)
{
    ADD_ROW(stream->tables, TABLE_VALUES, path_cell(monitor), unsigned_cell(tick), real_cell(value),
            text_cell(stream->is_cutting ? "restated" : kind), stream->is_cutting ? NULL_CELL : amount);
}

void export_value(void *self, const simtrack_node *node, G_GNUC_UNUSED simtrack_data *data,
                  G_GNUC_UNUSED uint64_t tick, double value, uint64_t since)
{
    add_value(self, node, since, value, "set", NULL_CELL);
}

void export_add(void *self, const simtrack_node *node, G_GNUC_UNUSED simtrack_data *data, uint64_t tick,
                double value, double amount)
{
    add_value(self, node, tick, value, "add", real_cell(amount));
}

void export_sample(void *self, const simtrack_node *node, G_GNUC_UNUSED simtrack_data *data, uint64_t tick,
                   double value)
{
    add_value(self, node, tick, value, "sample", NULL_CELL);
}

void export_log(void *self, const simtrack_node *node, G_GNUC_UNUSED simtrack_data *data, uint64_t tick,
                simtrack_level level, const char *text)
{
    const struct export_stream *stream = self;
    ADD_ROW(stream->tables, TABLE_MESSAGES, path_cell(node), unsigned_cell(tick),
            text_cell(level_name(level)), text_cell(text));
}
