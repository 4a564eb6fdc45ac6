#include "text/spell.h"

#include <glib.h>
#include <unistd.h>

static const char hex_digits[] = "0123456789abcdef";

char *spell_hex(char *out, uint64_t number)
{
    out = spell(out, "0x");
    for (int shift = (63 - __builtin_clzll(number | 1)) / 4 * 4; shift >= 0; shift -= 4)
        *out++ = hex_digits[(number >> shift) & 15];
    return out;
}

/* C1 controls, line separators, and the marks that reorder what a terminal shows. */
static bool is_wide_control(gunichar c)
{
    return c < 0xa0 || (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
}

/* The length of the character at `text` if it can be shown as it is, or 0. */
static size_t printable_length(const char *text)
{
    unsigned char first = (unsigned char)*text;
    if (first < 0x80)
        return first >= ' ' && first != 0x7f;
    gunichar c = g_utf8_get_char_validated(text, -1);
    return c > 0x10ffff || is_wide_control(c) ? 0 : (size_t)g_utf8_skip[first];
}

static char *spell_escape(char *out, char byte)
{
    static const char bytes[] = "\n\r\t\\\"", letters[] = "nrt\\\"";
    const char *found = strchr(bytes, byte);
    *out++ = '\\';
    if (found) {
        *out++ = letters[found - bytes];
        return out;
    }
    *out++ = 'x';
    *out++ = hex_digits[(unsigned char)byte >> 4];
    *out++ = hex_digits[byte & 15];
    return out;
}

static char *spell_escaped(char *out, const char *text, bool quoted)
{
    while (*text) {
        size_t length = printable_length(text);
        if (!length || *text == '\\' || (quoted ? *text == '"' : *text == ' ' && !text[1]))
            out = spell_escape(out, *text++);
        else
            while (length--)
                *out++ = *text++;
    }
    return out;
}

char *spell_message(char *out, const char *text)
{
    return spell_escaped(out, text, false);
}

char *spell_quoted(char *out, const char *text)
{
    *out++ = '"';
    out = spell_escaped(out, text, true);
    *out++ = '"';
    return out;
}

char *spell_word(char *out, const char *text)
{
    const char *end = text;
    for (size_t length; (length = printable_length(end)) && !strchr(" \"\\=", *end);)
        end += length;
    if (*end || end == text || end[-1] == ':')
        return spell_quoted(out, text);
    return spell_bytes(out, text, (size_t)(end - text));
}

char *spell_path(char *out, const char *path)
{
    if (!*path)
        return spell(out, SPELL_ROOT);
    return strcmp(path, SPELL_ROOT) == 0 ? spell_quoted(out, path) : spell_word(out, path);
}

const char *spell_level_name(simtrack_level level)
{
    static const char *const names[] = {"OFF", "ERROR", "WARN", "INFO", "DEBUG", "TRACE"};
    return names[level];
}

char *spell_stamp(char *out, uint64_t tick, simtrack_level level, bool colour)
{
    static const char *const styles[] = {"", "\033[1;31m", "\033[1;33m", "\033[32m", "\033[36m", "\033[2m"};
    out = spell(spell_number(out, tick), " ");
    if (colour)
        out = spell(out, styles[level]);
    out = spell(out, spell_level_name(level));
    return spell(out, colour ? "\033[0m " : " ");
}

bool spell_wants_colour(int fd)
{
    const char *declined = g_getenv("NO_COLOR");
    return isatty(fd) && !(declined && *declined) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}
