/* The words of a line. These write as the functions of digits.h do. */
#ifndef TEXT_SPELL_H
#define TEXT_SPELL_H

#include <simtrack.h>

#include "base/digits.h"

#define SPELL_GROWTH 4 /* an escaped byte takes up to this many */
#define SPELL_ROOT "(root)"

char *spell_hex(char *out, uint64_t number);

static inline char *spell_field(char *out, const char *name, uint64_t value)
{
    return spell_number(spell(out, name), value);
}

/* Escapes backslashes, control characters, invalid UTF-8 and a space at the end. */
char *spell_message(char *out, const char *text);
/* The same, between double quotes. */
char *spell_quoted(char *out, const char *text);
/* Bare if it can only be read as one word, else quoted. */
char *spell_word(char *out, const char *text);
char *spell_path(char *out, const char *path);

/* "WARN" and so on. */
const char *spell_level_name(simtrack_level level);
/* "TICK LEVEL ", which starts every line. */
char *spell_stamp(char *out, uint64_t tick, simtrack_level level, bool colour);
/* Whether `fd` is a terminal whose user has not declined colour. */
bool spell_wants_colour(int fd);

#endif
