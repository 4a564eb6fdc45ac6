#include "command/export/periods.h"

static void finish(struct exporter *exporter, struct period *period, uint64_t until)
{
    period->timing.seen_until = MAX(until, period->timing.seen_from);
    period->add_row(&exporter->tables, period);
    g_queue_unlink(&exporter->open_periods, &period->link);
    g_free(period);
}

void period_open(const struct export_stream *stream, struct period *period, simtrack_data *slot,
                 uint64_t begin, uint64_t seen_from)
{
    period->link = (GList){.data = period};
    period->timing = (struct timing){
        .begin = stream->is_cutting ? NO_TICK : begin, .end = NO_TICK, .seen_from = seen_from};
    g_queue_push_tail_link(&stream->exporter->open_periods, &period->link);
    slot->pointer = period;
}

bool period_goes_on(const struct export_stream *stream, const simtrack_data *slot)
{
    return stream->is_handing_over && slot->pointer;
}

void period_close(const struct export_stream *stream, simtrack_data *slot, uint64_t end)
{
    if (stream->is_handing_over || !slot->pointer)
        return;
    struct period *period = g_steal_pointer(&slot->pointer);
    period->timing.end = stream->is_cutting ? NO_TICK : end;
    finish(stream->exporter, period, end);
}

void periods_finish(struct exporter *exporter, uint64_t until)
{
    while (exporter->open_periods.head)
        finish(exporter, exporter->open_periods.head->data, until);
}

void periods_free(struct exporter *exporter)
{
    while (exporter->open_periods.head)
        g_free(g_queue_pop_head_link(&exporter->open_periods)->data);
}
