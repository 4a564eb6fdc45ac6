#include "rtl/signal.h"

/* Up to 64 of the signal's bits, from its bit `from`. */
static uint64_t word_at(const struct rtl_signal *signal, const uint64_t *words, uint32_t from)
{
    uint32_t first = signal->lsb + from, shift = first % 64, count = MIN(signal->width - from, 64);
    uint64_t word = words[first / 64] >> shift;
    if (shift + count > 64)
        word |= words[first / 64 + 1] << (64 - shift);
    return count < 64 ? word & ((UINT64_C(1) << count) - 1) : word;
}

struct rtl_signal rtl_slice(const struct rtl_signal *signal, uint32_t lsb, uint32_t width)
{
    uint32_t kept = lsb < signal->width ? MIN(width, signal->width - lsb) : 0;
    return (struct rtl_signal){signal->bits, signal->unknown, signal->lsb + lsb, kept};
}

uint64_t rtl_value(const struct rtl_signal *signal, uint64_t if_absent)
{
    return signal->width ? word_at(signal, signal->bits, 0) : if_absent;
}

uint32_t rtl_ones(const struct rtl_signal *signal)
{
    uint32_t count = 0;
    for (uint32_t from = 0; from < signal->width; from += 64)
        count += (uint32_t)__builtin_popcountll(word_at(signal, signal->bits, from));
    return count;
}

bool rtl_has_unknown(const struct rtl_signal *signal)
{
    for (uint32_t from = 0; signal->unknown && from < signal->width; from += 64)
        if (word_at(signal, signal->unknown, from))
            return true;
    return false;
}

void rtl_spell(const struct rtl_signal *signal, GString *text)
{
    g_string_assign(text, "0x");
    g_string_set_size(text, text->len + (signal->width + 3) / 4);
    char *digit = text->str + text->len;
    for (uint32_t from = 0; from < signal->width; from += 64) {
        uint64_t bits = word_at(signal, signal->bits, from);
        uint64_t unknown = signal->unknown ? word_at(signal, signal->unknown, from) : 0;
        for (uint32_t bit = 0; bit < 64 && from + bit < signal->width; bit += 4)
            *--digit = "0123456789abcdefx"[unknown >> bit & 15 ? 16 : bits >> bit & 15];
    }
}
