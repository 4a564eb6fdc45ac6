#include "base/args.h"

#include <inttypes.h>
#include <stdio.h>

const char *arg_text(const simtrack_arg *arg, char room[ARG_TEXT_ROOM])
{
    switch (arg->type) {
    case SIMTRACK_ARG_STRING:
        return arg->as.string;
    case SIMTRACK_ARG_BOOL:
        return arg->as.natural ? "true" : "false";
    case SIMTRACK_ARG_DOUBLE:
        *spell_double(room, arg->as.real) = '\0';
        break;
    case SIMTRACK_ARG_INT:
        snprintf(room, ARG_TEXT_ROOM, "%" PRId64, arg->as.integer);
        break;
    default:
        snprintf(room, ARG_TEXT_ROOM, arg->type == SIMTRACK_ARG_HEX ? "0x%" PRIx64 : "%" PRIu64,
                 arg->as.natural);
    }
    return room;
}
