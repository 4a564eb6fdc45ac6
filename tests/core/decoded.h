/* A trace as protobuf-c reads it, held to the rules of Perfetto v58. The engine in the tests is v47, which
 * forgives much of this. */
#ifndef TESTS_CORE_DECODED_H
#define TESTS_CORE_DECODED_H

#include "perfetto/schema.h"
#include "support/support.h"

struct track {
    Pftrace__TrackDescriptor *descriptor;
    struct track *parent;
    const char *path; /* below the root track */
    unsigned depth;
};

struct event {
    uint64_t time; /* absolute nanoseconds */
    const struct track *track;
    const char *name; /* or NULL */
    Pftrace__TrackEvent *fields;
};

/* In file order. */
struct decoded {
    Pftrace__Trace *trace;
    struct track *tracks;
    struct event *events;
    size_t track_count, event_count;
};

/** Reads an uncompressed trace, and fails the test if it breaks a rule. It lives until the test ends. */
struct decoded decode(const char *path);
/** Fills in the rest from `trace`. Returns the first rule that it breaks, or NULL. */
const char *interpret(struct decoded *decoded);
/** The first track at a path. Fails the test if there is none. */
Pftrace__TrackDescriptor *track_at(const struct decoded *decoded, const char *path);

#endif
