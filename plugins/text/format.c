#include "text/format.h"

#include <stddef.h>

const char *const text_caveat_names[] = {"unfinished", "damaged", "dropped",  "sampled",
                                         "filtered",   "partial", "no_clock", NULL};
const char *const text_cut_steps[] = {"stopping", "stopped", "starting", "started", NULL};
const char *const text_cut_reasons[] = {"window", "filter", "request", "partition", NULL};
const char *const text_plan_verbs[] = {"enter", "exit", "finish", "drop", "export", NULL};
const char *const text_field_names[] = {"bytes",  "clipped", "created",  "from",  "group", "key",
                                        "object", "parent",  "sequence", "token", NULL};
