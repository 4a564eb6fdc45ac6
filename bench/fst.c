/* GTKWave's FST writer with LZ4, as Verilator uses it. Each entity has three signals: its occupancy, its
 * monitor, and the number of its activity, which is 0 when idle. */
#include <config.h>

#include "failure.h"
#include "writer.h"

#ifdef HAVE_FST
#include <gtkwave/fstapi.h>

enum signal_role { SIGNAL_OCCUPANCY, SIGNAL_MONITOR, SIGNAL_LANE, SIGNALS_PER_ENTITY };
enum { OCCUPANCY_BITS = 16, LANE_BITS = 5 };

struct waves {
    void *file;
    uint64_t *occupancy;
};

/* FST numbers signals from 1, in the order of their creation. */
static fstHandle signal_of(const struct event *event, enum signal_role role)
{
    return 1 + event->entity * SIGNALS_PER_ENTITY + role;
}

static void open_scope(void *file, const char *stem, uint32_t number)
{
    char name[32];
    g_snprintf(name, sizeof name, "%s%u", stem, number);
    fstWriterSetScope(file, FST_ST_VCD_MODULE, name, NULL);
}

static void declare_signals(void *file, uint32_t entities)
{
    fstWriterSetScope(file, FST_ST_VCD_MODULE, "top", NULL);
    for (uint32_t first = 0; first < entities; first += UNITS_PER_CLUSTER) {
        open_scope(file, "cluster", first / UNITS_PER_CLUSTER);
        for (uint32_t unit = 0; unit < MIN(UNITS_PER_CLUSTER, entities - first); unit++) {
            open_scope(file, "unit", unit);
            fstWriterCreateVar(file, FST_VT_VCD_REG, FST_VD_IMPLICIT, OCCUPANCY_BITS, "occupancy", 0);
            fstWriterCreateVar(file, FST_VT_VCD_REAL, FST_VD_IMPLICIT, sizeof(double), "monitor", 0);
            fstWriterCreateVar(file, FST_VT_VCD_REG, FST_VD_IMPLICIT, LANE_BITS, "lane", 0);
            fstWriterSetUpscope(file);
        }
        fstWriterSetUpscope(file);
    }
    fstWriterSetUpscope(file);
}

static void change_time(void *self, uint64_t tick)
{
    fstWriterEmitTimeChange(((struct waves *)self)->file, tick);
}

static void raise_occupancy(void *self, const struct event *event)
{
    struct waves *waves = self;
    fstWriterEmitValueChange64(waves->file, signal_of(event, SIGNAL_OCCUPANCY), OCCUPANCY_BITS,
                               ++waves->occupancy[event->entity]);
}

static void lower_occupancy(void *self, const struct event *event)
{
    struct waves *waves = self;
    fstWriterEmitValueChange64(waves->file, signal_of(event, SIGNAL_OCCUPANCY), OCCUPANCY_BITS,
                               --waves->occupancy[event->entity]);
}

static void change_value(void *self, const struct event *event)
{
    fstWriterEmitValueChange(((struct waves *)self)->file, signal_of(event, SIGNAL_MONITOR), &event->value);
}

static void show_activity(void *self, const struct event *event)
{
    fstWriterEmitValueChange32(((struct waves *)self)->file, signal_of(event, SIGNAL_LANE), LANE_BITS,
                               event->name + 1U);
}

static void show_idle(void *self, const struct event *event)
{
    fstWriterEmitValueChange32(((struct waves *)self)->file, signal_of(event, SIGNAL_LANE), LANE_BITS, 0);
}

static bool write_waves(const struct job *job, GError **error)
{
    struct waves waves = {fstWriterCreate(job->path, 1), job->scratch};
    if (!waves.file)
        return bench_fail(error, "cannot create %s", job->path);
    fstWriterSetPackType(waves.file, FST_WR_PT_LZ4);
    declare_signals(waves.file, job->workload->entities);
    fstWriterEmitTimeChange(waves.file, 0);
    workload_replay(job->workload,
                    (struct handlers){change_time, raise_occupancy, lower_occupancy, change_value,
                                      show_activity, show_idle},
                    &waves);
    fstWriterClose(waves.file);
    return true;
}

/* Events start at tick 1; the reader makes up initial values at 0. */
static void count_change(void *events, uint64_t tick, G_GNUC_UNUSED fstHandle handle,
                         G_GNUC_UNUSED const unsigned char *value)
{
    *(uint64_t *)events += tick > 0;
}

static bool count_changes(const char *path, uint64_t *events, GError **error)
{
    void *reader = fstReaderOpen(path);
    if (!reader)
        return bench_fail(error, "cannot read %s as FST", path);
    *events = 0;
    fstReaderSetFacProcessMaskAll(reader);
    fstReaderIterBlocksSetNativeDoublesOnCallback(reader, 1);
    fstReaderIterBlocks(reader, count_change, events, NULL);
    fstReaderClose(reader);
    return true;
}

const struct writer fst_writer = {write_waves, count_changes};
#else
const struct writer fst_writer = {NULL, NULL};
#endif
