#include "text/read/gwr_survey.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "text/format.h"

/* An object's entry holds its measure above the number of its last move, or is 0. Ids tend to be dense, so
 * entries are kept in pages. */
#define MEASURE_SHIFT 48
#define MOVE_BITS ((UINT64_C(1) << MEASURE_SHIFT) - 1)
#define PAGE_ENTRIES 16
/* In an entry of `teardowns`: it turned out to be an object's end. */
#define REVOKED 1U

/* How objects are sized. Each further number stands for one size in units other than bytes. */
enum { MEASURE_NONE, MEASURE_UNKNOWN, MEASURE_BYTES, MEASURE_FIRST_OTHER, MEASURE_LIMIT = 1024 };

/* These two start with their key in a table. */

struct page {
    uint64_t number;
    uint64_t entries[PAGE_ENTRIES];
};

/* A node or a group. */
struct subject {
    uint64_t id, creator, last_value;
    guint teardown;   /* its place in `teardowns` plus 1, if that might have been an object's end; else 0 */
    uint16_t measure; /* of all that enters it */
    bool is_created, is_entity, lets_go;
};

struct gwr_survey {
    GHashTable *subjects, *pages;
    GHashTable *measures; /* "SIZE UNITS" to its number */
    GPtrArray *measure_texts;
    GArray *teardowns; /* of uint64_t: twice the record's number, in order */
    uint64_t record_count;
    uint64_t silent_registry; /* its id, until it logs */
    bool has_time, has_journeys, has_entities, has_foreign_ids, has_unexplained_ids;
};

struct gwr_survey *gwr_survey_new(void)
{
    struct gwr_survey *survey = g_new0(struct gwr_survey, 1);
    survey->subjects = gwr_table_new(g_free);
    survey->pages = gwr_table_new(g_free);
    survey->measures = g_hash_table_new(g_str_hash, g_str_equal);
    survey->measure_texts = g_ptr_array_new_with_free_func(g_free);
    survey->teardowns = g_array_new(false, false, sizeof(uint64_t));
    return survey;
}

void gwr_survey_free(struct gwr_survey *survey)
{
    g_hash_table_unref(survey->subjects);
    g_hash_table_unref(survey->pages);
    g_hash_table_unref(survey->measures);
    g_ptr_array_unref(survey->measure_texts);
    g_array_unref(survey->teardowns);
    g_free(survey);
}

/* ---- Objects */

static uint64_t entry_of(const struct gwr_survey *survey, uint64_t object)
{
    const struct page *page = gwr_find(survey->pages, object / PAGE_ENTRIES);
    return page ? page->entries[object % PAGE_ENTRIES] : 0;
}

static void set_entry(struct gwr_survey *survey, uint64_t object, uint64_t measure, uint64_t move)
{
    static const uint64_t none[PAGE_ENTRIES];
    struct page *page = gwr_find_or_add(survey->pages, object / PAGE_ENTRIES, sizeof *page);
    page->entries[object % PAGE_ENTRIES] = measure << MEASURE_SHIFT | move;
    if (!measure && !memcmp(page->entries, none, sizeof none))
        g_hash_table_remove(survey->pages, page);
}

static uint16_t measure_of(struct gwr_survey *survey, const struct gwr_record *object)
{
    if (!strcmp(object->units, "bytes"))
        return MEASURE_BYTES;
    g_autofree char *text = g_strdup_printf("%" PRIu64 " %.100s", object->amount, object->units);
    guint measure = GPOINTER_TO_UINT(g_hash_table_lookup(survey->measures, text));
    if (!measure && survey->measure_texts->len < MEASURE_LIMIT) {
        measure = MEASURE_FIRST_OTHER + survey->measure_texts->len;
        g_hash_table_insert(survey->measures, text, GUINT_TO_POINTER(measure));
        g_ptr_array_add(survey->measure_texts, g_steal_pointer(&text));
    }
    return (uint16_t)(measure ? measure : MEASURE_UNKNOWN);
}

static void note_enter(struct gwr_survey *survey, struct subject *entity, const struct gwr_record *record)
{
    uint16_t measure = (uint16_t)MAX(entry_of(survey, record->other) >> MEASURE_SHIFT, MEASURE_UNKNOWN);
    set_entry(survey, record->other, measure, record->number);
    survey->has_journeys = true;
    entity->measure = !entity->measure || entity->measure == measure ? measure : MEASURE_UNKNOWN;
}

/* A source's exit comes before any enter, and starts no journey. */
static void note_exit(struct gwr_survey *survey, const struct gwr_record *record)
{
    uint64_t entry = entry_of(survey, record->other);
    if (entry & MOVE_BITS)
        set_entry(survey, record->other, entry >> MEASURE_SHIFT, record->number);
}

/* ---- Nodes */

static struct subject *need_subject(struct gwr_survey *survey, uint64_t id)
{
    return gwr_find_or_add(survey->subjects, id, sizeof(struct subject));
}

/* An entity that is heard of after its teardown had only destroyed an object with its parent's id. */
static void revoke_teardown(struct gwr_survey *survey, struct subject *entity)
{
    uint64_t *teardown = &g_array_index(survey->teardowns, uint64_t, entity->teardown - 1);
    if ((entry_of(survey, entity->creator) & MOVE_BITS) < *teardown / 2)
        set_entry(survey, entity->creator, MEASURE_NONE, 0);
    *teardown |= REVOKED;
    entity->teardown = 0;
    entity->lets_go = true;
}

static struct subject *hear_of(struct gwr_survey *survey, uint64_t id)
{
    struct subject *subject = need_subject(survey, id);
    survey->has_unexplained_ids |= id && !subject->is_created;
    if (subject->teardown)
        revoke_teardown(survey, subject);
    return subject;
}

static void note_creation(struct gwr_survey *survey, const struct gwr_record *record)
{
    const struct subject *creator = hear_of(survey, record->id);
    bool is_below_top = creator->is_created && !creator->creator;
    struct subject *subject = need_subject(survey, record->other);
    subject->creator = record->id;
    subject->teardown = 0;
    subject->is_created = true;
    subject->is_entity = record->verb == GWR_NODE && record->kind == SIMTRACK_NODE_ENTITY;
    if (!subject->is_entity)
        return;
    survey->has_entities = true;
    survey->has_foreign_ids |= record->other % TEXT_GWR_ID_KINDS != 0;
    if (is_below_top && !survey->has_time && g_str_has_suffix(record->text, "::registry"))
        survey->silent_registry = record->other;
}

/* Models use plain integers as objects' ids, so an id alone does not say what is destroyed. */
static void note_destruction(struct gwr_survey *survey, const struct gwr_record *record)
{
    struct subject *first = need_subject(survey, record->id),
                   *second = gwr_find(survey->subjects, record->other);
    bool may_be_object = entry_of(survey, record->other);
    if (first->is_entity && first->creator == record->other) {
        hear_of(survey, record->id);
        first->teardown = may_be_object ? survey->teardowns->len + 1 : 0;
    } else if (second && second->is_created && !second->is_entity &&
               (second->creator == record->id || !may_be_object)) {
        second->is_created = false;
        if (!second->last_value)
            g_hash_table_remove(survey->subjects, second);
    } else {
        first->lets_go |= may_be_object;
        set_entry(survey, record->other, MEASURE_NONE, 0);
        return;
    }
    g_array_append_vals(survey->teardowns, &(uint64_t){2 * record->number}, 1);
}

/* gwr connects ports, which are children of the entity that holds the objects. */
static void note_connection(struct gwr_survey *survey, uint64_t from)
{
    struct subject *port = hear_of(survey, from);
    port->lets_go = true;
    need_subject(survey, port->creator)->lets_go = true;
}

void gwr_survey_note(struct gwr_survey *survey, const struct gwr_record *record)
{
    struct subject *subject;
    survey->record_count = record->number;
    switch (record->verb) {
    case GWR_MESSAGE:
        hear_of(survey, record->id);
        if (record->id == survey->silent_registry)
            survey->silent_registry = 0;
        break;
    case GWR_NODE:
    case GWR_GROUP:
        note_creation(survey, record);
        break;
    case GWR_OBJECT:
        hear_of(survey, record->id);
        if (record->other && !entry_of(survey, record->other))
            set_entry(survey, record->other, measure_of(survey, record), 0);
        break;
    case GWR_DESTROY:
        note_destruction(survey, record);
        break;
    case GWR_ENTER:
        subject = hear_of(survey, record->id);
        if (record->other)
            note_enter(survey, subject, record);
        break;
    case GWR_EXIT:
        hear_of(survey, record->id)->lets_go = true;
        note_exit(survey, record);
        break;
    case GWR_TIME:
        survey->has_time = true;
        survey->has_foreign_ids |= record->id != 0;
        break;
    case GWR_CONNECT:
        note_connection(survey, record->id);
        break;
    case GWR_VALUE:
        hear_of(survey, record->id)->last_value = record->number;
        break;
    case GWR_CAPACITY:
        hear_of(survey, record->id)->lets_go = true;
        break;
    default:
        break;
    }
}

/* ---- Answers */

/* A filter takes the top entity's creation out of a log. A binary file keeps every creation, but loses the
 * message that the engine's registry logs as a run starts. */
struct gwr_findings gwr_survey_findings(const struct gwr_survey *survey)
{
    return (struct gwr_findings){
        .record_count = survey->record_count,
        .is_ours = survey->has_entities && !survey->has_foreign_ids && !survey->has_unexplained_ids,
        .is_filtered = survey->has_unexplained_ids ||
                       (survey->silent_registry && survey->has_time && survey->has_foreign_ids),
        .lacks_clock = survey->has_unexplained_ids && !survey->has_time,
        .has_journeys = survey->has_journeys,
    };
}

static int by_number(const void *a, const void *b)
{
    uint64_t first = *(const uint64_t *)a, second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

bool gwr_is_teardown(const struct gwr_survey *survey, const struct gwr_record *record)
{
    const GArray *all = survey->teardowns;
    return all->len &&
           bsearch(&(uint64_t){2 * record->number}, all->data, all->len, sizeof(uint64_t), by_number);
}

bool gwr_is_last_move(const struct gwr_survey *survey, const struct gwr_record *record)
{
    return (entry_of(survey, record->other) & MOVE_BITS) == record->number;
}

bool gwr_is_never_used(const struct gwr_survey *survey, uint64_t object)
{
    uint64_t entry = entry_of(survey, object);
    return entry && !(entry & MOVE_BITS);
}

static struct subject facts_of(const struct gwr_survey *survey, uint64_t id)
{
    const struct subject *subject = gwr_find(survey->subjects, id);
    return subject ? *subject : (struct subject){0};
}

bool gwr_is_last_value(const struct gwr_survey *survey, const struct gwr_record *record)
{
    return facts_of(survey, record->id).last_value == record->number;
}

bool gwr_is_sink(const struct gwr_survey *survey, uint64_t entity)
{
    return !facts_of(survey, entity).lets_go;
}

bool gwr_holds_bytes(const struct gwr_survey *survey, uint64_t entity)
{
    uint16_t measure = facts_of(survey, entity).measure;
    return measure == MEASURE_NONE || measure == MEASURE_BYTES;
}

uint64_t gwr_common_size(const struct gwr_survey *survey, uint64_t entity, const char *units)
{
    uint16_t measure = facts_of(survey, entity).measure;
    if (measure < MEASURE_FIRST_OTHER)
        return 0;
    char *rest;
    uint64_t size = g_ascii_strtoull(survey->measure_texts->pdata[measure - MEASURE_FIRST_OTHER], &rest, 10);
    return strcmp(rest + 1, units) ? 0 : size;
}
