/* An argument's value, as a person should see it. */
#ifndef BASE_ARGS_H
#define BASE_ARGS_H

#include <simtrack.h>

#include "base/digits.h"

#define ARG_TEXT_ROOM (2 * SPELL_SLACK)

/* Returns `room`, or a string that needs none. */
const char *arg_text(const simtrack_arg *arg, char room[ARG_TEXT_ROOM]);

#endif
