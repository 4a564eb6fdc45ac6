/* One event of gwr-track's, as its log and its binary file both hold it. */
#ifndef TEXT_GWR_RECORD_H
#define TEXT_GWR_RECORD_H

#include "text/read/input.h"

/* Times are read to a millionth of a millionth of a nanosecond; a double's noise lies below that. */
#define GWR_TIME_SCALE UINT64_C(1000000000000)

/* Beside each is what `id` is, and then the other members that it fills in. */
enum gwr_verb {
    GWR_MESSAGE,  /* the entity; level, text */
    GWR_NODE,     /* the creator; other, kind, text */
    GWR_GROUP,    /* the creator; other, text */
    GWR_OBJECT,   /* the creator; other, type, amount, units, text */
    GWR_DESTROY,  /* an entity, whose parent is `other`; or else the one that destroys `other` */
    GWR_ENTER,    /* the entity; other */
    GWR_EXIT,     /* the entity; other */
    GWR_TIME,     /* the setter; amount and fraction, of nanoseconds */
    GWR_CONNECT,  /* where from; other */
    GWR_VALUE,    /* a monitor, or its entity; value */
    GWR_CAPACITY, /* the entity; amount, units */
    GWR_BEGIN,    /* the activity; other, which is the lane, and text */
    GWR_END,      /* the activity */
    GWR_JOIN,     /* the activity; other, which is the group */
    GWR_LEAVE,    /* the same */
};

struct gwr_record {
    enum gwr_verb verb;
    uint64_t number; /* its place among the file's records, from 1 */
    uint64_t id, other, amount, fraction, type;
    double value;
    simtrack_level level;
    simtrack_node_kind kind;
    const char *text, *units; /* they last until the next record */
};

/* One of the two ways in which records are stored. */
struct gwr_form {
    const char *name;
    /* Starts a reading. A log's `first_line` has been taken from the input already. With `joins_lines`, a
     * message may go on over several. */
    void *(*open)(struct text_input *input, const char *first_line, bool joins_lines);
    /* Fills in a zeroed record, but for its number. False at the end, or once the input has failed. */
    bool (*next)(void *self, struct gwr_record *record);
    void (*free)(void *self);
};

/* For a table of things that each start with their id, which is their key. */

static inline GHashTable *gwr_table_new(GDestroyNotify free_item)
{
    return g_hash_table_new_full(g_int64_hash, g_int64_equal, free_item, NULL);
}

static inline void *gwr_find(GHashTable *table, uint64_t id)
{
    return g_hash_table_lookup(table, &id);
}

/* A new one is `size` bytes of zeros, but for its id. */
static inline void *gwr_find_or_add(GHashTable *table, uint64_t id, size_t size)
{
    uint64_t *item = gwr_find(table, id);
    if (!item) {
        item = g_malloc0(size);
        *item = id;
        g_hash_table_add(table, item);
    }
    return item;
}

#endif
