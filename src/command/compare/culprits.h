/* Who has the most blame in each row, and where that changes. */
#ifndef COMMAND_COMPARE_CULPRITS_H
#define COMMAND_COMPARE_CULPRITS_H

#include "command/compare/sweep.h"

#define DISPUTED_CULPRIT "(varies with the seed)"

struct culprit {
    const char *path; /* DISPUTED_CULPRIT unless four runs in five agree */
    guint votes;      /* the runs that agree; 0 if it is disputed */
    double share;     /* its mean share of the time blocked in those; or NaN */
};

struct culprit culprit_of(const struct sweep *sweep, const struct row *row);
/* Whether anything was blocked in any run. */
bool sweep_has_culprits(const struct sweep *sweep);
/* A sentence for each pair of neighbouring rows whose culprits differ, or one to say that none do. The caller
 * frees the list. */
GPtrArray *describe_culprit_changes(const struct sweep *sweep);

#endif
