/* Events as lines of simtrack's own format, which docs/text.md defines. */
#include "text/write/line.h"
#include "text/write/waits.h"

/* An object's word holds the partition of its last line, above that line's position. */
#define POSITION_BITS 52

/* ---- Structure */

static void write_time(void *self, uint64_t tick)
{
    struct text_stream *stream = self;
    if (stream->is_traced && tick > stream->tick)
        text_commit(stream,
                    spell(spell_path(line_stamp(stream, tick), stream->partition->root->path), " time"));
}

static void write_clock_end(void *self, uint64_t tick)
{
    struct text_stream *stream = self;
    write_time(stream, tick);
    if (stream->is_traced)
        text_commit(stream, spell(text_cursor(stream), TEXT_CLOCK_END));
}

/* A partition that traced nothing may still hold the run's metadata, or the start of its window. */
static void write_last_lines(void *self, uint64_t tick)
{
    struct text_stream *stream = self;
    if (!stream->is_traced && stream->held.length && atomic_load(&stream->output->has_header))
        line_start_tracing(stream, tick);
    write_time(stream, tick);
}

/* A partition's first cut comes on its parent's thread, so the parent's stream may be used. */
static void introduce_parent(const struct text_stream *stream, uint64_t tick)
{
    struct text_output *output = stream->output;
    pthread_mutex_lock(&output->lock);
    struct text_stream *parent = output->streams->pdata[stream->partition->parent];
    pthread_mutex_unlock(&output->lock);
    if (!parent->is_traced) {
        line_start_tracing(parent, tick);
        text_stream_sync(parent);
    }
}

static void write_cut(void *self, const simtrack_cut *cut)
{
    struct text_stream *stream = self;
    if (cut->reason == SIMTRACK_CUT_FILTER && cut->step == SIMTRACK_CUT_STARTING)
        line_mention(stream, cut->node, cut->tick);
    /* A partition that starts out stopped is introduced now, before its parent's clock has moved on. The
     * parent says here that it is stopped too, since it may never record anything. */
    bool is_split = !stream->has_had_cut;
    stream->has_had_cut = true;
    if (!stream->is_traced && stream->partition->index && cut->reason == SIMTRACK_CUT_WINDOW &&
        stream->output->host->traces) {
        if (is_split)
            introduce_parent(stream, cut->tick);
        line_start_tracing(stream, cut->tick);
    }
    if (!stream->is_traced && cut->step == SIMTRACK_CUT_STARTED) {
        line_forget_held_cuts(stream);
        return;
    }
    const char *path = cut->node ? cut->node->path : "";
    g_autofree char *text = g_malloc((strlen(path) + SPELL_SLACK) * SPELL_GROWTH);
    char *end = spell(spell(spell_path(text, path), " "), text_cut_steps[cut->step]);
    end = spell(spell(end, " "), text_cut_reasons[cut->reason]);
    if (cut->reason == SIMTRACK_CUT_PARTITION)
        end = spell_field(end, " ", cut->partition);
    *end = '\0';
    if (stream->is_traced || cut->reason == SIMTRACK_CUT_WINDOW || cut->step == SIMTRACK_CUT_STARTING)
        line_write_or_hold(stream, cut->tick, text, (size_t)(end - text), true);
}

static void write_node(void *stream, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                       simtrack_level level)
{
    bool is_filtered = level < SIMTRACK_LEVEL_TRACE;
    if (!data) {
        text_stream_node(stream, node)->is_declared = true; /* by the partition that owns it */
    } else if (!is_filtered || data->pointer) {
        struct text_node *known = text_stream_node(stream, node);
        line_declare(stream, known, tick, is_filtered);
        data->pointer = is_filtered ? NULL : known;
    }
}

/* Whether the node is at trace level; the core also gives the structure of those that it only names. */
static bool is_traced(const simtrack_data *data)
{
    return data && data->pointer;
}

static void write_destroy(void *stream, const simtrack_node *node, simtrack_data *data, uint64_t tick)
{
    if (is_traced(data))
        text_commit(stream, spell(line_start(stream, node, data, tick), " destroy"));
    data->pointer = NULL;
}

static void write_alias(void *stream, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                        const char *path)
{
    if (is_traced(data))
        text_commit(stream, spell_word(spell(line_start(stream, node, data, tick), " alias "), path));
}

static void write_capacity(void *stream, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                           uint64_t amount, bool in_bytes)
{
    if (!is_traced(data))
        return;
    char *out = spell_field(line_start(stream, node, data, tick), " capacity ", amount);
    text_commit(stream, spell(out, in_bytes ? " bytes" : " objects"));
}

static void write_connect(void *stream, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                          const simtrack_node *to)
{
    if (!is_traced(data))
        return;
    const struct text_node *target = line_mention(stream, to, tick);
    text_commit(stream, line_path(spell(line_start(stream, node, data, tick), " connect "), target));
}

static void write_metadata(void *stream, uint64_t tick, const char *key, const char *value)
{
    g_autofree char *text = g_malloc((strlen(key) + strlen(value) + SPELL_SLACK) * SPELL_GROWTH);
    char *subject_end = spell_word(spell(text, SPELL_ROOT " metadata "), key);
    *spell_word(spell(subject_end, " "), value) = '\0';
    line_write_or_hold(stream, tick, text, (size_t)(subject_end - text), false);
}

/* ---- Events */

static void write_log(void *self, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                      simtrack_level level, const char *text)
{
    struct text_stream *stream = self;
    (void)data;
    if (!stream->is_traced && stream->partition->index && atomic_load(&stream->output->has_header))
        line_start_tracing(stream, tick); /* the file now marks this partition's lines, so introduce it */
    const struct text_node *known =
        stream->is_traced ? line_mention(stream, node, tick) : text_stream_node(stream, node);
    if (tick != stream->tick)
        line_set_tick(stream, tick);
    char *out = line_path(spell_stamp(text_cursor(stream), tick, level, stream->output->colour), known);
    text_commit_message(stream, spell_message(spell(out, *text ? ": " : ":"), text), level);
}

static char *spell_occupancy(char *out, uint64_t occupancy)
{
    return occupancy == SIMTRACK_UNKNOWN_OCCUPANCY ? out : spell_field(out, " occupancy=", occupancy);
}

static void write_occupancy(void *stream, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                            uint64_t occupancy, int64_t change)
{
    char *out = line_start(stream, node, data, tick);
    if (G_LIKELY(change)) {
        uint64_t amount = change < 0 ? -(uint64_t)change : (uint64_t)change;
        out = change < 0 ? spell(out, " exit") : spell(out, " enter");
        out = spell_occupancy(amount == 1 ? out : spell_field(out, " amount=", amount), occupancy);
    } else if (occupancy == SIMTRACK_UNKNOWN_OCCUPANCY) {
        out = spell(out, " occupancy unknown");
    } else {
        out = spell_field(out, " occupancy ", occupancy);
    }
    text_commit(stream, out);
}

/* An object's `data` is the position after its last line, which another partition's lines must follow. */
static void commit_for_object(struct text_stream *stream, char *end, simtrack_data *data)
{
    text_commit(stream, end);
    data->word = (uint64_t)stream->partition->index << POSITION_BITS | text_stream_position(stream);
}

static void finish_stay(struct text_stream *stream, char *out, const simtrack_stay_info *stay,
                        uint64_t occupancy)
{
    out = line_label(stream, spell(spell_number(out, stay->object->id), " "), stay->object->kind);
    out = spell_occupancy(out, occupancy);
    commit_for_object(stream, stay->is_dropped ? spell(out, " dropped=yes") : out, stay->object_data);
}

static void write_enter(void *stream, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                        const simtrack_stay_info *stay, uint64_t occupancy)
{
    finish_stay(stream, spell(line_start(stream, node, data, tick), " enter #"), stay, occupancy);
}

static void write_exit(void *stream, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                       const simtrack_stay_info *stay, uint64_t occupancy)
{
    finish_stay(stream, spell(line_start(stream, node, data, tick), " exit #"), stay, occupancy);
}

static void write_late(void *stream, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                       simtrack_late_kind kind, const simtrack_stay_info *stay, uint64_t until,
                       uint64_t occupancy)
{
    static const char *const verbs[] = {" enter", " exit", " stay"};
    char *out = spell(line_start(stream, node, data, tick), verbs[kind]);
    if (stay->object)
        out = spell_field(out, " #", stay->object->id);
    if (kind == SIMTRACK_LATE_STAY)
        out = spell_field(spell_field(out, " ", stay->since), " ", until);
    else
        out = spell_occupancy(spell_field(out, " at=", until), occupancy);
    if (stay->object)
        commit_for_object(stream, out, stay->object_data);
    else
        text_commit(stream, out);
}

static void write_add(void *stream, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                      double value, double amount)
{
    char *out = spell_double(spell(line_start(stream, node, data, tick), " value "), value);
    text_commit(stream, spell_double(spell(out, " added="), amount));
}

static void write_sample(void *stream, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                         double value)
{
    text_commit(stream, spell_double(spell(line_start(stream, node, data, tick), " sample "), value));
}

static void write_value(void *stream, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                        double value, uint64_t since)
{
    char *out = spell_double(spell(line_start(stream, node, data, tick), " value "), value);
    text_commit(stream, since == tick ? out : spell_field(out, " since=", since));
}

/* ---- Lanes */

static void finish_slice(struct text_stream *stream, char *out, const simtrack_annotations *annotations)
{
    if (G_UNLIKELY(annotations)) {
        if (annotations->group)
            out = spell_field(out, " group=", annotations->group);
        if (annotations->object)
            out = spell_field(out, " object=#", annotations->object);
        out = line_args(out, annotations->args, annotations->arg_count);
    }
    text_commit(stream, out);
}

/* The slot pairs an end with its begin. */
static void finish_edge(struct text_stream *stream, char *out, const simtrack_slice *slice)
{
    out = line_label(stream, out, slice->name);
    finish_slice(stream, slice->slot ? spell_field(out, " key=", slice->slot) : out, slice->annotations);
}

static void write_begin(void *stream, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                        const simtrack_slice *slice, simtrack_data *slot_data)
{
    (void)slot_data;
    finish_edge(stream, spell(line_start(stream, node, data, tick), " begin "), slice);
}

static void write_end(void *stream, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                      const simtrack_slice *slice, simtrack_data *slot_data)
{
    (void)slot_data;
    finish_edge(stream, spell(line_start(stream, node, data, tick), " end "), slice);
}

static void write_instant(void *stream, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                          const simtrack_slice *slice, simtrack_data *slot_data)
{
    (void)slot_data;
    char *out = spell(line_start(stream, node, data, tick), " instant ");
    finish_slice(stream, line_label(stream, out, slice->name), slice->annotations);
}

static void write_span(void *stream, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                       const simtrack_slice *slice, simtrack_data *slot_data, uint64_t end)
{
    (void)slot_data;
    char *out = line_label(stream, spell(line_start(stream, node, data, tick), " span "), slice->name);
    out = spell_field(spell_field(out, " ", slice->begin), " ", end);
    finish_slice(stream, spell(out, slice->clipped ? " clipped=yes" : ""), slice->annotations);
}

static void write_group(void *stream, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                        uint64_t group, const char *name)
{
    char *out = spell_field(line_start(stream, node, data, tick), " group ", group);
    text_commit(stream, spell_word(spell(out, " "), name));
}

/* ---- Objects */

static void write_object(void *self, const simtrack_object_info *object, simtrack_data *data, uint64_t tick,
                         const simtrack_origin *origin)
{
    struct text_stream *stream = self;
    /* Not by its origin, since it may have changed hands while nothing was recorded. */
    uint32_t last_writer = (uint32_t)(data->word >> POSITION_BITS);
    if (origin->restated && last_writer != stream->partition->index)
        text_stream_follow(stream, last_writer, data->word & ((UINT64_C(1) << POSITION_BITS) - 1));
    char *out = spell_field(line_start(stream, object->creator, NULL, tick), " object #", object->id);
    out = line_label(stream, spell(out, " "), object->kind);
    if (object->bytes)
        out = spell_field(out, " bytes=", object->bytes);
    if (object->parent)
        out = spell_field(out, " parent=#", object->parent);
    if (object->created != tick)
        out = spell_field(out, " created=", object->created);
    if (object->sequence != (uint32_t)object->id)
        out = spell_field(out, " sequence=", object->sequence);
    if (object->token)
        out = spell_hex(spell(out, " token="), object->token);
    if (origin->restated)
        out = spell_field(spell_field(out, " from=", origin->partition), "@", origin->tick);
    commit_for_object(stream, line_args(out, object->args, object->arg_count), data);
}

static void write_object_arg(void *stream, const simtrack_object_info *object, simtrack_data *data,
                             uint64_t tick, const simtrack_node *node, const simtrack_arg *arg)
{
    char *out = spell_field(line_start(stream, node, NULL, tick), " set #", object->id);
    commit_for_object(stream, line_args(out, arg, 1), data);
}

static void write_object_end(void *stream, const simtrack_object_info *object, simtrack_data *data,
                             uint64_t tick, const simtrack_node *node, simtrack_outcome outcome,
                             uint64_t token)
{
    static const char *const verbs[] = {" finish #", " drop #", " export #"};
    char *out = spell_field(line_start(stream, node, NULL, tick), verbs[outcome], object->id);
    if (outcome == SIMTRACK_OUTCOME_EXPORTED)
        out = spell_hex(spell(out, " token="), token);
    commit_for_object(stream, out, data);
}

static void write_plan(void *self, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                       const simtrack_plan *plan)
{
    struct text_stream *stream = self;
    if (!atomic_load(&stream->output->has_plans))
        atomic_store(&stream->output->has_plans, true);
    char *out = spell_field(line_start(stream, node, data, tick), " plan ", plan->due);
    out = spell(spell(out, " "), text_plan_verbs[(unsigned)plan->kind + plan->outcome]);
    if (!plan->object) {
        text_commit(stream, out);
        return;
    }
    out = spell_field(out, " #", plan->object->id);
    if (plan->outcome == SIMTRACK_OUTCOME_EXPORTED)
        out = spell_hex(spell(out, " token="), plan->token);
    commit_for_object(stream, out, plan->object_data);
}

static const simtrack_backend events = {
    .stream_close = write_last_lines,
    .cut = write_cut,
    .node = write_node,
    .destroy = write_destroy,
    .alias = write_alias,
    .capacity = write_capacity,
    .connect = write_connect,
    .metadata = write_metadata,
    .log = write_log,
    .occupancy = write_occupancy,
    .enter = write_enter,
    .exit = write_exit,
    .value = write_value,
    .begin = write_begin,
    .end = write_end,
    .instant = write_instant,
    .span = write_span,
    .group = write_group,
    .object = write_object,
    .object_arg = write_object_arg,
    .object_end = write_object_end,
    .plan = write_plan,
    .clock_end = write_clock_end,
    .wait_begin = write_wait_begin,
    .wait_end = write_wait_end,
    .late = write_late,
    .add = write_add,
    .sample = write_sample,
};

const struct text_format text_native_format = {"simtrack", &events};
