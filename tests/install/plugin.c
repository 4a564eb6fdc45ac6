/* A plugin as a user would write it. It prints each value, after the text of --echo-prefix.
 * TABLE_SIZE and TABLE_ABI make it look as if it had been built against another release. */
#include <simtrack/backend.h>

#include <inttypes.h>
#include <stdio.h>

#ifndef TABLE_SIZE
#define TABLE_SIZE sizeof(simtrack_backend)
#endif
#ifndef TABLE_ABI
#define TABLE_ABI SIMTRACK_BACKEND_ABI
#endif

static bool echo_open(const simtrack_host *host, void **self)
{
    *self = (void *)host;
    return true;
}

static void echo_value(void *stream, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                       double value, uint64_t since)
{
    const simtrack_host *host = stream;
    const char *prefix = host->option(host, "prefix");
    (void)data, (void)since;
    printf("%s%s %" PRIu64 " %g\n", prefix ? prefix : "", node->path, tick, value);
}

static void echo_object(void *stream, const simtrack_object_info *object, simtrack_data *data, uint64_t tick,
                        const simtrack_origin *origin)
{
    (void)stream, (void)data, (void)tick, (void)origin;
    printf("new %s\n", object->kind->text);
}

static void echo_enter(void *stream, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                       const simtrack_stay_info *stay, uint64_t occupancy)
{
    (void)stream, (void)data, (void)stay, (void)occupancy;
    printf("%s %" PRIu64 " enter\n", node->path, tick);
}

const simtrack_backend *simtrack_plugin(void)
{
    static const simtrack_backend_option options[] = {{"prefix", "TEXT", "starts each value's line"}, {0}};
    static const simtrack_backend backend = {
        .size = TABLE_SIZE,
        .abi = TABLE_ABI,
        .name = "echo",
        .help = "prints values",
        .default_level = SIMTRACK_LEVEL_TRACE,
        .options = options,
        .open = echo_open,
        .enter = echo_enter,
        .value = echo_value,
        .object = echo_object,
    };
    return &backend;
}
