/* The yardsticks that need no library: the driver alone, the memcpy limit, and fprintf. */
#include "failure.h"
#include "writer.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { STREAM_BUFFER_BYTES = 64 * 1024, COPY_BUFFER_EVENTS = 16 * 1024 };

FILE *stream_create(const char *path, GError **error)
{
    static char buffer[STREAM_BUFFER_BYTES];
    FILE *stream = fopen(path, "wb");
    if (stream)
        setvbuf(stream, buffer, _IOFBF, sizeof buffer);
    else
        (void)bench_fail(error, "cannot create %s: %s", path, g_strerror(errno));
    return stream;
}

bool stream_close(FILE *stream, GError **error)
{
    bool written = !ferror(stream);
    return (fclose(stream) == 0 && written) || bench_fail(error, "cannot write: %s", g_strerror(errno));
}

bool count_lines(const char *path, bool (*is_event)(const char *line), uint64_t *events, GError **error)
{
    FILE *stream = fopen(path, "r");
    if (!stream)
        return bench_fail(error, "cannot read %s: %s", path, g_strerror(errno));
    char *line = NULL;
    size_t capacity = 0;
    for (*events = 0; getline(&line, &capacity, stream) > 0;)
        *events += !is_event || is_event(line);
    free(line);
    fclose(stream);
    return true;
}

/* ---- The driver alone. Each handler is different, or the compiler would drop the choice among them. */

static void skip_time(G_GNUC_UNUSED void *self, uint64_t tick)
{
    __asm__ volatile("" : : "r"(tick));
}

#define DEFINE_SKIP(name, kind) \
    static void name(G_GNUC_UNUSED void *self, const struct event *event) \
    { \
        __asm__ volatile("" : : "r"(event->entity), "i"(kind)); \
    }
DEFINE_SKIP(skip_enter, EVENT_ENTER)
DEFINE_SKIP(skip_exit, EVENT_EXIT)
DEFINE_SKIP(skip_value, EVENT_VALUE)
DEFINE_SKIP(skip_begin, EVENT_BEGIN)
DEFINE_SKIP(skip_end, EVENT_END)

static bool write_nothing(const struct job *job, G_GNUC_UNUSED GError **error)
{
    workload_replay(job->workload,
                    (struct handlers){skip_time, skip_enter, skip_exit, skip_value, skip_begin, skip_end},
                    NULL);
    return true;
}

const struct writer empty_writer = {write_nothing, NULL};

/* ---- The limit: 16 bytes copied for each event, with no look at its kind. */

G_STATIC_ASSERT(sizeof(struct event) == 16);

static bool write_copies(const struct job *job, GError **error)
{
    static struct event buffer[COPY_BUFFER_EVENTS];
    FILE *stream = stream_create(job->path, error);
    if (!stream)
        return false;
    setvbuf(stream, NULL, _IONBF, 0);
    size_t used = 0;
    for (uint64_t i = 0; i < job->workload->count; i++) {
        buffer[used++] = job->workload->events[i];
        if (used == COPY_BUFFER_EVENTS) {
            fwrite(buffer, sizeof *buffer, used, stream);
            used = 0;
        }
    }
    fwrite(buffer, sizeof *buffer, used, stream);
    return stream_close(stream, error);
}

static bool count_copies(const char *path, uint64_t *events, GError **error)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return bench_fail(error, "cannot read %s: %s", path, g_strerror(errno));
    *events = (uint64_t)status.st_size / sizeof(struct event);
    return true;
}

const struct writer memcpy_writer = {write_copies, count_copies};

/* ---- One short line for each event, with numbers in place of paths. */

struct printer {
    FILE *stream;
    const struct workload *workload;
    uint64_t tick;
};

static void print_time(void *self, uint64_t tick)
{
    ((struct printer *)self)->tick = tick;
}

static void print_enter(void *self, const struct event *event)
{
    struct printer *printer = self;
    fprintf(printer->stream, "%" PRIu64 " in %u\n", printer->tick, event->entity);
}

static void print_exit(void *self, const struct event *event)
{
    struct printer *printer = self;
    fprintf(printer->stream, "%" PRIu64 " out %u\n", printer->tick, event->entity);
}

static void print_value(void *self, const struct event *event)
{
    struct printer *printer = self;
    fprintf(printer->stream, "%" PRIu64 " = %u %g\n", printer->tick, event->entity, event->value);
}

static void print_begin(void *self, const struct event *event)
{
    struct printer *printer = self;
    fprintf(printer->stream, "%" PRIu64 " do %u %s\n", printer->tick, event->entity,
            printer->workload->names[event->name]);
}

static void print_end(void *self, const struct event *event)
{
    struct printer *printer = self;
    fprintf(printer->stream, "%" PRIu64 " end %u\n", printer->tick, event->entity);
}

static bool write_lines(const struct job *job, GError **error)
{
    struct printer printer = {stream_create(job->path, error), job->workload, 0};
    if (!printer.stream)
        return false;
    workload_replay(
        job->workload,
        (struct handlers){print_time, print_enter, print_exit, print_value, print_begin, print_end},
        &printer);
    return stream_close(printer.stream, error);
}

static bool count_all_lines(const char *path, uint64_t *events, GError **error)
{
    return count_lines(path, NULL, events, error);
}

const struct writer fprintf_writer = {write_lines, count_all_lines};
