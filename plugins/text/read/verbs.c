#include "text/read/verbs.h"

#include "text/format.h"
#include "text/read/activities.h"
#include "text/spell.h"

#define ANY_KIND (-1)

struct verbs {
    struct text_input *input;
    struct words words;
    simtrack_arg args[SIMTRACK_MAX_ARGS];
    struct activities *activities;
    struct recorded_node *blocked_on;
    GPtrArray *targets;
    const struct recorded_node *targets_owner; /* whose next wait they are for; or NULL */
};

/* ---- Nodes */

static const char *const kind_names[] = {"an entity", "a lane", "a monitor"};

static const char *path_of(const struct word *word)
{
    return !word->is_quoted && strcmp(word->text, SPELL_ROOT) == 0 ? "" : word->text;
}

/* `unit` is NULL unless this is a declaration. */
static struct recorded_node *find_node(struct verbs *verbs, const char *path, int kind, const char *unit)
{
    struct text_input *input = verbs->input;
    struct recorded_node *node = g_hash_table_lookup(input->recording->nodes, path);
    int known_kind = node ? (int)node->kind : *path ? kind : SIMTRACK_NODE_ENTITY;
    if (kind != ANY_KIND && kind != known_kind)
        text_input_bad_line(input, "%.200s is %s, and cannot also be %s", *path ? path : "the root",
                            kind_names[known_kind], kind_names[kind]);
    else if (node && unit && strcmp(unit, node->unit ? node->unit : "") != 0)
        text_input_bad_line(input, "the unit of %.200s must be given before its first use, and cannot change",
                            path);
    else if (strlen(path) > SIMTRACK_MAX_PATH)
        text_input_bad_line(input, "the path is longer than the limit of %d bytes", SIMTRACK_MAX_PATH);
    else if (node || (node = recording_node(input->recording, path, (simtrack_node_kind)MAX(kind, 0),
                                            unit ? unit : "")))
        return node;
    input->has_failed = true;
    return NULL;
}

struct recorded_node *verbs_entity(struct verbs *verbs, const struct word *path)
{
    return find_node(verbs, path_of(path), SIMTRACK_NODE_ENTITY, NULL);
}

/* ---- Structure */

static bool read_nothing(struct verbs *verbs, struct event *event)
{
    (void)verbs, (void)event;
    return true;
}

static bool read_declaration(struct verbs *verbs, struct event *event)
{
    bool is_filtered = false;
    bool is_good = words_flag_field(&verbs->words, "filtered", &is_filtered);
    event->level = is_filtered ? SIMTRACK_LEVEL_DEBUG : SIMTRACK_LEVEL_TRACE;
    return is_good;
}

static bool read_alias(struct verbs *verbs, struct event *event)
{
    return words_need_text(&verbs->words, "the alternative name", &event->alias);
}

static bool read_capacity(struct verbs *verbs, struct event *event)
{
    struct word unit = {.text = "objects"};
    if (!words_need_number(&verbs->words, "the capacity", &event->capacity.amount))
        return false;
    words_take(&verbs->words, &unit);
    event->capacity.in_bytes = strcmp(unit.text, "bytes") == 0;
    return event->capacity.in_bytes || strcmp(unit.text, "objects") == 0 ||
           text_input_bad_line(verbs->input, "the capacity is in '%.40s'; expected objects or bytes",
                               unit.text);
}

static bool read_connection(struct verbs *verbs, struct event *event)
{
    struct word path;
    if (!words_take(&verbs->words, &path))
        return text_input_bad_line(verbs->input, "the entity to connect to is missing");
    return (event->connected_to = verbs_entity(verbs, &path));
}

static bool read_metadata(struct verbs *verbs, struct event *event)
{
    return words_need_text(&verbs->words, "the key", &event->metadata.key) &&
           words_need_text(&verbs->words, "the value", &event->metadata.value);
}

static bool to_partition(struct verbs *verbs, uint64_t number, uint32_t *partition)
{
    *partition = (uint32_t)number;
    return number < TEXT_MAX_PARTITIONS ||
           text_input_bad_line(verbs->input, "a partition's number must be below %d", TEXT_MAX_PARTITIONS);
}

static bool need_partition(struct verbs *verbs, uint32_t *partition)
{
    uint64_t number = 0;
    return words_need_number(&verbs->words, "the partition", &number) &&
           to_partition(verbs, number, partition);
}

static bool read_partition(struct verbs *verbs, struct event *event)
{
    uint64_t parent = 0;
    return need_partition(verbs, &event->partition.index) &&
           words_number_field(&verbs->words, "parent", &parent) &&
           to_partition(verbs, parent, &event->partition.parent);
}

static bool read_cut(struct verbs *verbs, struct event *event)
{
    const char *text;
    if (!words_need_text(&verbs->words, "the reason", &text))
        return false;
    int reason = text_to_index(text, text_cut_reasons);
    if (reason < 0)
        return text_input_bad_line(verbs->input, "'%.40s' is no reason for a cut", text);
    event->cut.reason = (simtrack_cut_reason)reason;
    if (reason == SIMTRACK_CUT_WINDOW || reason == SIMTRACK_CUT_REQUEST)
        event->node = NULL;
    return reason != SIMTRACK_CUT_PARTITION || need_partition(verbs, &event->cut.partition);
}

/* ---- Objects and occupancy */

static bool to_object(struct verbs *verbs, const char *text, uint64_t *object)
{
    return (*text == '#' && text_to_number(text + 1, object) && *object) ||
           text_input_bad_line(verbs->input, "'%.40s' is no object; expected #1, #2 and so on", text);
}

static bool need_object(struct verbs *verbs, uint64_t *object)
{
    const char *text;
    return words_need_text(&verbs->words, "the object", &text) && to_object(verbs, text, object);
}

static bool object_field(struct verbs *verbs, const char *name, uint64_t *object)
{
    struct word word;
    return !words_take_field(&verbs->words, name, &word) || to_object(verbs, word.text, object);
}

static bool take_args(struct verbs *verbs, struct arg_list *args)
{
    return words_take_args(&verbs->words, verbs->args, args);
}

/* from=PARTITION@TICK */
static bool read_origin(struct verbs *verbs, simtrack_origin *origin)
{
    struct word word;
    if (!words_take_field(&verbs->words, "from", &word))
        return true;
    g_auto(GStrv) parts = g_strsplit(word.text, "@", 2);
    uint64_t partition;
    origin->restated = true;
    if (!parts[0] || !parts[1] || !text_to_number(parts[0], &partition) ||
        !text_to_number(parts[1], &origin->tick))
        return text_input_bad_line(verbs->input,
                                   "from= is the format's own; write \"from\"= for an argument");
    return scan_time(verbs->input, "from", parts[1], &origin->tick) &&
           to_partition(verbs, partition, &origin->partition);
}

static bool read_object(struct verbs *verbs, struct event *event)
{
    struct words *words = &verbs->words;
    struct object_event *object = &event->object;
    if (!need_object(verbs, &object->id))
        return false;
    object->created = event->tick;
    object->sequence = (uint32_t)object->id;
    return words_need_text(words, "the object's kind", &object->kind) &&
           words_number_field(words, "bytes", &object->bytes) &&
           object_field(verbs, "parent", &object->parent) &&
           words_time_field(words, "created", &object->created) &&
           words_number_field(words, "sequence", &object->sequence) &&
           words_number_field(words, "token", &object->token) && read_origin(verbs, &object->origin) &&
           take_args(verbs, &object->args);
}

static bool read_object_args(struct verbs *verbs, struct event *event)
{
    return need_object(verbs, &event->object_args.object) && take_args(verbs, &event->object_args.args) &&
           (event->object_args.args.count || text_input_bad_line(verbs->input, "NAME=VALUE is missing"));
}

static bool take_token(struct verbs *verbs, simtrack_outcome outcome, uint64_t *token)
{
    return outcome != SIMTRACK_OUTCOME_EXPORTED || words_number_field(&verbs->words, "token", token);
}

static bool read_object_end(struct verbs *verbs, struct event *event)
{
    struct object_end_event *end = &event->object_end;
    return need_object(verbs, &end->object) && take_token(verbs, end->outcome, &end->token);
}

/* The kind and the occupancy are for people: a replay works them out again. */
static bool read_move(struct verbs *verbs, struct event *event)
{
    struct word word;
    uint64_t occupancy;
    bool is_dropped = false;
    if (!words_number_field(&verbs->words, "occupancy", &occupancy) ||
        (event->kind == EVENT_EXIT && !words_flag_field(&verbs->words, "dropped", &is_dropped)))
        return false;
    uint64_t object = 0, at = UINT64_MAX;
    bool is_late = words_take_field(&verbs->words, "at", &word);
    if (is_late && !(scan_time(verbs->input, "at=", word.text, &at) && at <= INT64_MAX))
        return text_input_bad_line(verbs->input, "at= is '%.40s'; expected a tick", word.text);
    if (words_take(&verbs->words, &word) && !to_object(verbs, word.text, &object))
        return false;
    words_take(&verbs->words, &word);
    if (is_late) {
        event->late = (struct late_event){
            event->kind == EVENT_ENTER ? SIMTRACK_LATE_ENTER : SIMTRACK_LATE_EXIT, object, at, at};
        event->kind = EVENT_LATE;
        return true;
    }
    event->move = (struct move_event){.object = object, .amount = 1, .is_dropped = is_dropped};
    return object || words_number_field(&verbs->words, "amount", &event->move.amount);
}

static bool read_stay(struct verbs *verbs, struct event *event)
{
    struct words *words = &verbs->words;
    struct late_event *stay = &event->late;
    *stay = (struct late_event){.kind = SIMTRACK_LATE_STAY};
    bool has_object = words->count && *words->list[0].text == '#';
    return (!has_object || need_object(verbs, &stay->object)) &&
           words_need_time(words, "the stay's begin", &stay->since) &&
           words_need_time(words, "the stay's end", &stay->until) &&
           (stay->since <= stay->until ||
            text_input_bad_line(verbs->input, "the stay ends before it begins"));
}

static bool read_move_to(struct verbs *verbs, struct event *event)
{
    event->move = (struct move_event){.exits_latest = true};
    return need_object(verbs, &event->move.object);
}

static bool read_plan(struct verbs *verbs, struct event *event)
{
    struct plan_event *plan = &event->plan;
    const char *text;
    if (!words_need_time(&verbs->words, "the plan's tick", &plan->due) ||
        !words_need_text(&verbs->words, "what is planned", &text))
        return false;
    int verb = text_to_index(text, text_plan_verbs);
    if (verb < 0)
        return text_input_bad_line(
            verbs->input, "'%.40s' cannot be planned; expected enter, exit, finish, drop or export", text);
    if (plan->due < event->tick)
        return text_input_bad_line(verbs->input, "the plan is due before the line's time");
    plan_event_set_action(plan, (unsigned)verb);
    if (plan->kind == SIMTRACK_PLAN_END)
        return need_object(verbs, &plan->object) && take_token(verbs, plan->outcome, &plan->token);
    struct word object;
    return !words_take(&verbs->words, &object) || to_object(verbs, object.text, &plan->object);
}

static bool read_occupancy(struct verbs *verbs, struct event *event)
{
    const char *text;
    event->occupancy.is_stated = true;
    event->occupancy.amount = SIMTRACK_UNKNOWN_OCCUPANCY;
    return words_need_text(&verbs->words, "the occupancy", &text) &&
           (strcmp(text, "unknown") == 0 ||
            (text_to_number(text, &event->occupancy.amount) && event->occupancy.amount <= INT64_MAX) ||
            text_input_bad_line(verbs->input,
                                "the occupancy is '%.40s'; expected a whole number from 0 to 2^63-1", text));
}

/* ---- Waits */

static bool read_block(struct verbs *verbs, struct event *event)
{
    struct word word = {.text = "blocked"};
    words_take(&verbs->words, &word);
    event->wait =
        (struct wait_event){.key = BLOCK_KEY, .reason = word.text, .on = &verbs->blocked_on, .on_count = 1};
    verbs->blocked_on = NULL;
    return !words_take_field(&verbs->words, "on", &word) || (verbs->blocked_on = verbs_entity(verbs, &word));
}

static bool read_unblock(struct verbs *verbs, struct event *event)
{
    (void)verbs;
    event->wait.key = BLOCK_KEY;
    return true;
}

static bool read_targets(struct verbs *verbs, struct event *event)
{
    if (verbs->targets_owner != event->node)
        g_ptr_array_set_size(verbs->targets, 0);
    verbs->targets_owner = event->node;
    for (struct word word; words_take_field(&verbs->words, "on", &word);) {
        struct recorded_node *target = *word.text ? verbs_entity(verbs, &word) : NULL;
        if (*word.text && !target)
            return false;
        if (verbs->targets->len == SIMTRACK_MAX_TARGETS)
            return text_input_bad_line(verbs->input, "a wait is on more than %d entities",
                                       SIMTRACK_MAX_TARGETS);
        g_ptr_array_add(verbs->targets, target);
    }
    return true;
}

static bool read_wait_key(struct verbs *verbs, struct event *event)
{
    uint64_t key = 0;
    if (!words_number_field(&verbs->words, "key", &key))
        return false;
    event->wait.key = key + 1;
    return event->wait.key != BLOCK_KEY ||
           text_input_bad_line(verbs->input, "a wait's key must be below 2^64-1");
}

static bool read_wait(struct verbs *verbs, struct event *event)
{
    struct word reason = {0};
    bool is_starved = false;
    words_take(&verbs->words, &reason);
    if (!words_flag_field(&verbs->words, "starved", &is_starved) || !read_targets(verbs, event))
        return false;
    verbs->targets_owner = NULL;
    event->wait = (struct wait_event){.kind = is_starved ? SIMTRACK_WAIT_STARVED : SIMTRACK_WAIT_STALLED,
                                      .reason = reason.text,
                                      .on = (struct recorded_node **)verbs->targets->pdata,
                                      .on_count = verbs->targets->len};
    return read_wait_key(verbs, event);
}

/* ---- Monitors */

static bool to_real(struct verbs *verbs, const char *what, const char *text, double *real)
{
    return text_to_double(text, real) ||
           text_input_bad_line(verbs->input, "%s is '%.40s'; expected a number such as 2.5", what, text);
}

static bool read_sample(struct verbs *verbs, struct event *event)
{
    const char *text;
    event->value.since = event->tick;
    return words_need_text(&verbs->words, "the value", &text) &&
           to_real(verbs, "the value", text, &event->value.number);
}

static bool read_add(struct verbs *verbs, struct event *event)
{
    struct word amount = {.text = "1"};
    words_take(&verbs->words, &amount);
    event->add.has_value = false;
    return to_real(verbs, "the amount", amount.text, &event->add.amount);
}

static bool read_value(struct verbs *verbs, struct event *event)
{
    struct word added;
    if (!read_sample(verbs, event))
        return false;
    if (words_take_field(&verbs->words, "added", &added)) {
        double value = event->value.number;
        event->kind = EVENT_ADD;
        event->add.value = value;
        event->add.has_value = true;
        return to_real(verbs, "the amount", added.text, &event->add.amount);
    }
    return words_time_field(&verbs->words, "since", &event->value.since) &&
           (event->value.since <= event->tick ||
            text_input_bad_line(verbs->input, "since= lies after the line's time"));
}

/* ---- Lanes */

static const char *take_key(struct verbs *verbs)
{
    struct word key = {.text = ""};
    words_take_field(&verbs->words, "key", &key);
    return key.text;
}

static bool read_details(struct verbs *verbs, struct event *event)
{
    return words_number_field(&verbs->words, "group", &event->slice.group) &&
           object_field(verbs, "object", &event->slice.object) && take_args(verbs, &event->slice.args);
}

static bool read_instant(struct verbs *verbs, struct event *event)
{
    return words_need_text(&verbs->words, "the name", &event->slice.name) && read_details(verbs, event);
}

static bool read_begin(struct verbs *verbs, struct event *event)
{
    const char *key = take_key(verbs);
    return read_instant(verbs, event) &&
           (event->slice.activity = activities_begin(verbs->activities, event->node, key, event->slice.name));
}

static bool read_end(struct verbs *verbs, struct event *event)
{
    const char *key = take_key(verbs);
    struct word name = {0};
    words_take(&verbs->words, &name);
    if (!take_args(verbs, &event->slice.args) || !words_end(&verbs->words))
        return false;
    event->slice.activity = activities_end(verbs->activities, event->node, key, name.text);
    if (event->slice.activity)
        return true;
    verbs->input->recording->mistakes++;
    return text_input_complain(verbs->input,
                               "ignored: an end, but no activity with that name and key is open");
}

static bool read_span(struct verbs *verbs, struct event *event)
{
    struct words *words = &verbs->words;
    return words_flag_field(words, "clipped", &event->slice.is_clipped) && read_instant(verbs, event) &&
           words_need_time(words, "the span's begin", &event->slice.begin) &&
           words_need_time(words, "the span's end", &event->slice.end) &&
           (event->slice.begin <= event->slice.end ||
            text_input_bad_line(verbs->input, "the span ends before it begins"));
}

static bool read_group(struct verbs *verbs, struct event *event)
{
    return words_need_number(&verbs->words, "the group's number", &event->group.id) &&
           words_need_text(&verbs->words, "the group's name", &event->group.name);
}

/* ---- The table, with the most frequent first */

static const struct verb {
    const char *name;
    enum event_kind event;
    int node_kind;
    bool (*read)(struct verbs *verbs, struct event *event);
    simtrack_outcome outcome;
    simtrack_cut_step cut_step;
} all_verbs[] = {
    {"enter", EVENT_ENTER, SIMTRACK_NODE_ENTITY, .read = read_move},
    {"exit", EVENT_EXIT, SIMTRACK_NODE_ENTITY, .read = read_move},
    {"value", EVENT_VALUE, SIMTRACK_NODE_MONITOR, .read = read_value},
    {"begin", EVENT_BEGIN, SIMTRACK_NODE_LANE, .read = read_begin},
    {"end", EVENT_END, SIMTRACK_NODE_LANE, .read = read_end},
    {"object", EVENT_OBJECT, SIMTRACK_NODE_ENTITY, .read = read_object},
    {"finish", EVENT_OBJECT_END, SIMTRACK_NODE_ENTITY, read_object_end, .outcome = SIMTRACK_OUTCOME_DONE},
    {"block", EVENT_WAIT, SIMTRACK_NODE_ENTITY, .read = read_block},
    {"unblock", EVENT_WAIT_END, SIMTRACK_NODE_ENTITY, .read = read_unblock},
    {"wait", EVENT_WAIT, SIMTRACK_NODE_ENTITY, .read = read_wait},
    {"unwait", EVENT_WAIT_END, SIMTRACK_NODE_ENTITY, .read = read_wait_key},
    {"targets", EVENT_TIME, SIMTRACK_NODE_ENTITY, .read = read_targets},
    {"move", EVENT_ENTER, SIMTRACK_NODE_ENTITY, .read = read_move_to},
    {"stay", EVENT_LATE, SIMTRACK_NODE_ENTITY, .read = read_stay},
    {"add", EVENT_ADD, SIMTRACK_NODE_MONITOR, .read = read_add},
    {"sample", EVENT_SAMPLE, SIMTRACK_NODE_MONITOR, .read = read_sample},
    {"plan", EVENT_PLAN, SIMTRACK_NODE_ENTITY, .read = read_plan},
    {"span", EVENT_SPAN, SIMTRACK_NODE_LANE, .read = read_span},
    {"instant", EVENT_INSTANT, SIMTRACK_NODE_LANE, .read = read_instant},
    {"set", EVENT_OBJECT_ARG, SIMTRACK_NODE_ENTITY, .read = read_object_args},
    {"drop", EVENT_OBJECT_END, SIMTRACK_NODE_ENTITY, read_object_end, .outcome = SIMTRACK_OUTCOME_DROPPED},
    {"export", EVENT_OBJECT_END, SIMTRACK_NODE_ENTITY, read_object_end, .outcome = SIMTRACK_OUTCOME_EXPORTED},
    {"occupancy", EVENT_OCCUPANCY, SIMTRACK_NODE_ENTITY, .read = read_occupancy},
    {"group", EVENT_GROUP, SIMTRACK_NODE_ENTITY, .read = read_group},
    {"entity", EVENT_NODE, SIMTRACK_NODE_ENTITY, .read = read_declaration},
    {"lane", EVENT_NODE, SIMTRACK_NODE_LANE, .read = read_declaration},
    {"monitor", EVENT_NODE, SIMTRACK_NODE_MONITOR, .read = read_declaration},
    {"destroy", EVENT_DESTROY, ANY_KIND, .read = read_nothing},
    {"alias", EVENT_ALIAS, SIMTRACK_NODE_ENTITY, .read = read_alias},
    {"capacity", EVENT_CAPACITY, SIMTRACK_NODE_ENTITY, .read = read_capacity},
    {"connect", EVENT_CONNECT, SIMTRACK_NODE_ENTITY, .read = read_connection},
    {"metadata", EVENT_METADATA, ANY_KIND, .read = read_metadata},
    {"time", EVENT_TIME, ANY_KIND, .read = read_nothing},
    {"partition", EVENT_PARTITION, SIMTRACK_NODE_ENTITY, .read = read_partition},
    {"stopping", EVENT_CUT, ANY_KIND, read_cut, .cut_step = SIMTRACK_CUT_STOPPING},
    {"stopped", EVENT_CUT, ANY_KIND, read_cut, .cut_step = SIMTRACK_CUT_STOPPED},
    {"starting", EVENT_CUT, ANY_KIND, read_cut, .cut_step = SIMTRACK_CUT_STARTING},
    {"started", EVENT_CUT, ANY_KIND, read_cut, .cut_step = SIMTRACK_CUT_STARTED},
};

static const struct verb *find_verb(const char *text, size_t length)
{
    for (const struct verb *verb = all_verbs; verb < all_verbs + G_N_ELEMENTS(all_verbs); verb++)
        if (verb->name[0] == text[0] && strncmp(verb->name, text, length) == 0 && !verb->name[length])
            return verb;
    return NULL;
}

bool verb_exists(const char *text, size_t length)
{
    return find_verb(text, length);
}

bool verbs_parse(struct verbs *verbs, const struct word *path, char *rest, struct event *event)
{
    rest += strspn(rest, SCAN_BLANKS);
    size_t length = strcspn(rest, SCAN_BLANKS);
    const struct verb *verb = find_verb(rest, length);
    if (!verb)
        return text_input_bad_line(
            verbs->input, "expected an event such as enter, begin or value after the path, not '%.*s'",
            (int)MIN(length, 40), rest);
    if (!scan_words(&verbs->words, verbs->input, rest + length))
        return false;
    struct word unit = {0};
    if (verb->event == EVENT_NODE && verb->node_kind == SIMTRACK_NODE_MONITOR)
        words_take_field(&verbs->words, "unit", &unit);
    event->kind = verb->event;
    if (verb->event == EVENT_OBJECT_END)
        event->object_end.outcome = verb->outcome;
    else if (verb->event == EVENT_CUT)
        event->cut = (struct cut_event){.step = verb->cut_step};
    event->node = find_node(verbs, path_of(path), verb->node_kind, unit.text);
    return event->node && verb->read(verbs, event) && words_end(&verbs->words);
}

struct verbs *verbs_new(struct text_input *input)
{
    struct verbs *verbs = g_new0(struct verbs, 1);
    verbs->input = input;
    verbs->activities = activities_new();
    verbs->targets = g_ptr_array_new();
    return verbs;
}

void verbs_free(struct verbs *verbs)
{
    activities_free(verbs->activities);
    g_ptr_array_unref(verbs->targets);
    g_free(verbs);
}
