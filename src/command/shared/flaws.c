#include "command/shared/flaws.h"

static const struct {
    const char *caveat;
    enum flaw flaw;
} caveat_flaws[] = {
    {"running", FLAW_CUT_SHORT}, {"unfinished", FLAW_CUT_SHORT}, {"damaged", FLAW_CUT_SHORT},
    {"dropped", FLAW_CUT_SHORT}, {"empty", FLAW_EMPTY},          {"no_events", FLAW_EMPTY},
    {"no_clock", FLAW_NO_CLOCK}, {"partial", FLAW_PARTIAL},      {"filtered", FLAW_FILTERED},
    {"sampled", FLAW_SAMPLED},
};

/* In the order of the bits. */
static const char *const flaw_names[] = {"cut short", "deadlocked", "hung",     "empty",
                                         "no clock",  "partial",    "filtered", "sampled"};

unsigned flaws_of(const struct summary *summary)
{
    unsigned flaws = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(caveat_flaws); i++)
        if (summary_has_caveat(summary, caveat_flaws[i].caveat))
            flaws |= caveat_flaws[i].flaw;
    if (summary->cycles)
        return flaws | FLAW_DEADLOCKED;
    FOR_EACH_ITEM (const struct journey_row, journey, summary->stuck)
        if (journey->is_hung)
            flaws |= FLAW_HUNG;
    return flaws;
}

char *describe_flaws(unsigned flaws)
{
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(flaw_names); i++)
        if (flaws & 1U << i)
            g_string_append_printf(text, "%s%s", text->len ? ", " : "", flaw_names[i]);
    return g_string_free(text, false);
}
