#include "replay/replay.h"

#include <inttypes.h>
#include <string.h>

#include "core/errors.h"
#include "core/units.h"
#include "replay/schedule.h"

struct replay {
    struct stage stage;
    struct player *players;
    struct feed *feeds;
    size_t player_count, feed_count;
};

static bool unit_of(const struct recording *recording, simtrack_time_unit *unit)
{
    return recording->time_unit && parse_time_unit(recording->time_unit, unit, NULL);
}

/* Leaves *common without text if no recording has a unit. */
static bool find_common_unit(struct recording *const *recordings, size_t count, simtrack_time_unit *common,
                             GError **error)
{
    for (size_t i = 0; i < count; i++) {
        simtrack_time_unit unit, so_far = *common;
        if (!unit_of(recordings[i], &unit))
            continue;
        if (!*so_far.text || !strcmp(so_far.text, unit.text))
            *common = unit;
        else if (!time_unit_common(&so_far, &unit, common))
            return fail(error, "%s has ticks of %s, and other inputs of %s: no time unit holds both exactly",
                        recordings[i]->name, unit.text, so_far.text);
    }
    return true;
}

static bool find_scale(const struct recording *recording, const struct config *config, bool others_have_units,
                       uint64_t *scale, GError **error)
{
    const simtrack_time_unit *wanted = &config->time_unit;
    simtrack_time_unit own;
    uint64_t denominator;
    *scale = 1;
    if (!unit_of(recording, &own))
        return !others_have_units || config->has_time_unit ||
               fail(error, "%s does not say how long a tick is; give --time-unit", recording->name);
    /* A recording in cycles has no length to convert, so --time-unit gives it one. */
    if (recording->time_is_decimal || !own.numerator)
        return true;
    if (time_unit_ratio(&own, wanted, scale, &denominator) && denominator == 1)
        return true;
    return fail(error, "%s has ticks of %s, which --time-unit %s cannot hold exactly", recording->name,
                own.text, wanted->text);
}

static struct config *configure(struct recording *const *recordings, size_t count, simtrack_options *options,
                                uint64_t *scales, GError **error)
{
    simtrack_time_unit common = {0};
    if (!find_common_unit(recordings, count, &common, error))
        return NULL;
    struct config *config = config_new(options, *common.text ? &common : NULL, error);
    for (size_t i = 0; config && i < count; i++) {
        recordings[i]->replay_unit = config->time_unit;
        if (!find_scale(recordings[i], config, *common.text, &scales[i], error))
            g_clear_pointer(&config, config_free);
    }
    return config;
}

/* Each run has a clock and a pause of its own. */
static struct node *make_root(simtrack_tracker *tracker, const char *name)
{
    simtrack_entity *root = simtrack_entity_new(simtrack_root(tracker), name);
    return simtrack_partition_new(root) ? (struct node *)root : tracker->root;
}

struct replay *replay_new(struct recording *const *recordings, const char *const *roots, size_t count,
                          simtrack_options *options, GError **error)
{
    g_autoptr(GArray) storage = g_array_sized_new(false, false, sizeof(uint64_t), (guint)count);
    uint64_t *scales = &g_array_index(g_array_set_size(storage, (guint)count), uint64_t, 0);
    struct config *config = configure(recordings, count, options, scales, error);
    simtrack_tracker *tracker = config ? tracker_open(config, error) : NULL;
    if (!tracker)
        return NULL;
    struct replay *replay = g_new0(struct replay, 1);
    replay->stage = (struct stage){.tracker = tracker,
                                   .renumbers = count > 1,
                                   .is_one_run = count > 1 && !roots,
                                   .movers = g_hash_table_new(NULL, NULL),
                                   .exported = g_hash_table_new(NULL, NULL)};
    replay->players = g_new0(struct player, count);
    replay->player_count = count;
    GArray *feeds = g_array_new(false, false, sizeof(struct feed));
    for (size_t i = 0; i < count; i++) {
        struct node *base = roots ? make_root(tracker, roots[i]) : tracker->root;
        player_init(&replay->players[i], &replay->stage, recordings[i], base, scales[i]);
        for (guint j = 0; j < recordings[i]->sources->len; j++) {
            struct feed feed = {.source = recordings[i]->sources->pdata[j], .player = &replay->players[i]};
            feed_advance(&feed);
            g_array_append_val(feeds, feed);
        }
    }
    replay->feed_count = feeds->len;
    replay->feeds = (struct feed *)(void *)g_array_free(feeds, false);
    return replay;
}

simtrack_tracker *replay_tracker(const struct replay *replay)
{
    return replay->stage.tracker;
}

bool replay_step(struct replay *replay, size_t limit)
{
    bool is_alone = replay->feed_count == 1;
    while (limit) {
        struct feed *feed = replay->feeds ? feeds_choose(replay->feeds, replay->feed_count) : NULL;
        if (!feed)
            return false;
        const struct recording *recording = feed->player->recording;
        uint64_t tick = feed->head.tick;
        bool goes_on = feed->head.kind != EVENT_CUT;
        do {
            if (recording->refusal)
                return false;
            strand_play(feed->strand, &feed->head);
            feed_advance(feed);
        } while (--limit && !feed->is_done &&
                 (is_alone || (goes_on && feed->head.tick == tick && is_routine(&feed->head))));
        if (recording->refusal)
            return false;
    }
    return true;
}

static void end_exported(gpointer token, gpointer handle, gpointer root)
{
    object_finish(root, GPOINTER_TO_SIZE(handle), SIMTRACK_OUTCOME_EXPORTED, GPOINTER_TO_SIZE(token));
}

static void sum_up(struct player *player, GError **error)
{
    struct recording *recording = player->recording;
    struct run *run = player->stage->tracker->run;
    run->caveats |= recording->caveats;
    run->earlier_mistakes += recording->mistakes;
    recording_warn_of_ending(recording);
    if (player->late_events)
        recording_warn(
            recording,
            "%s: %" PRIu64 " scheduled %s after the run's end; Perfetto shows %s only in a converted copy",
            recording->name, player->late_events, player->late_events == 1 ? "event falls" : "events fall",
            player->late_events == 1 ? "it" : "them");
    if (player->unseen_events)
        recording_warn(recording,
                       "%s: %" PRIu64 " events are left out, from time that another input did not record",
                       recording->name, player->unseen_events);
    if (recording->refusal)
        fail(error, "%s", recording->refusal->message);
}

bool replay_finish(struct replay *replay, GError **error)
{
    struct stage *stage = &replay->stage;
    GError *problem = NULL;
    if (g_hash_table_size(stage->exported))
        recording_warn(replay->players->recording,
                       "%u exported objects were never imported; is a file missing?",
                       g_hash_table_size(stage->exported));
    g_hash_table_foreach(stage->exported, end_exported, stage->tracker->root);
    stage_stop_keeping_plans(stage);
    for (size_t i = 0; i < replay->player_count; i++) {
        sum_up(&replay->players[i], &problem);
        player_clear(&replay->players[i]);
    }
    simtrack_error *close_error = NULL;
    if (!simtrack_close(stage->tracker, &close_error))
        fail(&problem, "%s", simtrack_error_message(close_error));
    simtrack_error_free(close_error);
    g_hash_table_unref(stage->movers);
    g_hash_table_unref(stage->exported);
    g_free(replay->players);
    g_free(replay->feeds);
    g_free(replay);
    if (problem)
        g_propagate_error(error, problem);
    return !problem;
}
