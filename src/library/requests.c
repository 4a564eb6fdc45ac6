#include "library/requests.h"

#include <errno.h>
#include <inttypes.h>
#include <unistd.h>

#include "base/descriptors.h"
#include "base/errors.h"
#include "base/units.h"
#include "core/tracker/sinks.h"
#include "core/tracker/steering.h"
#include "perfetto/perfetto.h"
#include "stats/stats.h"
#include "summary/view.h"

/* A rate is that of the last five seconds. */
#define SAMPLE_PERIOD_US 200000
#define RATE_US (INT64_C(5) * G_USEC_PER_SEC)
#define SAMPLES 32U
#define SNAPSHOT_ATTEMPTS 8

struct sample {
    int64_t time;
    uint64_t tick;
};

struct desk {
    struct snapshot snapshot; /* its stream is NULL without the stats backend */
    struct run *run;
    struct steering *steering;
    void *encoder; /* the perfetto backend's stream, or NULL */
    const struct backend_config *perfetto;
    char *trace; /* its absolute path */
    struct sample samples[SAMPLES];
    uint64_t sample_count;
};

static const struct backend *backend_named(const struct run *run, const char *name)
{
    uint64_t bit = sinks_named(run, name);
    return bit ? &run->backends[__builtin_ctzll(bit)] : NULL;
}

/* A clock may have moved far with no event, as it does after a deadlock. */
static void bring_streams_to_now(struct snapshot *snapshot)
{
    const struct run *run = ((struct desk *)snapshot)->run;
    for (guint i = 0; i < run->partitions->len; i++) {
        simtrack_tracker *partition = run->partitions->pdata[i];
        struct sink *sink;
        FOR_EACH_SINK (sink, partition, sinks_named(run, stats_backend.name))
            SINK_CALL(sink, stream_close, partition->now);
    }
}

static void release_model(struct snapshot *snapshot)
{
    steering_release(((struct desk *)snapshot)->steering);
}

struct desk *desk_new(simtrack_tracker *tracker)
{
    struct desk *desk = g_new0(struct desk, 1);
    desk->snapshot = (struct snapshot){bring_streams_to_now, release_model, NULL,
                                       simtrack_backend_stream(tracker, stats_backend.name)};
    desk->run = tracker->run;
    desk->steering = tracker->run->steering;
    desk->encoder = simtrack_backend_stream(tracker, perfetto_backend.name);
    const struct backend *perfetto = backend_named(desk->run, perfetto_backend.name);
    desk->perfetto = perfetto ? perfetto->config : NULL;
    if (perfetto && !output_path_is_stream(perfetto->config->file))
        desk->trace = absolute_path(perfetto->config->file);
    desk_look(desk);
    return desk;
}

void desk_free(struct desk *desk)
{
    if (desk)
        g_free(desk->trace);
    g_free(desk);
}

/* ---- The clock */

void desk_look(struct desk *desk)
{
    struct sighting sighting = steering_look(desk->steering);
    int64_t now = g_get_monotonic_time();
    if (sighting.is_held)
        desk->sample_count = 0;
    if (!desk->sample_count ||
        now - desk->samples[(desk->sample_count - 1) % SAMPLES].time >= SAMPLE_PERIOD_US)
        desk->samples[desk->sample_count++ % SAMPLES] = (struct sample){now, sighting.tick};
}

/* In ticks a second. */
static double rate_of_run(const struct desk *desk, const struct sighting *sighting)
{
    int64_t now = g_get_monotonic_time();
    uint64_t first = desk->sample_count - MIN(desk->sample_count, SAMPLES);
    while (first + 1 < desk->sample_count && now - desk->samples[first % SAMPLES].time > RATE_US)
        first++;
    const struct sample *sample = &desk->samples[first % SAMPLES];
    return (double)(sighting->tick - sample->tick) * G_USEC_PER_SEC / (double)MAX(now - sample->time, 1);
}

static struct digits wall_time(int64_t microseconds)
{
    struct digits digits;
    int64_t tenths = microseconds / (G_USEC_PER_SEC / 10), minutes = tenths / 600;
    if (minutes < 2)
        g_snprintf(digits.text, sizeof digits.text, "%" PRId64 ".%" PRId64 " s", tenths / 10, tenths % 10);
    else
        g_snprintf(digits.text, sizeof digits.text, "%" PRId64 " h %" PRId64 " min", minutes / 60,
                   minutes % 60);
    return digits;
}

static char *describe_clock(const struct desk *desk, const struct sighting *sighting)
{
    if (sighting->is_held)
        return g_strdup("It is waiting to be let start.");
    if (sighting->stood_us >= STANDING_US)
        return g_strdup_printf("Its clock has stood at tick %s for %s.", NUMBER(sighting->tick),
                               wall_time(sighting->stood_us).text);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "Its clock is at tick %s, and moves %s ticks a second.", NUMBER(sighting->tick),
                    NUMBER(rate_of_run(desk, sighting)));
    if (sighting->standing)
        g_string_append_printf(text, " That of %s has stood at tick %s for %s.",
                               path_or_root(sighting->first.path), NUMBER(sighting->first.tick),
                               wall_time(sighting->first.stood_us).text);
    if (sighting->standing > 1)
        g_string_append_printf(text, " So have %u more.", sighting->standing - 1);
    return g_string_free(text, false);
}

/* Each of these returns the reply's text, or NULL on an error. */
typedef char *answerer(struct desk *desk, const struct message *request, struct message *reply,
                       GError **error);

static char *answer_status(struct desk *desk, G_GNUC_UNUSED const struct message *request,
                           struct message *reply, G_GNUC_UNUSED GError **error)
{
    struct sighting sighting = steering_look(desk->steering);
    message_add(reply, "tick", NUMBER(sighting.tick));
    message_add(reply, "rate", NUMBER(sighting.stood_us < STANDING_US ? rate_of_run(desk, &sighting) : 0));
    message_add(reply, "program", program_invocation_short_name);
    if (sighting.is_held)
        return g_strdup("waits to start");
    if (sighting.stood_us >= STANDING_US)
        return g_strdup_printf("has stood for %s", wall_time(sighting.stood_us).text);
    return sighting.standing ? g_strdup_printf("runs, but for %u of its clocks", sighting.standing)
                             : g_strdup("runs");
}

/* ---- Reports and dumps */

static bool has_option(const struct desk *desk, const char *name)
{
    return desk->perfetto && g_tree_lookup(desk->perfetto->values, name);
}

static bool make_file(struct output_file *file, struct message *reply, GError **error)
{
    message_clear(reply);
    int cause = output_file_temporary(file);
    reply->file = file->fd;
    return !cause || fail(error, "cannot make a temporary file: %s", g_strerror(cause));
}

static bool take_snapshot(struct desk *desk, struct message *reply, struct sighting *sighting, GError **error)
{
    struct output_file file;
    for (int i = 0; i < SNAPSHOT_ATTEMPTS; i++) {
        if (!make_file(&file, reply, error))
            return false;
        steering_gather(desk->steering);
        *sighting = steering_look(desk->steering);
        simtrack_run run = backend_describe_run(desk->run, backend_named(desk->run, stats_backend.name),
                                                SIMTRACK_ENDING_POSSIBLE, false);
        desk->snapshot.file = &file;
        bool is_taken = stats_take_snapshot(&desk->snapshot, &run);
        desk->snapshot.file = NULL;
        steering_release(desk->steering);
        if (is_taken)
            return true;
    }
    return fail(error, "no copy of the process could make a summary; memory or temporary space may be short");
}

static bool offer_trace(const struct desk *desk, struct message *reply, GError **error)
{
    struct output_file file;
    if (!desk->trace)
        return fail(error, "a report needs a run with --stats, or with a trace in a file");
    if (has_option(desk, "ring")) {
        g_autofree char *path =
            make_file(&file, reply, error)
                ? perfetto_dump(desk->encoder, proc_path("/proc/self/fd/", file.fd, "").text, error)
                : NULL;
        return path;
    }
    perfetto_catch_up(desk->encoder);
    message_add(reply, has_option(desk, "rollover") ? "parts" : "trace", desk->trace);
    return true;
}

static char *answer_report(struct desk *desk, G_GNUC_UNUSED const struct message *request,
                           struct message *reply, GError **error)
{
    /* A clock that has only just stopped is given the time to show whether it will move again. */
    struct sighting sighting = steering_look(desk->steering);
    for (uint64_t tick = sighting.tick;
         !sighting.is_held && sighting.tick == tick && sighting.stood_us < STANDING_US;) {
        g_usleep(1000);
        sighting = steering_look(desk->steering);
    }
    bool is_made = desk->snapshot.stream ? take_snapshot(desk, reply, &sighting, error)
                                         : offer_trace(desk, reply, error);
    char *text = describe_clock(desk, &sighting);
    if (is_made)
        return text;
    g_prefix_error(error, "%s But ", text);
    g_free(text);
    return NULL;
}

static char *answer_dump(struct desk *desk, G_GNUC_UNUSED const struct message *request,
                         G_GNUC_UNUSED struct message *reply, GError **error)
{
    if (has_option(desk, "ring"))
        return perfetto_dump(desk->encoder, NULL, error);
    fail(error, "the run has no ring to dump; it needs --perfetto-ring SIZE");
    return NULL;
}

/* ---- Orders */

static bool choose_sinks(const struct desk *desk, const struct message *request, struct order *order,
                         GError **error)
{
    const char *backend = message_get(request, "backend");
    order->sinks = sinks_named(desk->run, backend);
    return order->sinks || (backend ? fail(error, "the run has no backend called '%s'", backend)
                                    : fail(error, "the run has no backend"));
}

/* Frees `deed`. */
static char *give_order(struct desk *desk, struct order order, char *deed)
{
    GString *text = g_string_new(deed);
    g_free(deed);
    struct receipt receipt = steering_order(desk->steering, order);
    if (receipt.obeyed && order.kind == ORDER_FILTER)
        g_string_append_printf(text, "; nodes that match it so far: %" PRIu64, receipt.matches);
    if (!receipt.obeyed)
        g_string_append(text, "; this takes effect when its clock next moves");
    else if (receipt.late)
        g_string_append_printf(text, "; partitions that follow when their clock next moves: %u",
                               receipt.late);
    if (receipt.obeyed)
        g_string_prepend(g_string_prepend(g_string_prepend(text, ": "), NUMBER(receipt.tick)), "tick ");
    return g_string_free(text, false);
}

static char *answer_pause(struct desk *desk, const struct message *request,
                          G_GNUC_UNUSED struct message *reply, GError **error)
{
    struct order order = {.kind = ORDER_PAUSE};
    return choose_sinks(desk, request, &order, error) ? give_order(desk, order, g_strdup("paused")) : NULL;
}

static bool read_time(const struct desk *desk, const struct message *request, const char *key,
                      uint64_t *ticks, GError **error)
{
    const char *text = message_get(request, key);
    if (!text || (parse_time(text, &desk->run->config->time_unit, ticks, error) &&
                  (*ticks <= desk->run->max_tick || fail(error, "'%s' is past the last tick", text))))
        return true;
    g_prefix_error(error, "--%s: ", key);
    return false;
}

/* `first` is the earliest tick that it could record. */
static bool fits_windows(const struct desk *desk, const struct order *order, uint64_t first, GError **error)
{
    for (unsigned i = 0; i < desk->run->backend_count; i++) {
        const struct backend_config *config = desk->run->backends[i].config;
        bool is_outside = order->until == UINT64_MAX ? first >= config->until
                                                     : first < config->from || order->until > config->until;
        if ((order->sinks >> i & 1) && is_outside)
            return fail(error, "that lies outside the run's --%s-%s", config->offer.ops.name,
                        order->until != UINT64_MAX && first < config->from ? "from" : "until");
    }
    return true;
}

/* A backend that is not paused is left alone, or the stretch would end its recording. */
static bool plan_stretch(const struct desk *desk, struct order *order, uint64_t length, GError **error)
{
    struct sighting sighting = steering_look(desk->steering);
    uint64_t first = sighting.is_held ? 0 : sighting.tick + 1;
    if (order->from < first)
        return fail(error, "--from: the run is at tick %s already", NUMBER(sighting.tick));
    order->from = order->from == UINT64_MAX ? first : order->from;
    order->until = length == UINT64_MAX ? length : order->from + length;
    order->sinks &= sighting.paused;
    return (order->sinks || fail(error, "it is recording already; give `pause` first")) &&
           fits_windows(desk, order, order->from, error);
}

static char *answer_resume(struct desk *desk, const struct message *request,
                           G_GNUC_UNUSED struct message *reply, GError **error)
{
    struct order order = {.kind = ORDER_RESUME, .from = UINT64_MAX, .until = UINT64_MAX};
    uint64_t length = UINT64_MAX;
    if (!choose_sinks(desk, request, &order, error) ||
        !read_time(desk, request, "from", &order.from, error) ||
        !read_time(desk, request, "for", &length, error) ||
        !(length || fail(error, "--for: it must be longer than 0")))
        return NULL;
    if (order.from == UINT64_MAX && length == UINT64_MAX) {
        order.from = 0;
        bool is_for_several = order.sinks & (order.sinks - 1);
        bool fits = is_for_several || fits_windows(desk, &order, steering_look(desk->steering).tick, error);
        return fits ? give_order(desk, order, g_strdup("resumed")) : NULL;
    }
    /* So that every partition can still start on the same tick. */
    steering_gather(desk->steering);
    if (!plan_stretch(desk, &order, length, error)) {
        steering_release(desk->steering);
        return NULL;
    }
    return give_order(desk, order,
                      length == UINT64_MAX ? g_strdup_printf("resumes at tick %s", NUMBER(order.from))
                                           : g_strdup_printf("records from tick %s until %s",
                                                             NUMBER(order.from), NUMBER(order.until)));
}

static char *answer_filter(struct desk *desk, const struct message *request,
                           G_GNUC_UNUSED struct message *reply, GError **error)
{
    struct order order = {.kind = ORDER_FILTER, .filter = message_get(request, "filter")};
    struct filter *filter = filter_parse(order.filter ? order.filter : "", error);
    bool is_valid = filter && choose_sinks(desk, request, &order, error);
    filter_free(filter);
    return is_valid ? give_order(desk, order, g_strdup("filter added")) : NULL;
}

void desk_answer(struct desk *desk, const struct message *request, struct message *reply)
{
    static const struct {
        const char *command;
        answerer *answer;
    } answerers[] = {{"status", answer_status}, {"report", answer_report}, {"dump", answer_dump},
                     {"pause", answer_pause},   {"resume", answer_resume}, {"filter", answer_filter}};
    answerer *answer = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(answerers); i++)
        answer =
            g_strcmp0(message_get(request, "command"), answerers[i].command) ? answer : answerers[i].answer;
    g_autoptr(GError) error = NULL;
    g_autofree char *text = answer ? answer(desk, request, reply, &error) : NULL;
    if (!text) {
        message_clear(reply);
        g_autofree char *cause =
            g_strndup(error ? error->message : "the run knows no such request", MAX_MESSAGE_SIZE / 2);
        message_add(reply, "error", cause);
        return;
    }
    message_add(reply, "text", text);
    if (answer != answer_status && !message_get(request, "keep-waiting"))
        steering_let_start(desk->steering);
}
