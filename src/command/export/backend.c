#include "command/export/backend.h"

#include "command/export/activities.h"
#include "command/export/nodes.h"
#include "command/export/objects.h"
#include "command/export/periods.h"
#include "command/export/points.h"
#include "command/export/run.h"
#include "command/export/stays.h"
#include "command/export/waits.h"

static void *stream_open(void *self, const simtrack_partition_info *partition)
{
    struct exporter *exporter = self;
    const struct export_stream *parent =
        partition->index ? exporter->streams->pdata[partition->parent] : NULL;
    struct export_stream *stream = g_new(struct export_stream, 1);
    *stream =
        (struct export_stream){.exporter = exporter,
                               .tables = &exporter->tables,
                               .time = parent ? parent->time : (struct recorded_time){.goes_on = true},
                               .clock_end = NO_TICK,
                               .clock_ticks = NO_TICK,
                               .metadata = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    g_ptr_array_add(exporter->streams, stream);
    return stream;
}

static void stream_close(void *self, uint64_t tick)
{
    ((struct export_stream *)self)->last_tick = tick;
}

static void stream_free(void *self)
{
    g_hash_table_unref(((struct export_stream *)self)->metadata);
    g_free(self);
}

static bool exporter_open(const simtrack_host *host, void **self)
{
    const struct export_target *target = host->user;
    g_autoptr(GError) error = NULL;
    void *writer = target->format->open(target->path, target->staging, &error);
    if (!writer) {
        host->fail(host, "%s", error->message);
        return false;
    }
    struct exporter *exporter = g_new(struct exporter, 1);
    *exporter =
        (struct exporter){.tables = {.host = host, .format = target->format, .writer = writer},
                          .streams = g_ptr_array_new_with_free_func(stream_free),
                          .nodes = g_ptr_array_new_with_free_func(g_free),
                          .connections = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    *self = exporter;
    return true;
}

static bool exporter_close(void *self, const simtrack_run *run)
{
    struct exporter *exporter = self;
    struct tables *tables = &exporter->tables;
    periods_finish(exporter, export_run_finish(exporter, run));
    export_nodes_finish(exporter);
    if (!tables->error && tables->format->finish(tables->writer, &tables->error))
        return true;
    tables->host->fail(tables->host, "%s", tables->error->message);
    return false;
}

static void exporter_free(void *self)
{
    struct exporter *exporter = self;
    exporter->tables.format->free(exporter->tables.writer);
    g_clear_error(&exporter->tables.error);
    periods_free(exporter);
    g_ptr_array_unref(exporter->streams);
    g_ptr_array_unref(exporter->nodes);
    g_hash_table_unref(exporter->connections);
    g_free(exporter);
}

const simtrack_backend export_backend = {
    .size = sizeof(simtrack_backend),
    .abi = SIMTRACK_BACKEND_ABI,
    .name = "export",
    .default_level = SIMTRACK_LEVEL_TRACE,
    .open = exporter_open,
    .close = exporter_close,
    .free = exporter_free,
    .stream_open = stream_open,
    .stream_close = stream_close,
    .cut = export_cut,
    .node = export_node,
    .capacity = export_capacity,
    .connect = export_connect,
    .metadata = export_metadata,
    .log = export_log,
    .occupancy = export_occupancy,
    .enter = export_enter,
    .exit = export_exit,
    .value = export_value,
    .begin = export_begin,
    .end = export_end,
    .instant = export_instant,
    .span = export_span,
    .group = export_group,
    .object = export_object,
    .object_arg = export_object_arg,
    .object_end = export_object_end,
    .object_release = export_object_release,
    .clock_end = export_clock_end,
    .wait_begin = export_wait_begin,
    .wait_end = export_wait_end,
    .late = export_late,
    .add = export_add,
    .sample = export_sample,
};
