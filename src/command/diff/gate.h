/* Which changes count, and how they are shown. */
#ifndef COMMAND_DIFF_GATE_H
#define COMMAND_DIFF_GATE_H

#include "command/diff/figures.h"

struct gate {
    bool has_threshold, takes_rises, takes_falls;
    double percent;
    struct selection selection; /* its paths have the limit too */
};

/* `threshold` may be NULL. */
bool gate_set_threshold(struct gate *gate, const char *threshold, GError **error);

/* Whether the user chose what counts, so that the events may part. */
static inline bool gate_is_narrowed(const struct gate *gate)
{
    return gate->has_threshold || selection_is_narrowed(&gate->selection);
}

/* As compare_sides. NULL if the gate selects no figure. */
GArray *gate_find_changes(const struct gate *gate, const struct sides *sides, GStringChunk *strings,
                          GError **error);
/* Prints those that count, and explains those of a mean lifetime. Returns whether any does. */
bool print_changes(struct printer *printer, const struct gate *gate, const struct sides *sides,
                   const GArray *changes);
/* Prints the main figures in which the noise could hide a change that would count. */
void print_blind_spots(struct printer *printer, const struct gate *gate, const GArray *changes);
/* It is no difference by itself, but it often explains one. */
void print_setting(struct printer *printer, const char *key, const char *in_a, const char *in_b);
/* Returns whether they differ, which passes no gate. */
bool print_time_units(struct printer *printer, const struct summary *a, const struct summary *b);

#endif
