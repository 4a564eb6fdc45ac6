/* The text backend's file and its streams of lines, for either format. */
#ifndef TEXT_OUTPUT_H
#define TEXT_OUTPUT_H

#include "base/file.h"
#include "base/writer.h"
#include "text/format.h"
#include "text/spell.h"

#include <glib.h>
#include <pthread.h>
#include <simtrack/backend.h>

struct text_stream;

struct text_format {
    const char *name;
    /* Only its event functions are used, and each takes a struct text_stream. */
    const simtrack_backend *events;
};

extern const struct text_format text_native_format, text_gwr_format;

struct text_output {
    const simtrack_host *host;
    const struct text_format *format;
    struct output_file file;
    struct transcript *transcript; /* or NULL */
    struct writer *writer;
    bool is_terminal, colour;
    bool is_shared;          /* the model prints there too */
    atomic_bool has_header;  /* something is traced, so partitions are marked and an end line is due */
    atomic_bool has_plans;   /* so a reader needs to know if a handler saved the run */
    atomic_bool has_warned;  /* of a write error */
    atomic_bool partitioned; /* there is more than one stream */
    pthread_mutex_t lock;    /* for `streams`, and for writing the header */
    GPtrArray *streams;      /* by partition */
    uint32_t last_partition; /* the writer thread's */
    bool has_ended;          /* the writer thread's */
};

/* What one stream knows of a node. */
struct text_node {
    const simtrack_node *node;
    bool is_declared, is_filtered;
    bool counts_by_value; /* gwr: its occupancy is written as a monitor */
    uint64_t counted;     /* gwr: what its enters and exits add up to */
    uint32_t waiters;     /* written waits that are on it */
    GQueue hidden_waits;  /* its own that are not written; each link starts a block for g_free */
    size_t length;
    char path[]; /* as spelt, and padded so that SPELL_SLACK bytes can be read */
};

struct text_stream {
    struct output_stream buffer; /* first, so that it can be cast back */
    const simtrack_backend *events;
    uint64_t tick; /* of the last line */
    size_t stamp_length;
    char stamp[SPELL_SLACK]; /* "TICK TRACE " */
    bool is_traced;          /* it has written more than log messages */
    bool has_had_cut;
    struct text_output *output;
    const simtrack_partition_info *partition;
    uint64_t submitted;       /* bytes before the current buffer */
    _Atomic uint64_t written; /* bytes that have reached the file */
    int64_t shown_at;         /* when a message was last sent on its way, in microseconds */
    GPtrArray *nodes;         /* struct text_node or NULL, by id */
    GPtrArray *labels;        /* GString or NULL, by id: as spelt */
    GQueue held;              /* lines that are written only if something is traced later */
    GHashTable *held_links;   /* their links, by subject; or NULL */
    GPtrArray *slots;         /* gwr: owns what the data of slots points to */
    uint64_t serial;          /* gwr: ids given out */
};

/* A line that waits for the header. */
struct text_held_line {
    uint64_t tick;
    bool is_cut;
    size_t subject_length; /* a later line that starts with the same bytes replaces it */
    char text[];
};

bool text_output_open(const simtrack_host *host, void **self);
bool text_output_start(void *self);
bool text_output_close(void *self, const simtrack_run *run);
void text_output_free(void *self);
void text_output_rescue(void *self, const simtrack_run *run);
void text_output_forked(void *self);
void *text_stream_open(void *self, const simtrack_partition_info *partition);
bool text_stream_flush(void *stream);

/* Returns once every line of every stream is in the file. */
void text_stream_sync(struct text_stream *stream);
/* The same, if need be, for the lines that another partition had written at `position`. */
void text_stream_follow(struct text_stream *stream, uint32_t partition, uint64_t position);
struct text_node *text_stream_node(struct text_stream *stream, const simtrack_node *node);

static inline uint64_t text_stream_position(const struct text_stream *stream)
{
    return stream->submitted + stream_size(&stream->buffer);
}

static inline char *text_cursor(const struct text_stream *stream)
{
    return (char *)stream_cursor(&stream->buffer);
}

/* Ends the line that runs from the cursor to `end`. */
static inline void text_commit(struct text_stream *stream, char *end)
{
    *end++ = '\n';
    stream_commit(&stream->buffer, (size_t)(end - text_cursor(stream)), 1);
}

/* As text_commit, and shows an important message at once where a person may be watching. */
void text_commit_message(struct text_stream *stream, char *end, simtrack_level level);

#endif
