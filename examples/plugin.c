/* A backend for any model to load: it writes each entity's occupancy as CSV. It links against nothing.
 *
 *     cc -shared -fPIC $(pkg-config --cflags simtrack) plugin.c -o csv.so
 *     ./model --plugin ./csv.so --csv-file occupancy.csv
 *
 * The core gives it --csv-filter, --csv-from and the rest of the options that every backend has. */
#include <errno.h>
#include <inttypes.h>
#include <simtrack/backend.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct csv {
    const simtrack_host *host;
    FILE *file;
    uint64_t min;
    bool stopping;
};

/* Only checks. The file waits for `start`, since another backend may yet refuse its options. */
static bool csv_open(const simtrack_host *host, void **self)
{
    uint64_t min = 0;
    if (!host->number(host, "min", false, &min))
        return false;
    struct csv *csv = malloc(sizeof *csv);
    if (!csv) {
        host->fail(host, "out of memory");
        return false;
    }
    *csv = (struct csv){.host = host, .min = min};
    *self = csv;
    return true;
}

static bool cannot_write(const struct csv *csv)
{
    csv->host->fail(csv->host, "cannot write '%s': %s", csv->host->file, strerror(errno));
    return false;
}

static bool csv_start(void *self)
{
    struct csv *csv = self;
    csv->file = strcmp(csv->host->file, "-") == 0 ? stdout : fopen(csv->host->file, "w");
    if (!csv->file)
        return cannot_write(csv);
    fputs("tick,path,occupancy\n", csv->file);
    return true;
}

static bool csv_flush(void *self)
{
    const struct csv *csv = self;
    return (fflush(csv->file) == 0 && !ferror(csv->file)) || cannot_write(csv);
}

static bool csv_close(void *self, const simtrack_run *run)
{
    (void)run;
    return csv_flush(self);
}

static void csv_free(void *self)
{
    struct csv *csv = self;
    if (csv->file && csv->file != stdout)
        fclose(csv->file);
    free(csv);
}

/* Where recording stops, the core ends all that is open. That is nothing the model did. */
static void csv_cut(void *self, const simtrack_cut *cut)
{
    struct csv *csv = self;
    csv->stopping = cut->step == SIMTRACK_CUT_STOPPING;
}

static void write_row(const struct csv *csv, const simtrack_node *node, uint64_t tick, uint64_t occupancy)
{
    if (csv->stopping || occupancy == SIMTRACK_UNKNOWN_OCCUPANCY || occupancy < csv->min)
        return;
    fprintf(csv->file, "%" PRIu64 ",\"", tick);
    for (const char *c = node->path; *c; c++) {
        if (*c == '"')
            fputc('"', csv->file);
        fputc(*c, csv->file);
    }
    fprintf(csv->file, "\",%" PRIu64 "\n", occupancy);
}

static void csv_count(void *self, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                      uint64_t occupancy, int64_t change)
{
    (void)data;
    (void)change;
    write_row(self, node, tick, occupancy);
}

static void csv_move(void *self, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                     const simtrack_stay_info *stay, uint64_t occupancy)
{
    (void)data;
    (void)stay;
    write_row(self, node, tick, occupancy);
}

const simtrack_backend *simtrack_plugin(void)
{
    static const simtrack_backend_option options[] = {{"min", "N", "leave out occupancies below N"}, {0}};
    static const simtrack_backend backend = {
        .size = sizeof backend,
        .abi = SIMTRACK_BACKEND_ABI,
        .name = "csv",
        .help = "write occupancy as CSV",
        .default_file = "occupancy.csv",
        .default_level = SIMTRACK_LEVEL_TRACE,
        .options = options,
        .open = csv_open,
        .start = csv_start,
        .flush = csv_flush,
        .close = csv_close,
        .free = csv_free,
        .cut = csv_cut,
        .occupancy = csv_count,
        .enter = csv_move,
        .exit = csv_move,
    };
    return &backend;
}
