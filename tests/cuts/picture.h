/* What a viewer would draw: slices and counter samples by path, from a model, a replay or Perfetto. */
#ifndef TESTS_PICTURE_H
#define TESTS_PICTURE_H

#include "support/support.h"

#define FOR_EVER UINT64_MAX

struct slice {
    const char *path, *name;
    uint64_t number; /* an object's bytes, or an activity's argument "n" */
    uint64_t begin, end;
    uint64_t reported; /* the tick of the call; only a model knows it */
};

struct sample {
    const char *path;
    uint64_t tick;
    double value;
};

struct picture {
    GArray *slices, *samples;
};

struct picture picture_new(void);
void picture_free(struct picture picture);

/* Returns its place, for picture_end_slice. Strings are interned. */
guint picture_add_slice(struct picture picture, struct slice slice);
void picture_end_slice(struct picture picture, guint place, uint64_t tick);
void picture_add_sample(struct picture picture, const char *path, uint64_t tick, double value);

/* Both fail the test unless the files are read with no damage. `paths` ends with NULL. */
struct picture picture_of_replay(const char *const *paths);
struct picture picture_of_perfetto(const char *path);
/* Of one file, by either. */
struct picture picture_of(const char *path, bool by_perfetto);

/* Some ticks of the nodes whose paths start with `prefix`. */
struct view {
    const char *prefix;
    uint64_t from, until;
    uint64_t known_by; /* a span that is reported at this tick or later does not count */
};

/* Sorted lines: each slice clipped to the view, and each counter's value whenever a tick ends with a new one.
 */
GPtrArray *picture_lines(struct picture picture, struct view view);
/* Fails with the lines that differ. Returns how many there are. */
guint assert_same_view(struct picture expected, struct picture found, struct view view, const char *what);
/* The tick of the first sample below `prefix`, or FOR_EVER. */
uint64_t picture_first_tick(struct picture picture, const char *prefix);
/* The counter's value at the end of a tick, or NAN. */
double picture_value_at(struct picture picture, const char *path, uint64_t tick);

#endif
