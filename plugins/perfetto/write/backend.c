/* The perfetto backend's table, and its life from open to close. */
#include <errno.h>
#include <inttypes.h>
#include <unistd.h>

#include "perfetto/perfetto.h"
#include "perfetto/write/counters.h"
#include "perfetto/write/durable.h"
#include "perfetto/write/late_stays.h"
#include "perfetto/write/numbered.h"
#include "perfetto/write/parts.h"
#include "perfetto/write/restarts.h"
#include "perfetto/write/ring.h"
#include "perfetto/write/sections.h"
#include "perfetto/write/slices.h"
#include "perfetto/write/stays.h"
#include "perfetto/write/structure.h"
#include "perfetto/write/triggers.h"
#include "perfetto/write/waits.h"

#define COMFORTABLE_TRACKS 10000
#define COMFORTABLE_EVENTS 20000000

static bool is_first_time(atomic_bool *told)
{
    return !*told && !atomic_exchange(told, true);
}

void recorder_speak_up(struct recorder *recorder)
{
    const simtrack_host *host = recorder->host;
    const struct file_context *context = &recorder->context;
    if (context->error && is_first_time(&recorder->told_of_failure))
        host->write_failed(host, "cannot write '%s': %s; the run goes on, but its trace ends here",
                           context->error_path, output_error_text(context->error));
    if (recorder->tracks_shown > COMFORTABLE_TRACKS && is_first_time(&recorder->told_of_tracks))
        host->warn(host, "warning: the trace has more than 10,000 tracks, which the Perfetto UI loads badly; "
                         "`simtrack open` "
                         "shows an overview of it, and --perfetto-filter-regex keeps one subsystem");
    if (recorder->events_shown > COMFORTABLE_EVENTS && !context->error &&
        is_first_time(&recorder->told_of_events))
        host->warn(host,
                   "warning: the trace has more than 20 million events, which the Perfetto UI loads badly; "
                   "`simtrack open` shows an overview of it, and --perfetto-rollover, or --perfetto-from and "
                   "--perfetto-until, keep it smaller");
}

static bool check_writes(struct recorder *recorder)
{
    const struct file_context *context = &recorder->context;
    recorder_speak_up(recorder);
    if (context->error)
        recorder->host->fail(recorder->host, "cannot write '%s': %s; %" PRIu64 " events were dropped",
                             context->error_path, output_error_text(context->error),
                             (uint64_t)context->dropped_events);
    return !context->error;
}

/* ---- On the writer's thread */

static void take_chunk(G_GNUC_UNUSED void *self, const struct chunk *chunk)
{
    struct encoder *encoder = chunk->owner;
    if (encoder->ring)
        ring_store(encoder, chunk);
    else
        restarts_count_stored(encoder, trace_file_append(encoder->file, encoder->partition->index, chunk));
}

static void show_chunk(G_GNUC_UNUSED void *self, const struct chunk *chunk)
{
    struct encoder *encoder = chunk->owner;
    trace_file_show(encoder->file, encoder->partition->index, chunk);
}

static bool resolve_tails(void *self, bool may_replace)
{
    struct recorder *recorder = self;
    may_replace &= !recorder->context.error;
    for (const struct trace_file *file = recorder->files; file; file = file->older)
        may_replace &= tail_can_be_replaced(&file->tail);
    for (struct trace_file *file = recorder->files; file && !may_replace; file = file->older)
        trace_file_keep(file);
    return may_replace;
}

static void settle_tails(void *self)
{
    for (struct trace_file *file = ((struct recorder *)self)->files; file; file = file->older)
        trace_file_settle(file);
}

static void catch_up(void *self)
{
    writer_catch_up(((struct recorder *)self)->writer);
}

/* A crash is a trigger too, and so is one whose dump could not be written before the end. */
static void end_rings(struct recorder *recorder, const simtrack_run *run)
{
    bool is_orderly = run->ending == SIMTRACK_ENDING_CLOSE || run->ending == SIMTRACK_ENDING_EXIT;
    if (recorder->settings.dumps_only && is_orderly && !triggers_are_due(recorder))
        unlink(recorder->numbered_base);
    else
        rings_write(recorder, recorder->files, 0);
}

static void note_rescue(void *self, const void *note)
{
    static const Pftrace__Ending__Cause causes[] = {[SIMTRACK_ENDING_EXIT] = CAUSE(EXIT),
                                                    [SIMTRACK_ENDING_SIGNAL] = CAUSE(SIGNAL),
                                                    [SIMTRACK_ENDING_POSSIBLE] = CAUSE(HANDLER)};
    struct recorder *recorder = self;
    const simtrack_run *run = note;
    for (struct trace_file *file = recorder->files; file && file->output.fd >= 0; file = file->older) {
        if (recorder->settings.ring)
            end_rings(recorder, run);
        trace_file_note(file, causes[run->ending], run);
    }
}

static void start_file(void *self, G_GNUC_UNUSED void *argument)
{
    trace_file_start(((struct recorder *)self)->files);
}

static void finish_files(void *self, void *run)
{
    struct recorder *recorder = self;
    for (struct encoder *encoder = recorder->encoders; encoder; encoder = encoder->next)
        if (encoder->region)
            region_finish(encoder);
    if (recorder->settings.ring)
        end_rings(recorder, run);
    for (struct trace_file *file = recorder->files; file; file = file->older)
        trace_file_finish(file, CAUSE(CLOSE), run);
}

/* ---- On the model's */

static void recorder_free(void *self)
{
    struct recorder *recorder = self;
    writer_free(recorder->writer);
    for (struct encoder *encoder = recorder->encoders, *next; encoder; encoder = next) {
        next = encoder->next;
        encoder_free(encoder);
    }
    for (struct trace_file *file = recorder->files, *older; file; file = older) {
        older = file->older;
        trace_file_free(file);
    }
    g_clear_pointer(&recorder->stale_paths, g_ptr_array_unref);
    g_free(recorder->numbered_base);
    triggers_free(recorder->triggers);
    file_context_clear(&recorder->context);
    pthread_mutex_destroy(&recorder->lock);
    g_free(recorder);
}

static bool suits_file(const simtrack_host *host, const struct settings *settings)
{
    const char *option = settings_file_option(settings);
    if (!option || !output_path_is_stream(host->file))
        return true;
    host->fail(host, "--perfetto-%s needs a regular file, which '%s' is not", option, host->file);
    return false;
}

static bool cannot_claim(const simtrack_host *host, const char *path, int error)
{
    host->fail(host, "--perfetto-file: cannot write '%s': %s", path, output_error_text(error));
    return false;
}

static bool find_stale_files(struct recorder *recorder)
{
    const char *file = recorder->host->file;
    /* Then the numbered files are the dumps of a live ring. */
    if (output_path_is_locked(file))
        return cannot_claim(recorder->host, file, EWOULDBLOCK);
    recorder->numbered_base = absolute_path(file);
    GPtrArray *paths = recorder->stale_paths = numbered_traces(file);
    for (guint i = 0; i < paths->len; i++)
        if (output_path_is_locked(paths->pdata[i]))
            return cannot_claim(recorder->host, paths->pdata[i], EWOULDBLOCK);
    return true;
}

static bool claim_first_file(struct recorder *recorder)
{
    const simtrack_host *host = recorder->host;
    const struct settings *settings = &recorder->settings;
    if ((settings->rollover || settings->ring) && !find_stale_files(recorder))
        return false;
    g_autofree char *path = settings->rollover ? numbered_path(host->file, 1) : g_strdup(host->file);
    int error;
    struct trace_file *file = trace_file_new(&recorder->context, path, &error);
    if (!file)
        return cannot_claim(host, path, error);
    file->part = settings->rollover ? 1 : 0;
    recorder->files = file;
    if (settings->durable && (error = region_try_mapping(&file->output))) {
        host->fail(
            host,
            "--perfetto-durable: cannot map '%s': %s; choose another file system, or leave the option out",
            path, g_strerror(error));
        return false;
    }
    if (!file->output.is_standard_stream || !isatty(file->output.fd))
        return true;
    host->fail(host, "--perfetto-file: '%s' is a terminal, and a trace is binary; redirect it", path);
    return false;
}

static struct consumer consumer_of(struct recorder *recorder)
{
    static const struct previewer previewer = {show_chunk, resolve_tails, settle_tails};
    bool has_tail = recorder->files->tail.output;
    return (struct consumer){
        recorder, take_chunk, note_rescue, has_tail ? catch_up : NULL, has_tail ? &previewer : NULL, false};
}

static bool recorder_open(const simtrack_host *host, void **self)
{
    struct settings settings;
    if (!settings_read(host, &settings) || !suits_file(host, &settings))
        return false;
    struct recorder *recorder = g_new0(struct recorder, 1);
    recorder->host = host;
    recorder->settings = settings;
    recorder->triggers = triggers_new(&settings);
    pthread_mutex_init(&recorder->lock, NULL);
    file_context_init(&recorder->context, host, &recorder->settings);
    if (claim_first_file(recorder)) {
        recorder->writer = writer_new(consumer_of(recorder));
        if (!recorder->writer)
            host->fail(host, "cannot start the perfetto backend's thread: %s", g_strerror(errno));
    }
    if (!recorder->writer) {
        recorder_free(recorder);
        return false;
    }
    *self = recorder;
    return true;
}

/* A write error here is like any later one: it does not stop the model. */
static bool recorder_start(void *self)
{
    struct recorder *recorder = self;
    for (guint i = 0; recorder->stale_paths && i < recorder->stale_paths->len; i++)
        if (strcmp(recorder->stale_paths->pdata[i], recorder->files->output.path) != 0)
            unlink(recorder->stale_paths->pdata[i]);
    output_file_warn_if_unlocked(&recorder->files->output);
    writer_sync(recorder->writer, start_file, NULL);
    recorder_speak_up(recorder);
    return true;
}

static bool recorder_close(void *self, const simtrack_run *run)
{
    struct recorder *recorder = self;
    bool has_dumped = triggers_finish(recorder);
    writer_sync(recorder->writer, finish_files, (void *)run);
    writer_stop(recorder->writer);
    parts_trim(recorder);
    return check_writes(recorder) && has_dumped;
}

static void recorder_rescue(void *self, const simtrack_run *run)
{
    struct recorder *recorder = self;
    if (run->quiet)
        triggers_finish(recorder);
    writer_rescue(recorder->writer, run, sizeof *run, sequel_of(run->ending));
    if (run->quiet)
        recorder_speak_up(recorder);
}

static void recorder_forked(void *self)
{
    for (struct trace_file *file = ((struct recorder *)self)->files; file; file = file->older)
        output_file_abandon(&file->output);
}

static bool encoder_flush(void *stream)
{
    const struct encoder *encoder = stream;
    struct recorder *recorder = encoder->recorder;
    if (encoder->file != recorder->files && !recorder->context.error)
        encoder->partition->request_cut(encoder->partition, false);
    writer_sync(recorder->writer, NULL, NULL);
    return check_writes(recorder);
}

void perfetto_catch_up(void *stream)
{
    writer_sync(((struct encoder *)stream)->recorder->writer, NULL, NULL);
}

char *perfetto_dump(void *stream, const char *path, GError **error)
{
    struct recorder *recorder = ((struct encoder *)stream)->recorder;
    g_autofree char *name = path ? g_strdup(path) : dump_next_path(recorder);
    return rings_dump(recorder, &(struct dump){.path = name}, error) ? g_steal_pointer(&name) : NULL;
}

static bool encoder_dump(void *stream)
{
    struct encoder *encoder = stream;
    const struct recorder *recorder = encoder->recorder;
    uint64_t tick = encoder->woken_at;
    if (recorder->triggers)
        return trigger_fire_now(encoder, &(struct trigger){TRIGGER_CALL, encoder->partition->root, tick, tick,
                                                           0, "the model called simtrack_dump"});
    g_autoptr(GError) error = NULL;
    g_free(recorder->settings.ring ? perfetto_dump(stream, NULL, &error) : NULL);
    return !error || dump_failed(recorder, error);
}

static void encoder_log(void *stream, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                        simtrack_level level, const char *text)
{
    struct recorder *recorder = ((struct encoder *)stream)->recorder;
    encode_log(stream, node, data, tick, level, text);
    if (level != SIMTRACK_LEVEL_ERROR)
        return;
    if (recorder->triggers) {
        g_autofree char *reason = g_strdup_printf(
            "%s logged an error: %.*s", *node->path ? node->path : "the root", SIMTRACK_MAX_NAME, text);
        trigger_fire_now(stream, &(struct trigger){TRIGGER_ERROR, node, tick, tick, 0, reason});
    } else if (recorder->error_count++ < recorder->settings.dumps) {
        encoder_dump(stream);
    }
}

const simtrack_backend perfetto_backend = {
    .size = sizeof(simtrack_backend),
    .abi = SIMTRACK_BACKEND_ABI,
    .name = "perfetto",
    .help = "a trace for the Perfetto UI",
    .default_file = "trace.pftrace",
    .default_level = SIMTRACK_LEVEL_TRACE,
    .options = perfetto_options,
    .open = recorder_open,
    .start = recorder_start,
    .close = recorder_close,
    .free = recorder_free,
    .rescue = recorder_rescue,
    .forked = recorder_forked,
    .stream_open = encoder_open,
    .stream_close = encoder_close,
    .flush = encoder_flush,
    .dump = encoder_dump,
    .cut = encoder_cut,
    .node = encode_node,
    .destroy = encode_destroy,
    .alias = encode_alias,
    .capacity = encode_capacity,
    .connect = encode_connect,
    .metadata = encode_metadata,
    .log = encoder_log,
    .occupancy = encode_occupancy,
    .enter = encode_enter,
    .exit = encode_exit,
    .value = encode_value,
    .begin = encode_begin,
    .end = encode_end,
    .instant = encode_instant,
    .span = encode_span,
    .group = encode_group,
    .object = encode_object,
    .object_arg = encode_object_arg,
    .object_end = encode_object_end,
    .object_release = encode_object_release,
    .plan = encode_plan,
    .clock_end = encoder_clock_end,
    .wait_begin = encode_wait_begin,
    .wait_end = encode_wait_end,
    .late = encode_late,
    .add = encode_add,
    .sample = encode_sample,
};
