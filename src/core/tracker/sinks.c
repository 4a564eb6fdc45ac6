#include "core/tracker/sinks.h"

#include <string.h>

#include "core/entities/node.h"
#include "core/tracker/timers.h"
#include "perfetto/write/short_events.h"

static void request_cut(const simtrack_partition_info *info, bool urgent)
{
    const struct sink *sink = (const struct sink *)info;
    simtrack_tracker *partition = sink->partition;
    partition->cut_requests |= sink->bit;
    partition->interrupted |= urgent;
    sinks_refresh(partition);
}

simtrack_data *sink_make_words(const struct sink *sink, simtrack_data **words)
{
    return *words = g_new0(simtrack_data, sink->partition->run->backend_count - ANY_SEAT);
}

void sinks_refresh(simtrack_tracker *partition)
{
    struct sink *sink;
    partition->seated = 0;
    FOR_EACH_SINK (sink, partition, all_sinks(partition->run)) {
        sink->recording_until = partition->recording & sink->bit ? sink->backend->config->until : 0;
        if (sink->index < ANY_SEAT && !sink->lock && partition->seated == sink->bit - 1)
            partition->seated |= sink->bit;
    }
    const struct sink *first = sinks_of(partition);
    bool is_on = (partition->recording & 1) && !first->lock && !partition->interrupted;
    partition->fast = is_on ? (struct fast_path){first->ops, first->stream, NULL} : (struct fast_path){0};
    if (is_on && first->backend->config->offer.original == &perfetto_backend)
        partition->fast.encoder = first->stream;
    timers_update_due(partition);
}

void sinks_open(simtrack_tracker *partition, simtrack_tracker *parent)
{
    struct run *run = partition->run;
    for (unsigned i = 0; i < run->backend_count; i++) {
        struct backend *backend = &run->backends[i];
        struct sink *sink = &sinks_of(partition)[i];
        *sink = (struct sink){
            .info = {partition->index, parent ? parent->index : 0, &partition->root->info, partition->now,
                     request_cut},
            .ops = parent ? sinks_of(parent)[i].ops : backend->ops,
            .stream = backend->self,
            .backend = backend,
            .partition = partition,
            .index = i,
            .bit = UINT64_C(1) << i,
            .from = backend->config->from,
            .filters = parent ? filter_set_copy(sinks_of(parent)[i].filters)
                              : filter_set_new(backend->config->filters),
            .declared = g_byte_array_new(),
            .started_at = parent ? sinks_of(parent)[i].started_at : 0,
            .stopped_at = parent ? sinks_of(parent)[i].stopped_at : 0,
        };
        if (parent && !backend->ops->stream_open)
            sink->lock = sinks_of(parent)[i].lock = &backend->lock;
        if (backend_config_traces(backend->config))
            partition->tracing |= sink->bit;
        if (!backend->ops->wait_begin)
            partition->block_only |= sink->bit;
        if (!parent && backend->config->starts_paused)
            partition->paused |= sink->bit;
    }
    for (unsigned i = 0; i < run->backend_count; i++) {
        struct sink *sink = &sinks_of(partition)[i];
        if (!sink->backend->ops->stream_open)
            continue;
        g_rec_mutex_lock(&sink->backend->lock);
        sink->stream = sink->backend->ops->stream_open(sink->backend->self, &sink->info);
        g_rec_mutex_unlock(&sink->backend->lock);
    }
}

void sinks_wake(simtrack_tracker *partition, uint64_t next)
{
    struct sink *sink;
    partition->alarm = UINT64_MAX;
    FOR_EACH_SINK (sink, partition, all_sinks(partition->run)) {
        const struct traits *traits = &sink->backend->config->offer.traits;
        if (next >= sink->alarm || next == partition->now)
            sink->alarm = traits->wake ? traits->wake(sink->stream, partition->now, next) : UINT64_MAX;
        partition->alarm = MIN(partition->alarm, sink->alarm);
    }
    timers_update_due(partition);
}

uint64_t sinks_named(const struct run *run, const char *backend)
{
    for (unsigned i = 0; backend && i < run->backend_count; i++)
        if ((run->model_sinks >> i & 1) && offer_is_called(&run->backends[i].config->offer, backend))
            return UINT64_C(1) << i;
    return backend ? 0 : run->model_sinks;
}

void sinks_free(simtrack_tracker *partition)
{
    for (unsigned i = 0; i < partition->run->backend_count; i++) {
        filter_set_free(sinks_of(partition)[i].filters);
        g_byte_array_unref(sinks_of(partition)[i].declared);
    }
}

void *simtrack_backend_stream(simtrack_tracker *tracker, const char *name)
{
    struct sink *sink;
    FOR_EACH_SINK (sink, tracker, tracker && name ? tracker->run->model_sinks : 0)
        if (!strcmp(sink->backend->ops->name, name))
            return sink->stream;
    return NULL;
}
