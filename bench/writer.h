/* The ways of recording a workload that the benchmark compares. */
#ifndef BENCH_WRITER_H
#define BENCH_WRITER_H

#include "workload.h"

#include <simtrack.h>
#include <stdio.h>

G_BEGIN_DECLS

/* How the tracker is used; the other writers have no settings. */
struct tracker_use {
    bool in_folder;      /* the path is a folder, for a trace in parts */
    const char *backend; /* whose file is the output */
    const char *options;
    bool objects;      /* an object for each enter, ended at its exit */
    bool string_names; /* simtrack_begin, not simtrack_begin_named */
    bool bare_ids;     /* C++ keeps an activity's id, as C does, and not its owner */
    unsigned threads;  /* if not 0: each replays the whole workload, into a partition of its own */
};

struct job {
    const struct workload *workload;
    const struct tracker_use *use;
    const char *path;
    const char *extra_options; /* for the tracker, or NULL */
    /* Zeroed and resident before the run, so that the driver's tables never count as the writer's memory.
     * Each thread has job_scratch_words of it. */
    uint64_t *scratch;
};

static inline size_t job_scratch_words(const struct workload *workload)
{
    enum { WORDS_PER_ENTITY = 3, CACHE_LINE_GAP = 16 };
    return (size_t)workload->entities * WORDS_PER_ENTITY + workload->slots + CACHE_LINE_GAP;
}

struct writer {
    /* The timed part: open, create, replay, close. NULL if this build lacks the writer. */
    bool (*write)(const struct job *job, GError **error);
    /* Reads the output back. NULL if there is none, or if it is the tracker's. */
    bool (*count)(const char *path, uint64_t *events, GError **error);
};

extern const struct writer tracker_writer, cpp_writer, baseline_writer, fst_writer, fprintf_writer,
    memcpy_writer, empty_writer;

/* Opens the tracker that the job asks for, or gives NULL. */
simtrack_tracker *job_open_tracker(const struct job *job, GError **error);
bool tracker_close(simtrack_tracker *tracker, GError **error);

/* A stdio stream with a generous buffer, so that the writers that use one are not slowed by system calls. */
FILE *stream_create(const char *path, GError **error);
bool stream_close(FILE *stream, GError **error);
/* Counts the lines of a file that `is_event` accepts; all of them if it is NULL. */
bool count_lines(const char *path, bool (*is_event)(const char *line), uint64_t *events, GError **error);

G_END_DECLS

#endif
