#include "command/shared/spreadsheet.h"

#include <string.h>

static size_t count_letters(const char *text)
{
    size_t count = 0;
    while (g_ascii_isalpha(text[count]))
        count++;
    return count;
}

/* Whether the text's first word has at least `shortest` letters, and is the start of one of `words`. */
static bool abbreviates(const char *text, size_t shortest, const char *const *words)
{
    size_t length = count_letters(text);
    for (; length >= shortest && *words; words++)
        if (g_ascii_tolower(*text) == **words && !g_ascii_strncasecmp(text, *words, length))
            return true;
    return false;
}

static bool starts_with_month(const char *text)
{
    static const char *const months[] = {"january",  "february", "march",  "april",     "may",
                                         "june",     "july",     "august", "september", "october",
                                         "november", "december", NULL};
    return abbreviates(text, 3, months);
}

/* As in 1.5ns, 4x4 and 0x1f40; but not 1e5, 3pm or 2mar. */
static bool makes_digits_a_word(const char *rest)
{
    static const char *const parts_of_numbers[] = {"e", "am", "pm", NULL};
    return g_ascii_isalpha(*rest) && !abbreviates(rest, 1, parts_of_numbers) && !starts_with_month(rest);
}

/* False if it may be taken for a formula, a number, a date or a truth value. */
static bool stays_text(const char *text)
{
    if (g_ascii_isdigit(*text))
        return makes_digits_a_word(text + strspn(text, G_CSET_DIGITS "."));
    if (!g_unichar_isalpha(g_utf8_get_char(text)))
        return !*text || *text == '_' || (*text == '(' && g_ascii_isalpha(text[1]));
    const char *rest = text + count_letters(text);
    if (*rest)
        return !starts_with_month(text) || rest[strspn(rest, G_CSET_DIGITS " ,-./")];
    return g_ascii_strcasecmp(text, "true") != 0 && g_ascii_strcasecmp(text, "false") != 0;
}

/* Quotes do not stop a spreadsheet from running a formula, but an apostrophe does. Empty text is quoted to
 * tell it from no value, and semicolons and tabs because some spreadsheets split at those too. */
void spreadsheet_append_text(GString *line, const char *text)
{
    bool is_quoted = !*text || strpbrk(text, "\",;\t\r\n");
    if (is_quoted)
        g_string_append_c(line, '"');
    if (!stays_text(text))
        g_string_append_c(line, '\'');
    for (const char *quote; is_quoted && (quote = strchr(text, '"')); text = quote + 1)
        g_string_append_c(g_string_append_len(line, text, quote + 1 - text), '"');
    g_string_append(line, text);
    if (is_quoted)
        g_string_append_c(line, '"');
}
