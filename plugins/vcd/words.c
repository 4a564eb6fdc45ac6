#include "vcd/words.h"

#include <inttypes.h>
#include <string.h>

#define MAX_KEPT_WORDS 16

void vcd_words_init(struct vcd_words *words, struct recording *recording, const struct input *input)
{
    static char nothing[1];
    *words = (struct vcd_words){.recording = recording, .rest = nothing};
    lines_init(&words->lines, input);
}

bool vcd_words_next_line(struct vcd_words *words)
{
    char *line = words->has_failed ? NULL : lines_next(&words->lines);
    words->recording->position = words->lines.position;
    if (LIKELY(line && !words->lines.has_nul)) {
        while (*line && (unsigned char)*line <= ' ')
            line++;
        words->rest = line;
        return true;
    }
    if (line)
        return vcd_bad_line(words, "it holds a zero byte");
    if (words->lines.error == LINE_TOO_LONG)
        return vcd_refuse(words, "the line is longer than the limit of %u bytes", MAX_LINE_SIZE);
    return words->lines.error && vcd_refuse(words, "cannot read: %s", g_strerror(words->lines.error));
}

bool vcd_words_until_end(struct vcd_words *words, GPtrArray *kept)
{
    for (const char *word; (word = vcd_word(words));) {
        if (!strcmp(word, "$end"))
            return true;
        if (kept && kept->len < MAX_KEPT_WORDS)
            g_ptr_array_add(kept, g_strdup(word));
    }
    return false;
}

static bool stop(struct vcd_words *words)
{
    words->has_failed = true;
    words->rest += strlen(words->rest);
    return false;
}

bool vcd_refuse(struct vcd_words *words, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    recording_refuse(words->recording, "%s:%" PRIu64 ": %s", words->recording->name, words->lines.number,
                     cause);
    return stop(words);
}

bool vcd_bad_line(struct vcd_words *words, const char *format, ...)
{
    if (words->has_failed || (!words->lines.has_nul && vcd_word_may_be_cut(words)))
        return vcd_cut_short(words);
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    recording_damage(words->recording, "%s:%" PRIu64 ": bad line: %s", words->recording->name,
                     words->lines.number, cause);
    return stop(words);
}

bool vcd_cut_short(struct vcd_words *words)
{
    if (words->has_failed)
        return false;
    words->recording->caveats |= SIMTRACK_CAVEAT_UNFINISHED;
    words->recording->ending = g_strdup_printf("the dump is cut short at line %" PRIu64, words->lines.number);
    return stop(words);
}
