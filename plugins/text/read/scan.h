/* Takes a line apart, in place: the reverse of spell.h. What fails reports a bad line and returns false. */
#ifndef TEXT_SCAN_H
#define TEXT_SCAN_H

#include "text/read/input.h"

#define SCAN_MAX_WORDS (SIMTRACK_MAX_ARGS + 16)
#define SCAN_BLANKS " \t"
#define SCAN_DIGITS "0123456789"

/* WORD, or NAME=WORD. */
struct word {
    const char *name; /* NULL if there is none, or once the field has been taken */
    const char *text; /* NULL once it has been taken */
    bool name_is_quoted, is_quoted;
};

struct words {
    struct text_input *input;
    size_t count;
    struct word list[SCAN_MAX_WORDS];
};

/* Reads a bare or a quoted word, ends it with a NUL and returns the character that followed it in `after`. */
bool scan_word(struct text_input *input, char **cursor, const char *bare_ends, struct word *word,
               char *after);
/* Undoes the escapes of a message. */
void scan_message(char *text);
/* Turns a time, which may have a fraction and an exponent, into a whole number of the replay's ticks. */
bool scan_time(struct text_input *input, const char *what, const char *text, uint64_t *tick);
bool scan_words(struct words *words, struct text_input *input, char *text);

/* The next word that has no name, or NULL. */
const struct word *words_take(struct words *words, struct word *storage);
/* The value of NAME=, or NULL. */
const struct word *words_take_field(struct words *words, const char *name, struct word *storage);
/* These two need a word, and call it `what` if it is missing or wrong. */
bool words_need_text(struct words *words, const char *what, const char **text);
bool words_need_number(struct words *words, const char *what, uint64_t *number);
/* Leaves *number alone if there is no such field. */
bool words_number_field(struct words *words, const char *name, uint64_t *number);
/* These two are the same for a time, which they turn into ticks as scan_time does. */
bool words_need_time(struct words *words, const char *what, uint64_t *tick);
bool words_time_field(struct words *words, const char *name, uint64_t *tick);
bool words_flag_field(struct words *words, const char *name, bool *flag);
/* Takes every field that is left as a typed argument. */
bool words_take_args(struct words *words, simtrack_arg args[SIMTRACK_MAX_ARGS], struct arg_list *list);
/* Fails if any word has not been taken. */
bool words_end(const struct words *words);

/* Decimal, or hexadecimal after "0x". These report nothing. */
bool text_to_number(const char *text, uint64_t *number);
/* The length of the number such as 12, 1.5 or 2e-3 that starts `text`, or 0. */
size_t decimal_length(const char *text);
bool text_to_double(const char *text, double *value);
/* The place of `text` in a list that ends with NULL, or -1. */
int text_to_index(const char *text, const char *const *list);
/* The level whose name, in capitals, starts `text`, or OFF. Moves past it. */
simtrack_level scan_level(const char **text);

#endif
