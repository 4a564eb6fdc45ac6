#include "rtl/output.h"

#include "base/paths.h"

struct recorded_node *rtl_entity(struct rtl_output *output, const char *path)
{
    return output->node(output, path, SIMTRACK_NODE_ENTITY, NULL);
}

struct recorded_node *rtl_child(struct rtl_output *output, const struct recorded_node *parent,
                                const char *name, simtrack_node_kind kind, const char *unit)
{
    g_autoptr(GString) path = g_string_new(parent->path);
    path_append(path, name);
    return output->node(output, path->str, kind, unit);
}

struct recorded_node *rtl_counter(struct rtl_output *output, const struct recorded_node *parent,
                                  const char *name, const char *unit)
{
    struct recorded_node *monitor = rtl_child(output, parent, name, SIMTRACK_NODE_MONITOR, unit);
    RTL_PLAY(output, VALUE, monitor, .value.number = 0);
    return monitor;
}

void rtl_warn_once(struct rtl_output *output, struct recorded_node *entity, bool *has_warned,
                   const char *text)
{
    if (*has_warned)
        return;
    *has_warned = true;
    g_autofree char *message = g_strconcat(text, " (said only once)", NULL);
    RTL_PLAY(output, LOG, entity, .log = {SIMTRACK_LEVEL_WARN, message});
}
