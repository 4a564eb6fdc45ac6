/* The stats backend's options, and its life from open to the summary at the end. */
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>

#include "base/console.h"
#include "stats/calls.h"
#include "stats/copier.h"
#include "stats/messages.h"
#include "stats/registry.h"
#include "stats/stats.h"
#include "stats/streams.h"
#include "stats/summarize.h"

enum { DEFAULT_SLOWEST = 10, MAX_SLOWEST = 10000, DEFAULT_NAMES = 64, MAX_NAMES = 4096 };

static const simtrack_backend_option options[] = {
    {"format", "FORMAT", "text, json or html; by default as the file's name ends"},
    {"also", "PATH", "write the summary here too, in the format of the name's ending; repeatable"},
    {"slowest", "N", "keep the journeys of the N slowest objects, and of the N oldest with no end (10)"},
    {"by", "NAME", "split lifetimes and their breakdown by this argument, or by creator"},
    {"interval", "TIME", "give figures over time, in intervals of this length"},
    {"follow", NULL, "follow the objects that were made in the window to their end"},
    {"names", "N", "activity names per lane, and reasons per entity, before the rest are pooled (64)"},
    {"sort", "KEY", "rank the tree by " SORT_KEY_NAMES},
    {"depth", "N", "show N levels of the tree"},
    {"limit", "N", "show N rows of the tree and of each table (30); 0 shows all"},
    {"match", "REGEX", "show only matching paths, and their ancestors"},
    {NULL, NULL, NULL},
};

/* One of --stats-file and --stats-also. */
struct output {
    struct output_file file;
    enum view_format format;
    int error; /* of the latest attempt to write it */
};

static bool read_limit(const simtrack_host *host, const char *name, uint64_t most, uint64_t *limit)
{
    if (!host->number(host, name, false, limit))
        return false;
    if (*limit > most)
        host->fail(host, "--stats-%s: %" PRIu64 " is more than the limit of %" PRIu64, name, *limit, most);
    return *limit <= most;
}

static bool read_interval(const simtrack_host *host, uint64_t *ticks)
{
    const char *text = host->option(host, "interval");
    g_autoptr(GError) error = NULL;
    if (!text || (parse_time(text, &host->time_unit, ticks, &error) && *ticks))
        return true;
    host->fail(host, "--stats-interval: %s", error ? error->message : "it must be longer than 0");
    return false;
}

static bool read_options(struct collector *collector)
{
    const simtrack_host *host = collector->host;
    for (const simtrack_backend_option *option = options; option->name; option++) {
        g_autoptr(GError) error = NULL;
        if (view_has_option(option->name) &&
            !view_set(&collector->view, option->name, host->option(host, option->name), &error)) {
            host->fail(host, "--stats-%s: %s", option->name, error->message);
            return false;
        }
    }
    collector->classed_by = host->option(host, "by");
    return read_interval(host, &collector->interval) &&
           read_limit(host, "slowest", MAX_SLOWEST, &collector->slowest_limit) &&
           read_limit(host, "names", MAX_NAMES, &collector->name_limit);
}

static bool check_file(const struct collector *collector, const char *path, int error)
{
    if (error)
        collector->host->fail(collector->host, "cannot write '%s': %s", path, output_error_text(error));
    return !error;
}

static bool add_output(struct collector *collector, const char *path, enum view_format format)
{
    struct output output = {.format = format};
    int error = output_file_claim(&output.file, path);
    g_array_append_val(collector->outputs, output);
    return check_file(collector, path, error);
}

static bool claim_outputs(struct collector *collector)
{
    const simtrack_host *host = collector->host;
    const char *lines = host->option(host, "also");
    g_auto(GStrv) paths = g_strsplit(lines ? lines : "", "\n", -1);
    bool is_claimed = add_output(collector, host->file, collector->view.format);
    for (char **path = paths; is_claimed && *path; path++)
        is_claimed = add_output(collector, *path, view_for_file(*path).format);
    return is_claimed;
}

static void collector_free(void *self)
{
    struct collector *collector = self;
    copier_free(collector->copier);
    FOR_EACH_ITEM (struct output, output, collector->outputs)
        output_file_close(&output->file);
    g_array_unref(collector->outputs);
    g_ptr_array_unref(collector->streams);
    for (unsigned i = 0; i < MAX_NAMES_SHARED; i++) {
        g_free(collector->kinds.texts[i]);
        g_free(collector->values.texts[i]);
    }
    registry_clear(collector->registry);
    free(collector->registry);
    view_clear(&collector->view);
    pthread_mutex_destroy(&collector->lock);
    g_free(collector);
}

static bool start_copier(struct collector *collector)
{
    const simtrack_host *host = collector->host;
    collector->copier = copier_new();
    if (!collector->copier)
        host->fail(host, "cannot start the stats backend's thread: %s", g_strerror(errno));
    return collector->copier;
}

static bool collector_open(const simtrack_host *host, void **self)
{
    struct collector *collector = g_new0(struct collector, 1);
    collector->outputs = g_array_new(false, false, sizeof(struct output));
    collector->host = host;
    collector->slowest_limit = DEFAULT_SLOWEST;
    collector->name_limit = DEFAULT_NAMES;
    collector->view = view_for_file(host->file);
    collector->streams = g_ptr_array_new_with_free_func(stats_stream_free);
    collector->registry = aligned_new(sizeof *collector->registry);
    registry_init(collector->registry);
    pthread_mutex_init(&collector->lock, NULL);
    if (!read_options(collector) || !claim_outputs(collector) || !start_copier(collector)) {
        collector_free(collector);
        return false;
    }
    *self = collector;
    return true;
}

/* Emptied now, so that an earlier run's figures never pass for this one's. */
static bool collector_start(void *self)
{
    struct collector *collector = self;
    FOR_EACH_ITEM (struct output, output, collector->outputs) {
        output_file_warn_if_unlocked(&output->file);
        view_warn_of_name(output->format, output->file.path);
        if (!check_file(collector, output->file.path, output_file_start(&output->file)))
            return false;
    }
    return true;
}

/* While the run may go on, only to a file whose contents the final summary can replace. */
static bool is_due(const struct output *output, const simtrack_run *run)
{
    return run->ending != SIMTRACK_ENDING_POSSIBLE || output->file.is_regular;
}

/* Frees it. One output's failure does not keep it from the others. */
static bool write_out(const struct collector *collector, struct summary *summary, const simtrack_run *run)
{
    bool is_written = true;
    FOR_EACH_ITEM (struct output, output, collector->outputs) {
        struct view view = collector->view;
        view.format = output->format;
        output->error = is_due(output, run) ? view_write(&view, summary, &output->file) : 0;
        is_written &= !output->error;
    }
    summary_free(summary);
    return is_written;
}

static bool write_summary(void *self, const simtrack_run *run)
{
    return write_out(self, collector_summarize(self, run), run);
}

struct closing {
    struct collector *collector;
    const simtrack_run *run;
    struct summary *summary;
};

static void summarize(G_GNUC_UNUSED void *copier, void *argument)
{
    struct closing *closing = argument;
    closing->summary = collector_summarize(closing->collector, closing->run);
}

/* On the thread that gathered the figures, since only that one can use again the memory that this frees. */
static struct summary *summarize_at_close(struct collector *collector, const simtrack_run *run)
{
    struct closing closing = {collector, run, NULL};
    if (relay_is_open(&collector_first_stream(collector)->relay))
        writer_sync(copier_thread(collector->copier), summarize, &closing);
    else
        summarize(NULL, &closing);
    return closing.summary;
}

static bool close_output(const struct collector *collector, struct output *output)
{
    int close_error = output_file_close(&output->file), error = output->error ? output->error : close_error;
    if (error)
        collector->host->write_failed(collector->host, "cannot write '%s': %s", output->file.path,
                                      output_error_text(error));
    return check_file(collector, output->file.path, error);
}

static bool collector_close(void *self, const simtrack_run *run)
{
    struct collector *collector = self;
    collector->is_writing = true;
    struct summary *summary = summarize_at_close(collector, run);
    copier_stop(collector->copier);
    if (collector->destination) {
        *collector->destination = summary;
        return true;
    }
    FOR_EACH_ITEM (struct output, output, collector->outputs)
        if (output->file.is_standard_stream)
            fflush(stdout); /* what the model printed comes first */
    bool is_written = write_out(collector, summary, run);
    FOR_EACH_ITEM (struct output, output, collector->outputs)
        is_written &= close_output(collector, output);
    return is_written;
}

static void save_summary(struct collector *collector, const simtrack_run *run)
{
    static const char failure[] =
        "simtrack: the run ended without a close, and its statistics could not be saved\n";
    if (run->quiet) {
        relay_close(&collector_first_stream(collector)->relay);
        collector_first_stream(collector)->now = run->tick;
        fflush(stdout);
    }
    if (run->quiet ? !write_summary(collector, run)
                   : !copier_run(collector->copier, write_summary, collector, run))
        console_write(failure, sizeof failure - 1);
}

static void collector_rescue(void *self, const simtrack_run *run)
{
    struct collector *collector = self;
    bool may_go_on = run->ending == SIMTRACK_ENDING_POSSIBLE;
    bool is_wanted = false;
    FOR_EACH_ITEM (struct output, output, collector->outputs)
        is_wanted |= is_due(output, run);
    if (!collector->destination && is_wanted && !atomic_exchange(&collector->is_writing, true)) {
        save_summary(collector, run);
        collector->is_writing = !may_go_on;
    }
    if (run->ending == SIMTRACK_ENDING_EXIT)
        copier_retire(collector->copier);
}

static bool rehearse_summary(void *self, const simtrack_run *run)
{
    struct collector *collector = self;
    if (collector_first_stream(collector)->is_in_call)
        return false;
    FOR_EACH_ITEM (struct output, output, collector->outputs)
        output_file_claim(&output->file, "/dev/null");
    write_summary(collector, run);
    return true;
}

bool stats_can_rescue(void *self)
{
    static const simtrack_run run = {.ending = SIMTRACK_ENDING_SIGNAL};
    const struct collector *collector = self;
    return collector->destination || collector->is_writing ||
           !copier_should_wait(collector->copier, rehearse_summary, self, &run);
}

static bool write_snapshot(void *self, const simtrack_run *run)
{
    struct snapshot *snapshot = self;
    struct collector *collector = ((struct stats_stream *)snapshot->stream)->collector;
    relay_abandon(&collector_first_stream(collector)->relay);
    snapshot->in_copy(snapshot);
    struct summary *summary = collector_summarize(collector, run);
    int error = view_write(&(struct view){.format = FORMAT_JSON}, summary, snapshot->file);
    summary_free(summary);
    return !error;
}

static void note_snapshot(void *snapshot)
{
    ((struct snapshot *)snapshot)->copied(snapshot);
}

bool stats_take_snapshot(struct snapshot *snapshot, const simtrack_run *run)
{
    return copier_try(((struct stats_stream *)snapshot->stream)->collector->copier, write_snapshot,
                      note_snapshot, snapshot, run);
}

void stats_prepare_to_fork(void *self)
{
    writer_sync(copier_thread(((struct collector *)self)->copier), NULL, NULL);
}

static void collector_forked(void *self)
{
    struct collector *collector = self;
    relay_abandon(&collector_first_stream(collector)->relay);
    FOR_EACH_ITEM (struct output, output, collector->outputs)
        output_file_abandon(&output->file);
}

void stats_hand_over(void *stream, struct summary **destination)
{
    ((struct stats_stream *)stream)->collector->destination = destination;
}

void stats_mark_only_blame(void *stream)
{
    ((struct stats_stream *)stream)->collector->marks_only_blame = true;
}

void stats_know_of_trace(void *stream, const char *path)
{
    ((struct stats_stream *)stream)->collector->view.recording =
        words_for_shell((const char *const[]){path, NULL});
}

const simtrack_backend stats_backend = {
    .size = sizeof(simtrack_backend),
    .abi = SIMTRACK_BACKEND_ABI,
    .name = "stats",
    .help = "summarise the run: hangs, blame, where time goes, and figures for each node",
    .default_file = "-",
    .default_level = SIMTRACK_LEVEL_TRACE,
    .options = options,
    .open = collector_open,
    .start = collector_start,
    .close = collector_close,
    .free = collector_free,
    .rescue = collector_rescue,
    .forked = collector_forked,
    .stream_open = stats_stream_open,
    .stream_close = stats_stream_close,
    .cut = stats_stream_cut,
    .node = calls_on_node,
    .destroy = calls_on_destroy,
    .capacity = calls_on_capacity,
    .connect = calls_on_connect,
    .metadata = stats_stream_metadata,
    .log = messages_on_log,
    .occupancy = calls_on_occupancy,
    .enter = calls_on_enter,
    .exit = calls_on_exit,
    .value = calls_on_value,
    .begin = calls_on_begin,
    .end = calls_on_end,
    .instant = calls_on_instant,
    .span = calls_on_span,
    .object = calls_on_object,
    .object_end = calls_on_object_end,
    .object_release = calls_on_release,
    .clock_end = stats_stream_clock_end,
    .wait_begin = calls_on_wait_begin,
    .wait_end = calls_on_wait_end,
    .late = calls_on_late,
    .add = calls_on_add,
    .sample = calls_on_sample,
};
