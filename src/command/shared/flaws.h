/* The reasons why a run must not be averaged with one that lacks them. */
#ifndef COMMAND_SHARED_FLAWS_H
#define COMMAND_SHARED_FLAWS_H

#include "summary/summary.h"

enum flaw {
    FLAW_CUT_SHORT = 1 << 0,
    FLAW_DEADLOCKED = 1 << 1,
    FLAW_HUNG = 1 << 2,
    FLAW_EMPTY = 1 << 3,
    FLAW_NO_CLOCK = 1 << 4,
    FLAW_PARTIAL = 1 << 5,
    FLAW_FILTERED = 1 << 6,
    FLAW_SAMPLED = 1 << 7,
    /* The run went well, but its user chose to record only some of it. */
    FLAWS_OF_COVERAGE = FLAW_PARTIAL | FLAW_FILTERED | FLAW_SAMPLED,
};

unsigned flaws_of(const struct summary *summary);
/* Such as "cut short, sampled"; "" for none. The caller frees it. */
char *describe_flaws(unsigned flaws);

#endif
