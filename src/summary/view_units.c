/* Times and rates for the terminal, in real units where a tick has a length. */
#include <inttypes.h>
#include <math.h>

#include "base/units.h"
#include "summary/view.h"

void printer_use_unit(struct printer *printer, const char *time_unit)
{
    simtrack_time_unit unit;
    bool has_length = parse_time_unit(time_unit, &unit, NULL) && unit.numerator;
    printer->tick_seconds =
        has_length ? (long double)unit.numerator / (long double)unit.denominator / 1e9L : 0;
}

/* Scales it by powers of 1,000 to lie from 1 to 1,000, if there is a suffix for that. */
static const char *scale(long double *amount, const char *const *suffixes, long double rounding)
{
    for (; suffixes[1] && fabsl(*amount) >= 1000 - rounding; suffixes++)
        *amount /= 1000;
    return *suffixes;
}

static const char *const time_suffixes[] = {" fs", " ps", " ns", " us", " ms", " s", NULL};

static struct digits with_suffix(struct digits digits, const char *suffix)
{
    g_strlcat(digits.text, suffix, sizeof digits.text);
    return digits;
}

static const char *tick_word(const struct printer *printer)
{
    return printer->ticks_are_no_cycles ? "tick" : "cycle";
}

struct digits level_of(double level)
{
    return level > 0 && level < 0.001 ? (struct digits){"<0.001"} : digits_of(level);
}

struct digits time_of(const struct printer *printer, long double ticks, bool in_table)
{
    if (isnan(ticks) || (in_table && (ticks == 0 || printer->tick_seconds == 0)))
        return ticks < 1 ? level_of((double)ticks) : digits_of(ticks);
    if (printer->tick_seconds == 0)
        return with_suffix(with_suffix(with_suffix(level_of((double)ticks), " "), tick_word(printer)),
                           ticks == 1 ? "" : "s");
    long double amount = (ticks == 0 ? 1 : ticks) * printer->tick_seconds * 1e15L;
    const char *suffix = scale(&amount, time_suffixes, 0.05L);
    return with_suffix(level_of(ticks == 0 ? 0 : (double)amount), suffix);
}

struct digits moment_of(const struct printer *printer, uint64_t tick)
{
    struct digits digits;
    if (printer->tick_seconds == 0) {
        g_snprintf(digits.text, sizeof digits.text, "%s %" PRIu64, tick_word(printer), tick);
        return digits;
    }
    if (!tick)
        return time_of(printer, 0, false);
    long double amount = (long double)tick * printer->tick_seconds * 1e15L;
    const char *suffix = scale(&amount, time_suffixes, 1e-12L);
    char format[8];
    g_snprintf(format, sizeof format, "%%.%dg",
               CLAMP((int)log10((double)tick) + 3, 4 + (int)log10l(amount + 1), 15));
    g_ascii_formatd(digits.text, sizeof digits.text, format, (double)amount);
    return with_suffix(digits, suffix);
}

struct digits rate_of(const struct printer *printer, double per_tick)
{
    if (printer->tick_seconds == 0 || per_tick == 0)
        return level_of(per_tick);
    long double amount = per_tick / printer->tick_seconds;
    const char *suffix =
        scale(&amount, (const char *const[]){"/s", "k/s", "M/s", "G/s", "T/s", "P/s", NULL}, 0.05L);
    return with_suffix(level_of((double)amount), suffix);
}

struct digits bandwidth_of(const struct printer *printer, double bytes_per_tick)
{
    if (printer->tick_seconds == 0)
        return with_suffix(with_suffix(level_of(bytes_per_tick), " B/"), tick_word(printer));
    long double amount = bytes_per_tick / printer->tick_seconds;
    const char *suffix = scale(
        &amount, (const char *const[]){" B/s", " kB/s", " MB/s", " GB/s", " TB/s", " PB/s", NULL}, 0.05L);
    return with_suffix(level_of((double)amount), suffix);
}
