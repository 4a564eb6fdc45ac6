/* What is kept of each run, so that only one whole summary is in memory at a time. */
#ifndef COMMAND_COMPARE_RUNS_H
#define COMMAND_COMPARE_RUNS_H

#include "summary/summary.h"

struct run {
    const char *file;
    unsigned flaws;
    double tick_nanoseconds; /* 0 for a cycle of no stated length */
    bool lacks_keys;         /* its summary is older than some figures */
    char *culprit;           /* who has the most blame */
    double culprit_share;
};

/* A caveat, in the words of the first run that has it. */
struct remark {
    char *name, *text;
    guint run_count;
};

struct runs {
    GArray *list;        /* of struct run */
    GPtrArray *metadata; /* of each, from metadata_of */
    GArray *remarks;     /* of struct remark */
};

#define NO_CULPRIT "(no back-pressure)"

void runs_init(struct runs *runs);
void runs_clear(struct runs *runs);
const struct run *runs_add(struct runs *runs, const struct summary *summary, const char *file);
/* Fails unless every run's tick has a length, or none's has. */
bool runs_check_clocks(const struct runs *runs, GError **error);

static inline const struct run *run_at(const struct runs *runs, guint place)
{
    return ITEM(runs->list, struct run, place);
}

#endif
