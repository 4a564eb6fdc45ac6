/* A dump as words between white space, and complaints that say at which line they arose. */
#ifndef VCD_WORDS_H
#define VCD_WORDS_H

#include "base/lines.h"
#include "import/recording.h"

struct vcd_words {
    struct recording *recording;
    struct lines lines;
    char *rest;    /* of the present line */
    size_t length; /* of the last word */
    bool has_failed;
};

/* Takes over the descriptor. */
void vcd_words_init(struct vcd_words *words, struct recording *recording, const struct input *input);
bool vcd_words_next_line(struct vcd_words *words);

/* NULL at the end, or after a failure. It lasts until a word is taken from another line. */
static inline char *vcd_word(struct vcd_words *words)
{
    while (!*words->rest)
        if (!vcd_words_next_line(words))
            return NULL;
    char *word = words->rest, *end = word;
    while ((unsigned char)*end > ' ')
        end++;
    words->length = (size_t)(end - word);
    for (words->rest = end; *words->rest && (unsigned char)*words->rest <= ' ';)
        words->rest++;
    *end = '\0';
    return word;
}

/* Whether the last word ends a dump that has no final line end, and so may be half of one. */
static inline bool vcd_word_may_be_cut(const struct vcd_words *words)
{
    return !words->lines.has_newline && !*words->rest;
}

/* Passes over all words up to $end, and adds them to `kept` unless that is NULL. False if there is no $end.
 */
bool vcd_words_until_end(struct vcd_words *words, GPtrArray *kept);

/* These stop the reading, and return false. After the last two, what came before stands. */
bool vcd_refuse(struct vcd_words *words, const char *format, ...) G_GNUC_PRINTF(2, 3);
bool vcd_bad_line(struct vcd_words *words, const char *format, ...) G_GNUC_PRINTF(2, 3);
bool vcd_cut_short(struct vcd_words *words);

#endif
