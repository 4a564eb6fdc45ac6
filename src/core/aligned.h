/* Memory on cache lines of its own. Free it with g_aligned_free. */
#ifndef CORE_ALIGNED_H
#define CORE_ALIGNED_H

#include <errno.h>
#include <glib.h>
#include <string.h>

#include "core/hints.h"

static inline void *aligned_reserve(size_t size, size_t alignment)
{
    int model_errno = errno; /* which GLib clears */
    void *memory = g_aligned_alloc((size + alignment - 1) / alignment, alignment, alignment);
    errno = model_errno;
    return memory;
}

/* Zeroed. */
static inline void *aligned_new(size_t size)
{
    return memset(aligned_reserve(size, CACHE_LINE), 0, size);
}

#endif
