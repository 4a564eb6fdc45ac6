/* The program's own read-only memory. A string there, such as a literal, never changes or goes, so its
 * address can stand for its text. A shared library's does not count, since it may be unloaded. */
#ifndef BASE_CONSTANTS_H
#define BASE_CONSTANTS_H

#include <stdbool.h>
#include <stdint.h>

#include "base/hints.h"

#define MAX_CONSTANT_RANGES 4

struct constants {
    struct {
        uintptr_t start, size;
    } ranges[MAX_CONSTANT_RANGES]; /* the last segment first, since literals are mostly there */
};

struct constants constants_find(void);

static inline bool constants_hold(const struct constants *constants, const char *text)
{
#pragma GCC unroll 4
    for (unsigned i = 0; i < MAX_CONSTANT_RANGES; i++)
        if (LIKELY((uintptr_t)text - constants->ranges[i].start < constants->ranges[i].size))
            return true;
    return false;
}

#endif
