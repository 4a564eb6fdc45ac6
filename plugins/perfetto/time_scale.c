#include "perfetto/time_scale.h"

#include "base/units.h"

struct time_scale time_scale_for(const simtrack_time_unit *unit, bool wants_real)
{
    struct time_scale scale = {.numerator = unit->numerator, .denominator = unit->denominator};
    if (unit->denominator == 1) {
        scale.ns_per_tick = unit->numerator;
        g_snprintf(scale.text, sizeof scale.text, "real time, 1 tick = %s", unit->text);
    } else if (wants_real) {
        g_snprintf(scale.text, sizeof scale.text, "real time rounded to 1 ns, 1 tick = %s", unit->text);
    } else {
        scale.ns_per_tick = 1;
        g_snprintf(scale.text, sizeof scale.text, "1 ns shown = 1 %s%s", unit->numerator ? "tick of " : "",
                   unit->text);
    }
    return scale;
}

uint64_t time_scale_apply(const struct time_scale *scale, uint64_t tick)
{
    if (scale->ns_per_tick)
        return tick * scale->ns_per_tick;
    return (uint64_t)(((uint128)tick * scale->numerator + scale->denominator / 2) / scale->denominator);
}
