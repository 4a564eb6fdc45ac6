/* Makes gwr's binary files, for tests of their reader. */
#ifndef TESTS_TEXT_GWR_ENCODER_H
#define TESTS_TEXT_GWR_ENCODER_H

#include "text/common.h"

/* Pointers, whose offsets count words from the one that follows. */
#define STRUCT_AT(offset, data_words, pointers) \
    ((uint64_t)(uint32_t)((offset)*4) | (uint64_t)(data_words) << 32 | (uint64_t)(pointers) << 48)
#define TEXT_AT(offset, size) \
    ((uint64_t)(uint32_t)((offset)*4 + 1) | UINT64_C(2) << 32 | (uint64_t)(size) << 35)

/* Appends the words, packed. */
void gwr_pack(GString *file, const uint64_t *words, size_t count);
/* Appends a message for each record of a log. A line that starts with no digit goes on from the one before.
 */
void gwr_encode(GString *file, const char *log);

#endif
