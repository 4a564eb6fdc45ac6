/* Some bits of a design, as they stood just before a clock edge. Their owner keeps them up to date. */
#ifndef RTL_SIGNAL_H
#define RTL_SIGNAL_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#define RTL_MAX_WIDTH 32768U

/* All zeros if the design has no such signal. A bit that is X or Z is set in `unknown`, and clear in `bits`.
 */
struct rtl_signal {
    const uint64_t *bits, *unknown; /* least significant word first; `unknown` may be NULL */
    uint32_t lsb, width;
};

enum rtl_level { RTL_LOW, RTL_HIGH, RTL_UNKNOWN };

static inline size_t rtl_words_for(uint32_t width)
{
    return ((size_t)width + 63) / 64;
}

/* Of its lowest bit. */
static inline enum rtl_level rtl_level(const struct rtl_signal *signal)
{
    uint32_t word = signal->lsb / 64, bit = signal->lsb % 64;
    if (signal->unknown && signal->unknown[word] >> bit & 1)
        return RTL_UNKNOWN;
    return signal->bits[word] >> bit & 1 ? RTL_HIGH : RTL_LOW;
}

/* As much of this part as the signal has. */
struct rtl_signal rtl_slice(const struct rtl_signal *signal, uint32_t lsb, uint32_t width);
/* Its lowest 64 bits. */
uint64_t rtl_value(const struct rtl_signal *signal, uint64_t if_absent);
uint32_t rtl_ones(const struct rtl_signal *signal);
bool rtl_has_unknown(const struct rtl_signal *signal);
/* Replaces `text` with "0x" and every digit, of which one with an unknown bit is x. */
void rtl_spell(const struct rtl_signal *signal, GString *text);

#endif
