#include "perfetto/write/triggers.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "base/arrays.h"
#include "base/errors.h"
#include "perfetto/write/ages.h"
#include "perfetto/write/ring.h"
#include "perfetto/write/slices.h"

struct window {
    uint64_t from, until;
    uint64_t object;  /* whose end it waits for; `until` is then NO_TIME */
    bool wants_start; /* or else it takes what the ring has */
    char *reason;
};

struct triggers *triggers_new(const struct settings *settings)
{
    if (!settings->has_triggers)
        return NULL;
    struct triggers *triggers = g_new0(struct triggers, 1);
    pthread_mutex_init(&triggers->lock, NULL);
    triggers->ages = settings->trigger_age != NO_TIME ? ages_new() : NULL;
    return triggers;
}

static void window_free(struct window *window)
{
    g_free(window->reason);
    g_free(window);
}

void triggers_free(struct triggers *triggers)
{
    if (!triggers)
        return;
    while (triggers->windows.length)
        window_free(g_queue_pop_head(&triggers->windows));
    ages_free(triggers->ages);
    pthread_mutex_destroy(&triggers->lock);
    g_free(triggers);
}

/* ---- Firing */

static struct window *window_new(const struct settings *settings, const struct trigger *trigger)
{
    struct window *window = g_new0(struct window, 1);
    uint64_t before = settings->before == NO_TIME && trigger->cause == TRIGGER_AGE ? 0 : settings->before;
    window->wants_start = before != NO_TIME;
    window->from = MIN(trigger->tick - MIN(trigger->tick, before), trigger->since);
    window->object = settings->after == NO_TIME ? trigger->object : 0;
    window->until =
        window->object ? NO_TIME : trigger->tick + (settings->after == NO_TIME ? 1 : MAX(settings->after, 1));
    window->reason = g_strdup_printf("at tick %" PRIu64 ": %s", trigger->tick, trigger->reason);
    return window;
}

/* NULL if it does not fire. A window that is `written_now` is the caller's. */
static struct window *open_window(struct encoder *encoder, const struct trigger *trigger, bool written_now)
{
    const struct settings *settings = &encoder->recorder->settings;
    struct triggers *triggers = encoder->recorder->triggers;
    struct window *window = NULL;
    pthread_mutex_lock(&triggers->lock);
    bool is_held_off = trigger->tick >= triggers->quiet_from && trigger->tick < triggers->quiet_until;
    bool is_spent = trigger->cause != TRIGGER_CALL && triggers->fired[trigger->cause] >= settings->dumps;
    triggers->held_off += is_held_off;
    triggers->passed_over += is_spent && !is_held_off && settings->dumps;
    if (!is_held_off && !is_spent) {
        window = window_new(settings, trigger);
        triggers->fired[trigger->cause]++;
        triggers->quiet_from = window->from;
        triggers->quiet_until = window->until;
        triggers->due_count++;
        if (!written_now)
            g_queue_push_tail(&triggers->windows, window);
        /* Inside the lock, since another partition may write the window as soon as that is free. */
        g_autofree char *text = g_strdup_printf("trigger: %.*s", SIMTRACK_MAX_PATH, trigger->reason);
        if (!encoder->is_stopped)
            encode_log(encoder, trigger->node, NULL, trigger->tick, SIMTRACK_LEVEL_WARN, text);
    }
    pthread_mutex_unlock(&triggers->lock);
    return window;
}

void trigger_fire(struct encoder *encoder, const struct trigger *trigger)
{
    open_window(encoder, trigger, false);
}

static void end_window(struct triggers *triggers, struct window *window, uint64_t until)
{
    if (triggers->quiet_until == window->until)
        triggers->quiet_until = until;
    window->until = until;
}

void triggers_on_end(struct triggers *triggers, uint64_t object, uint64_t tick)
{
    pthread_mutex_lock(&triggers->lock);
    for (const GList *link = triggers->windows.head; link; link = link->next) {
        struct window *window = link->data;
        if (window->object == object)
            end_window(triggers, window, MAX(tick, window->from) + 1);
    }
    pthread_mutex_unlock(&triggers->lock);
}

/* ---- Writing */

static char **options_to_trim(const simtrack_host *host, const struct window *window, const char *path)
{
    static const char *const inherited[] = {"full-names", "time", "compress"};
    GPtrArray *words = g_ptr_array_new();
    g_auto(GStrv) pieces = g_strsplit(path, "%", -1);
    g_autofree char *pattern = g_strjoinv("%%", pieces);
    g_ptr_array_add(words, g_strconcat("perfetto-file=", pattern, NULL));
    g_ptr_array_add(words, g_strdup_printf("perfetto-from=%" PRIu64, window->from));
    if (window->until != NO_TIME)
        g_ptr_array_add(words, g_strdup_printf("perfetto-until=%" PRIu64, window->until));
    for (size_t i = 0; i < G_N_ELEMENTS(inherited); i++) {
        const char *value = host->option(host, inherited[i]);
        if (value)
            g_ptr_array_add(words, g_strconcat("perfetto-", inherited[i], *value ? "=" : "", value, NULL));
    }
    return array_to_strv(words);
}

/* The segments are written first, so a failure or a kill leaves a dump that is only too long. */
static bool trim(const struct recorder *recorder, const struct window *window, const char *path,
                 GError **error)
{
    g_autofree char *draft = g_strconcat(path, ".new", NULL);
    g_auto(GStrv) options = options_to_trim(recorder->host, window, draft);
    if (recorder->triggers->trim(path, options, window->reason, error) &&
        (!rename(draft, path) || fail(error, "%s", g_strerror(errno))))
        return true;
    unlink(draft);
    g_prefix_error(error, "cannot cut '%s' down to its window: ", path);
    return false;
}

/* Frees the window. */
static bool write_window(struct recorder *recorder, struct window *window)
{
    const simtrack_host *host = recorder->host;
    int model_errno = errno;
    g_autofree char *path = dump_next_path(recorder);
    g_autoptr(GError) error = NULL;
    struct dump dump = {.path = path, .from = window->from};
    bool is_written = rings_dump(recorder, &dump, &error);
    recorder->triggers->due_count--;
    if (is_written && trim(recorder, window, path, &error))
        host->warn(host, "wrote '%s', set off %s", strrchr(path, '/') + 1, window->reason);
    else
        is_written = dump_failed(recorder, error);
    if (is_written && window->wants_start && dump.whole_from > window->from)
        host->warn(host,
                   "warning: that dump is whole only from tick %" PRIu64 ", not %" PRIu64
                   "; give a larger --perfetto-ring",
                   dump.whole_from, window->from);
    window_free(window);
    errno = model_errno;
    return is_written;
}

bool trigger_fire_now(struct encoder *encoder, const struct trigger *trigger)
{
    uint64_t after = encoder->recorder->settings.after;
    bool is_now = !after || after == NO_TIME;
    struct window *window = open_window(encoder, trigger, is_now);
    return !window || !is_now || write_window(encoder->recorder, window);
}

/* A partition whose clock has never moved is not waited for. */
static uint64_t reached_by_all(const struct recorder *recorder)
{
    uint64_t least = UINT64_MAX;
    for (const struct encoder *encoder = recorder->encoders; encoder; encoder = encoder->next) {
        uint64_t reached = encoder->reached;
        least = reached ? MIN(least, reached) : least;
    }
    return least;
}

/* The first window, if it ends by `tick`. Sets *until to its end, which is NO_TIME if there is none. */
static struct window *take_window(struct triggers *triggers, uint64_t tick, uint64_t *until)
{
    pthread_mutex_lock(&triggers->lock);
    struct window *window = g_queue_peek_head(&triggers->windows);
    *until = window ? window->until : NO_TIME;
    window = *until <= tick ? g_queue_pop_head(&triggers->windows) : NULL;
    pthread_mutex_unlock(&triggers->lock);
    return window;
}

uint64_t triggers_on_time(struct encoder *encoder, uint64_t tick)
{
    struct recorder *recorder = encoder->recorder;
    bool is_due = triggers_are_due(recorder);
    if (is_due && !encoder->is_stopped)
        commit_clock(encoder, tick, false);
    encoder->reached = tick;
    uint64_t until = NO_TIME;
    for (struct window *window;
         is_due && (window = take_window(recorder->triggers, reached_by_all(recorder), &until));)
        write_window(recorder, window);
    return until > tick ? until : NO_TIME;
}

uint64_t triggers_segment_size(const struct encoder *encoder)
{
    return ring_segment_size(encoder) * (triggers_are_due(encoder->recorder) ? 1 + RING_SEGMENTS : 1);
}

void triggers_on_full_segment(struct encoder *encoder, uint64_t tick)
{
    struct recorder *recorder = encoder->recorder;
    const simtrack_host *host = recorder->host;
    struct triggers *triggers = recorder->triggers;
    uint64_t until;
    for (struct window *window; triggers_are_due(recorder) &&
                                encoder->bytes >= triggers_segment_size(encoder) &&
                                (window = take_window(triggers, NO_TIME, &until));) {
        uint64_t whole_until = MIN(reached_by_all(recorder), tick);
        pthread_mutex_lock(&triggers->lock);
        end_window(triggers, window, CLAMP(tick, window->from, until - 1) + 1);
        pthread_mutex_unlock(&triggers->lock);
        if (!write_window(recorder, window) || whole_until >= until)
            continue;
        if (tick >= until)
            host->warn(host, "warning: one partition had reached only tick %" PRIu64 " by then", whole_until);
        else
            host->warn(host,
                       "warning: the ring was full before %s; give a larger --perfetto-ring to keep more",
                       until == NO_TIME ? "that object had ended" : "that dump's window had passed");
    }
}

/* A run with no dump must not pass for a clean one if nothing was watched. */
static void tell_of_misses(const struct recorder *recorder)
{
    const simtrack_host *host = recorder->host;
    const struct settings *settings = &recorder->settings;
    const struct triggers *triggers = recorder->triggers;
    if (settings_watch_objects(settings) && !triggers->first_seen)
        host->warn(host, "warning: no %s was recorded, so no trigger could fire for an age or a hang",
                   settings->trigger_kind ? "object of the --perfetto-trigger-kind" : "object");
    if (triggers->held_off)
        host->warn(host, "triggers that made no dump, being inside another's window: %" PRIu64,
                   triggers->held_off);
    if (triggers->passed_over)
        host->warn(host,
                   "warning: triggers that made no dump, being past the limit of --perfetto-dumps: %" PRIu64,
                   triggers->passed_over);
}

bool triggers_finish(struct recorder *recorder)
{
    bool are_written = true;
    uint64_t until;
    if (!recorder->triggers)
        return true;
    for (struct window *window; (window = take_window(recorder->triggers, NO_TIME, &until));)
        are_written &= write_window(recorder, window);
    tell_of_misses(recorder);
    return are_written;
}
