/* Numbers and strings as text, whatever the locale. Each function writes at `out` and returns the end; it may
 * scribble on up to SPELL_SLACK bytes after that. */
#ifndef TEXT_SPELL_H
#define TEXT_SPELL_H

#include <simtrack.h>
#include <string.h>

#define SPELL_SLACK 64
#define SPELL_GROWTH 4 /* an escaped byte takes up to this many */
#define SPELL_ROOT "(root)"

static inline char *spell_bytes(char *out, const char *bytes, size_t size)
{
    memcpy(out, bytes, size);
    return out + size;
}

static inline char *spell(char *out, const char *text)
{
    return spell_bytes(out, text, strlen(text));
}

char *spell_large_number(char *out, uint64_t number);

static inline char *spell_number(char *out, uint64_t number)
{
    if (number > 9)
        return spell_large_number(out, number);
    *out = (char)('0' + number);
    return out + 1;
}

char *spell_hex(char *out, uint64_t number);
/* The fewest digits that read back as the same double. */
char *spell_double(char *out, double value);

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
