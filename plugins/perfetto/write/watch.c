/* The triggers that nothing calls: an object that grows old, and a time in which none finishes. */
#include <inttypes.h>

#include "perfetto/write/ages.h"
#include "perfetto/write/objects.h"
#include "perfetto/write/stays.h"
#include "perfetto/write/triggers.h"

static bool is_watched(const struct encoder *encoder, const simtrack_object_info *object)
{
    const char *kind = encoder->recorder->settings.trigger_kind;
    return !kind || !strcmp(kind, object->kind->text);
}

/* NULL if this object's age is of no interest. */
static struct ages *ages_for(const struct encoder *encoder, const simtrack_object_info *object)
{
    return is_watched(encoder, object) ? encoder->recorder->triggers->ages : NULL;
}

/* At `tick`, an object that was made before this is too old. */
static uint64_t oldest_allowed(const struct encoder *encoder, uint64_t tick)
{
    return tick - MIN(tick, encoder->recorder->settings.trigger_age);
}

static void fire_for_age(struct encoder *encoder, const struct aged *aged, uint64_t tick, bool has_ended)
{
    g_autofree char *description = aged->description;
    g_autofree char *reason = g_strdup_printf("%s is older than %" PRIu64 " ticks", description,
                                              encoder->recorder->settings.trigger_age);
    trigger_fire(encoder, &(struct trigger){TRIGGER_AGE, encoder->partition->root, MAX(tick, encoder->clock),
                                            aged->created, has_ended ? 0 : aged->id, reason});
}

/* ---- In place of the backend's own functions */

static void watch_object(void *stream, const simtrack_object_info *object, simtrack_data *data, uint64_t tick,
                         const simtrack_origin *origin)
{
    struct encoder *encoder = stream;
    struct ages *ages = ages_for(encoder, object);
    struct triggers *triggers = encoder->recorder->triggers;
    if (!triggers->first_seen && is_watched(encoder, object))
        triggers->first_seen = tick + 1;
    if (ages && !data->word)
        encoder->shelves_used |= ages_add(ages, object);
    encode_object(stream, object, data, tick, origin);
}

static void watch_enter(void *stream, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                        const simtrack_stay_info *stay, uint64_t occupancy)
{
    const struct encoder *encoder = stream;
    struct ages *ages = ages_for(encoder, stay->object);
    if (ages && !encoder->in_cut)
        ages_note_place(ages, stay->object, node);
    encode_enter(stream, node, data, tick, stay, occupancy);
}

static void watch_end(void *stream, const simtrack_object_info *object, simtrack_data *data, uint64_t tick,
                      const simtrack_node *node, simtrack_outcome outcome, uint64_t token)
{
    struct encoder *encoder = stream;
    encode_object_end(stream, object, data, tick, node, outcome, token);
    if (outcome != SIMTRACK_OUTCOME_DROPPED && is_watched(encoder, object))
        atomic_store_explicit(&encoder->last_finish, tick, memory_order_relaxed);
    struct ages *ages = ages_for(encoder, object);
    struct aged aged;
    if (ages && ages_remove(ages, object, oldest_allowed(encoder, tick), &aged))
        fire_for_age(encoder, &aged, tick, true);
    else if (ages && triggers_are_due(encoder->recorder))
        triggers_on_end(encoder->recorder->triggers, object->id, tick);
}

static void watch_release(void *stream, const simtrack_object_info *object, simtrack_data *data)
{
    struct ages *ages = ages_for(stream, object);
    if (ages)
        ages_remove(ages, object, 0, &(struct aged){0});
    encode_object_release(stream, object, data);
}

void perfetto_arm(void *stream, simtrack_backend *table, perfetto_trimmer *trim)
{
    const struct recorder *recorder = ((struct encoder *)stream)->recorder;
    if (!recorder->triggers)
        return;
    recorder->triggers->trim = trim;
    if (settings_watch_objects(&recorder->settings)) {
        table->object = watch_object;
        table->object_end = watch_end;
    }
    if (recorder->triggers->ages) {
        table->enter = watch_enter;
        table->object_release = watch_release;
    }
}

/* ---- As time passes from `tick` to `next`. Each returns the first tick at which it could fire. */

static uint64_t check_ages(struct encoder *encoder, uint64_t tick, uint64_t next)
{
    uint64_t age = encoder->recorder->settings.trigger_age;
    struct aged aged;
    while (ages_take_oldest(encoder->recorder->triggers->ages, encoder->shelves_used,
                            oldest_allowed(encoder, next), &aged))
        fire_for_age(encoder, &aged, MAX(aged.created + age + 1, tick), false);
    return MIN(aged.created, next) + age + 1;
}

static uint64_t check_for_hang(struct encoder *encoder, uint64_t tick, uint64_t next)
{
    const struct recorder *recorder = encoder->recorder;
    uint64_t first_seen = recorder->triggers->first_seen;
    uint64_t since =
        MAX(MAX(encoder->recorded_from, encoder->partition->tick), first_seen ? first_seen - 1 : next);
    for (const struct encoder *other = recorder->encoders; other; other = other->next) {
        uint64_t finish = atomic_load_explicit(&other->last_finish, memory_order_relaxed);
        since = MAX(since, finish);
    }
    uint64_t patience = recorder->settings.trigger_hang, due = since + patience + 1;
    if (due > next)
        return due;
    if (atomic_exchange(&recorder->triggers->lull, since + 1) != since + 1) {
        const char *kind = recorder->settings.trigger_kind;
        g_autofree char *reason =
            g_strdup_printf("no %s has finished since tick %" PRIu64, kind ? kind : "object", since);
        trigger_fire(encoder, &(struct trigger){TRIGGER_HANG, encoder->partition->root,
                                                MAX(due, MAX(tick, encoder->clock)), since, 0, reason});
    }
    return next + patience + 1;
}

uint64_t perfetto_wake(void *stream, uint64_t tick, uint64_t next)
{
    struct encoder *encoder = stream;
    const struct settings *settings = &encoder->recorder->settings;
    if (!encoder->recorder->triggers)
        return NO_TIME;
    encoder->woken_at = next;
    if (tick == next)
        return next + 1;
    /* A window that opens meanwhile, in any partition, cannot end sooner than this. */
    uint64_t period = settings->after && settings->after != NO_TIME ? settings->after : INT64_MAX;
    period = MIN(period, MAX(MIN(settings->trigger_age, settings->trigger_hang), 1));
    uint64_t for_age =
        settings->trigger_age == NO_TIME || encoder->is_stopped ? NO_TIME : check_ages(encoder, tick, next);
    uint64_t for_hang = settings->trigger_hang == NO_TIME || encoder->is_stopped
                            ? NO_TIME
                            : check_for_hang(encoder, tick, next);
    uint64_t for_window = triggers_on_time(encoder, next);
    return MIN(MIN(next + period, for_window), MIN(for_age, for_hang));
}
