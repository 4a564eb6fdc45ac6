#include "perfetto/target_text.h"

#include <glib.h>

char *target_text(const simtrack_wait_info *wait)
{
    GString *text = g_string_new(NULL);
    uint32_t count = 0;
    for (; count < wait->on_count && text->len < SIMTRACK_MAX_PATH; count++)
        g_string_append_printf(text, "%s%s", count ? " or " : "",
                               wait->on[count] ? wait->on[count]->path : "something else");
    if (count < wait->on_count)
        g_string_append_printf(text, " or %u more", wait->on_count - count);
    return g_string_free(text, false);
}
