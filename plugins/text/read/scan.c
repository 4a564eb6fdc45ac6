#include "text/read/scan.h"

#include "base/units.h"
#include "text/format.h"
#include "text/spell.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>

/* Reads the character at *cursor, which may be an escape. A backslash that starts none stands for itself. */
static char unescape(char **cursor)
{
    static const char letters[] = "nrt\\\"", bytes[] = "\n\r\t\\\"";
    const char *at = (*cursor)++;
    if (at[0] != '\\' || !at[1])
        return at[0];
    const char *letter = strchr(letters, at[1]);
    if (letter) {
        *cursor += 1;
        return bytes[letter - letters];
    }
    bool is_hex = at[1] == 'x' && g_ascii_isxdigit(at[2]) && g_ascii_isxdigit(at[3]);
    int byte = is_hex ? g_ascii_xdigit_value(at[2]) * 16 + g_ascii_xdigit_value(at[3]) : 0;
    if (!byte)
        return at[0];
    *cursor += 3;
    return (char)byte;
}

void scan_message(char *text)
{
    char *out = strchr(text, '\\');
    if (!out)
        return;
    for (text = out; *text;)
        *out++ = unescape(&text);
    *out = '\0';
}

bool scan_word(struct text_input *input, char **cursor, const char *bare_ends, struct word *word, char *after)
{
    char *at = *cursor, *end = at;
    word->text = at;
    word->is_quoted = *at == '"';
    if (word->is_quoted) {
        for (at++; *at && *at != '"';)
            *end++ = unescape(&at);
        if (!*at++)
            return text_input_bad_line(input, "a quote is not closed");
    } else {
        end = at += strcspn(at, bare_ends);
    }
    *after = *at;
    *end = '\0';
    *cursor = at + (*after != '\0');
    return true;
}

bool scan_words(struct words *words, struct text_input *input, char *text)
{
    words->input = input;
    words->count = 0;
    while (*(text += strspn(text, SCAN_BLANKS))) {
        if (words->count == SCAN_MAX_WORDS)
            return text_input_bad_line(input, "it has more than %d words", SCAN_MAX_WORDS);
        struct word *word = &words->list[words->count++];
        char after = '\0';
        word->name = NULL;
        if (!scan_word(input, &text, SCAN_BLANKS "=", word, &after))
            return false;
        if (after == '=') {
            *word = (struct word){.name = word->text, .name_is_quoted = word->is_quoted};
            if (!scan_word(input, &text, SCAN_BLANKS, word, &after))
                return false;
        }
        if (after && after != ' ' && after != '\t')
            return text_input_bad_line(input, "expected a space after \"%.40s\"", word->text);
    }
    return true;
}

static const struct word *take(struct word *word, struct word *storage)
{
    *storage = *word;
    word->name = word->text = NULL;
    return storage;
}

const struct word *words_take(struct words *words, struct word *storage)
{
    for (struct word *word = words->list; word < words->list + words->count; word++)
        if (word->text && !word->name)
            return take(word, storage);
    return NULL;
}

const struct word *words_take_field(struct words *words, const char *name, struct word *storage)
{
    for (struct word *word = words->list; word < words->list + words->count; word++)
        if (word->name && !word->name_is_quoted && strcmp(word->name, name) == 0)
            return take(word, storage);
    return NULL;
}

bool words_need_text(struct words *words, const char *what, const char **text)
{
    struct word word;
    if (!words_take(words, &word)) {
        text_input_bad_line(words->input, "%s is missing", what);
        return false;
    }
    *text = word.text;
    return true;
}

static bool need_number(struct text_input *input, const char *what, const char *text, uint64_t *number)
{
    return text_to_number(text, number) ||
           text_input_bad_line(input, "%s is '%.40s'; expected a whole number from 0 to 2^64-1", what, text);
}

bool words_need_number(struct words *words, const char *what, uint64_t *number)
{
    const char *text;
    return words_need_text(words, what, &text) && need_number(words->input, what, text, number);
}

bool words_number_field(struct words *words, const char *name, uint64_t *number)
{
    struct word word;
    return !words_take_field(words, name, &word) || need_number(words->input, name, word.text, number);
}

bool words_need_time(struct words *words, const char *what, uint64_t *tick)
{
    const char *text;
    return words_need_text(words, what, &text) && scan_time(words->input, what, text, tick);
}

bool words_time_field(struct words *words, const char *name, uint64_t *tick)
{
    struct word word;
    return !words_take_field(words, name, &word) || scan_time(words->input, name, word.text, tick);
}

bool words_flag_field(struct words *words, const char *name, bool *flag)
{
    struct word word;
    if (!words_take_field(words, name, &word))
        return true;
    *flag = strcmp(word.text, "yes") == 0;
    return *flag || strcmp(word.text, "no") == 0 ||
           text_input_bad_line(words->input, "%s is '%.40s'; expected yes or no", name, word.text);
}

/* False if it is no integer, or too large for one. */
static bool read_integer(const char *text, simtrack_arg *arg)
{
    bool is_negative = *text == '-';
    char digits[24];
    size_t length = g_strlcpy(digits, text + is_negative, sizeof digits);
    if (!length || length >= sizeof digits)
        return false;
    bool is_unsigned = digits[length - 1] == 'u';
    digits[length - is_unsigned] = '\0';
    uint64_t magnitude;
    if (!text_to_number(digits, &magnitude) || (is_negative && (is_unsigned || magnitude > 1ULL << 63)))
        return false;
    arg->as.natural = is_negative ? -magnitude : magnitude;
    if (!is_negative && g_ascii_tolower(digits[1]) == 'x')
        arg->type = SIMTRACK_ARG_HEX;
    else
        arg->type =
            is_unsigned || (!is_negative && magnitude > INT64_MAX) ? SIMTRACK_ARG_UINT : SIMTRACK_ARG_INT;
    return true;
}

static simtrack_arg typed_arg(const struct word *word)
{
    const char *text = word->text;
    simtrack_arg arg = {.name = word->name, .type = SIMTRACK_ARG_DOUBLE};
    if (word->is_quoted)
        return simtrack_arg_string(word->name, text);
    if (strcmp(text, "true") == 0 || strcmp(text, "false") == 0)
        return simtrack_arg_bool(word->name, *text == 't');
    /* An integer past 64 bits stays text, which keeps all of its digits. */
    bool is_real = strpbrk(text, ".eEnN") && !strpbrk(text, "xX");
    if (read_integer(text, &arg) || (is_real && text_to_double(text, &arg.as.real)))
        return arg;
    return simtrack_arg_string(word->name, text);
}

bool words_take_args(struct words *words, simtrack_arg args[SIMTRACK_MAX_ARGS], struct arg_list *list)
{
    list->items = args;
    for (struct word *word = words->list, taken; word < words->list + words->count; word++) {
        if (!word->name)
            continue;
        if (list->count == SIMTRACK_MAX_ARGS)
            return text_input_bad_line(words->input, "it has more than %d arguments", SIMTRACK_MAX_ARGS);
        args[list->count++] = typed_arg(take(word, &taken));
    }
    return true;
}

bool words_end(const struct words *words)
{
    for (const struct word *word = words->list; word < words->list + words->count; word++) {
        if (word->name)
            return text_input_bad_line(words->input, "'%.40s=' does not belong here", word->name);
        if (word->text)
            return text_input_bad_line(words->input, "'%.40s' is one word too many; quote a name with spaces",
                                       word->text);
    }
    return true;
}

bool text_to_number(const char *text, uint64_t *number)
{
    unsigned base = text[0] == '0' && g_ascii_tolower(text[1]) == 'x' ? 16 : 10;
    const char *first = base == 16 ? text + 2 : text;
    uint64_t value = 0;
    for (text = first; *text; text++) {
        unsigned digit = base == 16 ? (unsigned)g_ascii_xdigit_value(*text) : (unsigned)(*text - '0');
        if (digit >= base || __builtin_mul_overflow(value, base, &value) ||
            __builtin_add_overflow(value, digit, &value))
            return false;
    }
    *number = value;
    return text != first;
}

bool text_to_double(const char *text, double *value)
{
    char *end;
    *value = g_ascii_strtod(text, &end);
    return end != text && !*end && !(errno == ERANGE && isinf(*value));
}

int text_to_index(const char *text, const char *const *list)
{
    for (int i = 0; list[i]; i++)
        if (strcmp(text, list[i]) == 0)
            return i;
    return -1;
}

simtrack_level scan_level(const char **text)
{
    for (simtrack_level level = SIMTRACK_LEVEL_TRACE; level != SIMTRACK_LEVEL_OFF; level--) {
        const char *name = spell_level_name(level);
        if (strncmp(*text, name, strlen(name)) == 0) {
            *text += strlen(name);
            return level;
        }
    }
    return SIMTRACK_LEVEL_OFF;
}

/* ---- Times. The Python module's _time.py has the same rule, and a test holds the two to it. */

#define MOST_DRIFT 0x1p-7L
#define QUIET_DRIFT 0x1p-10L
#define MOST_PLACES 400 /* a double has no digit further from its point */

size_t decimal_length(const char *text)
{
    const char *end = text + strspn(text, SCAN_DIGITS);
    if (end == text)
        return 0;
    if (*end == '.')
        end += 1 + strspn(end + 1, SCAN_DIGITS);
    if (g_ascii_tolower(*end) == 'e') {
        const char *exponent = end + 1 + (end[1] == '+' || end[1] == '-');
        if (g_ascii_isdigit(*exponent))
            end = exponent + strspn(exponent, SCAN_DIGITS);
    }
    return (size_t)(end - text);
}

/* The whole part stays exact, which it would not in a double. */
static bool split_decimal(const char *text, uint64_t *whole, long double *fraction)
{
    if (!*text || text[decimal_length(text)])
        return false;
    const char *end = text + strcspn(text, "eE");
    int64_t exponent = *end ? g_ascii_strtoll(end + 1, NULL, 10) : 0;
    if (exponent < -MOST_PLACES || exponent > MOST_PLACES)
        return false;
    int64_t places = (int64_t)strspn(text, SCAN_DIGITS) + exponent;
    for (*whole = 0; places > 0; places--) {
        text += *text == '.';
        if (__builtin_mul_overflow(*whole, 10U, whole) ||
            __builtin_add_overflow(*whole, text < end ? (unsigned)(*text++ - '0') : 0, whole))
            return false;
    }
    for (*fraction = 0; end > text; end--)
        if (end[-1] != '.')
            *fraction = (*fraction + (end[-1] - '0')) / 10;
    for (; places < 0; places++)
        *fraction /= 10;
    return true;
}

/* How far off a double can be after it has been summed to `ticks`, a tick at a time. */
static long double drift_at(long double ticks)
{
    return fminl((ticks + 64) * (ticks + 64) * 0x1p-53L, MOST_DRIFT);
}

static bool is_whole_in_parts(long double ticks, long double fraction, uint64_t parts)
{
    long double count = fraction * (long double)parts, nearest = roundl(count);
    return nearest > 0 && nearest < fminl((long double)parts, 1e9L) &&
           fabsl(count - nearest) <= fminl(drift_at(ticks * (long double)parts), 0x1p-20L);
}

/* Into how many parts to cut a tick so that `fraction` of one is whole, or 0. */
static uint64_t parts_for(long double ticks, long double fraction)
{
    for (uint64_t parts = 10; parts <= UINT64_C(1000000000000000); parts *= 10)
        if (is_whole_in_parts(ticks, fraction, parts))
            return parts;
    for (uint64_t parts = 3; parts < 100; parts++)
        if (is_whole_in_parts(ticks, fraction, parts))
            return parts;
    return 0;
}

static bool refuse_fraction(struct text_input *input, const char *what, const char *text, uint64_t parts)
{
    const struct recording *recording = input->recording;
    simtrack_time_unit tick = recording->replay_unit, finer;
    if (!tick.numerator)
        parse_time_unit("1ns", &tick, NULL);
    if (!parts || __builtin_mul_overflow(tick.denominator, parts, &parts))
        return text_input_bad_line(
            input,
            "%s is '%.40s', which is no whole number of ticks, nor of any simple part "
            "of one; round it, or give a coarser --time-unit if it is a sum that has drifted",
            what, text);
    g_autofree char *length = g_strdup_printf("%" PRIu64 "/%" PRIu64 "ns", tick.numerator, parts);
    parse_time_unit(length, &finer, NULL);
    if (recording->time_unit && strcmp(recording->time_unit, "cycle") != 0)
        return text_input_bad_line(
            input, "%s is '%.40s', which is no whole number of ticks of %s; give --time-unit %s", what, text,
            tick.text, finer.text);
    return text_input_bad_line(
        input,
        "%s is '%.40s', which is no whole number of ticks; if the log counts in %s, give it "
        "the header '" TEXT_HEADER "%d time-unit=%s', and give --time-unit %s",
        what, text, tick.text, TEXT_FORMAT_VERSION, tick.text, finer.text);
}

static bool refuse_time(struct text_input *input, const char *what, const char *text)
{
    return text_input_bad_line(input, "%s is '%.40s'; expected a whole number of ticks from 0 to 2^63-1",
                               what, text);
}

static bool add_fraction(struct text_input *input, const char *what, const char *text, long double fraction,
                         uint128 *ticks)
{
    long double rest = fraction * (long double)input->recording->scale, nearest = roundl(rest);
    long double drift = fabsl(rest - nearest);
    *ticks += (uint64_t)nearest;
    if (*text == '-' && (*ticks || drift > drift_at(0)))
        return refuse_time(input, what, text);
    if (drift > drift_at((long double)*ticks))
        return refuse_fraction(input, what, text, parts_for((long double)*ticks, rest - floorl(rest)));
    if (drift > QUIET_DRIFT)
        text_input_complain(input,
                            "a time is over 1/1024 of a tick off, which is taken for the drift of a sum");
    return true;
}

bool scan_time(struct text_input *input, const char *what, const char *text, uint64_t *tick)
{
    const struct recording *recording = input->recording;
    uint64_t whole;
    long double fraction = 0;
    bool is_plain = text_to_number(text, &whole);
    if (!is_plain && !split_decimal(text + (*text == '-'), &whole, &fraction))
        return refuse_time(input, what, text);
    uint128 ticks = (uint128)whole * recording->scale;
    if (!is_plain && !add_fraction(input, what, text, fraction, &ticks))
        return false;
    *tick = (uint64_t)ticks;
    return ticks <= UINT64_MAX ||
           text_input_refuse(input, "%s is '%.40s', which is past the limit of %" PRIu64 " ticks of %s", what,
                             text, time_unit_max_tick(&recording->replay_unit), recording->replay_unit.text);
}
