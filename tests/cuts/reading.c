/* Draws a picture of a file: by a replay into a backend of ours, or by asking Perfetto. */
#include <string.h>

#include "cuts/picture.h"
#include "cuts/runs.h"

struct canvas {
    struct picture picture;
    GHashTable *blocks; /* node to place */
};

#define AT_NODE void *self, const simtrack_node *node, simtrack_data *data UNUSED, uint64_t tick

static struct picture picture_in(void *self)
{
    return ((struct canvas *)self)->picture;
}

static guint draw(void *self, const simtrack_node *node, const char *track, struct slice slice)
{
    g_autofree char *path = g_strconcat(node->path, track, NULL);
    slice.path = path;
    return picture_add_slice(picture_in(self), slice);
}

static guint draw_on_lane(void *self, const simtrack_node *node, const simtrack_slice *slice, uint64_t begin,
                          uint64_t end)
{
    const simtrack_annotations *notes = slice->annotations;
    uint64_t number = notes && notes->arg_count ? notes->args[0].as.natural : 0;
    return draw(self, node, "",
                (struct slice){.name = slice->name->text, .number = number, .begin = begin, .end = end});
}

static void on_log(AT_NODE, simtrack_level level UNUSED, const char *text)
{
    draw(self, node, "::log", (struct slice){.name = text, .begin = tick, .end = tick});
}

static void on_occupancy(AT_NODE, uint64_t occupancy, int64_t change UNUSED)
{
    g_autofree char *path = g_strconcat(node->path, "::occupancy", NULL);
    if (occupancy != SIMTRACK_UNKNOWN_OCCUPANCY)
        picture_add_sample(picture_in(self), path, tick, (double)occupancy);
}

static void on_enter(AT_NODE, const simtrack_stay_info *stay, uint64_t occupancy)
{
    struct slice slice = {
        .name = stay->object->kind->text, .number = stay->object->bytes, .begin = tick, .end = FOR_EVER};
    stay->slot_data->word = draw(self, node, "::objects", slice);
    on_occupancy(self, node, data, tick, occupancy, 1);
}

static void on_exit_of(AT_NODE, const simtrack_stay_info *stay, uint64_t occupancy)
{
    picture_end_slice(picture_in(self), (guint)stay->slot_data->word, tick);
    on_occupancy(self, node, data, tick, occupancy, -1);
}

static void on_value(void *self, const simtrack_node *node, simtrack_data *data UNUSED, uint64_t tick UNUSED,
                     double value, uint64_t since)
{
    picture_add_sample(picture_in(self), node->path, since, value);
}

static void on_begin(AT_NODE, const simtrack_slice *slice, simtrack_data *slot)
{
    slot->word = draw_on_lane(self, node, slice, tick, FOR_EVER);
}

static void on_end(void *self, const simtrack_node *node UNUSED, simtrack_data *data UNUSED, uint64_t tick,
                   const simtrack_slice *slice UNUSED, simtrack_data *slot)
{
    picture_end_slice(picture_in(self), (guint)slot->word, tick);
}

static void on_instant(AT_NODE, const simtrack_slice *slice, simtrack_data *slot UNUSED)
{
    draw_on_lane(self, node, slice, tick, tick);
}

static void on_span(AT_NODE UNUSED, const simtrack_slice *slice, simtrack_data *slot UNUSED, uint64_t end)
{
    draw_on_lane(self, node, slice, slice->begin, end);
}

static void on_block(AT_NODE, const simtrack_node *on UNUSED, const simtrack_label *reason, bool shown)
{
    if (!shown)
        return;
    guint place =
        draw(self, node, "::blocked", (struct slice){.name = reason->text, .begin = tick, .end = FOR_EVER});
    g_hash_table_insert(((struct canvas *)self)->blocks, (gpointer)node, GUINT_TO_POINTER(place));
}

static void on_unblock(AT_NODE, bool shown)
{
    gpointer place = g_hash_table_lookup(((struct canvas *)self)->blocks, node);
    if (shown)
        picture_end_slice(picture_in(self), GPOINTER_TO_UINT(place), tick);
}

struct picture picture_of_replay(const char *const *paths)
{
    static const simtrack_backend painter = {.size = sizeof painter,
                                             .abi = SIMTRACK_BACKEND_ABI,
                                             .name = "painter",
                                             .default_level = SIMTRACK_LEVEL_TRACE,
                                             .log = on_log,
                                             .occupancy = on_occupancy,
                                             .enter = on_enter,
                                             .exit = on_exit_of,
                                             .value = on_value,
                                             .begin = on_begin,
                                             .end = on_end,
                                             .instant = on_instant,
                                             .span = on_span,
                                             .block = on_block,
                                             .unblock = on_unblock};
    struct canvas canvas = {picture_new(), g_hash_table_new(NULL, NULL)};
    replay_into(paths, &painter, &canvas);
    g_hash_table_unref(canvas.blocks);
    return canvas.picture;
}

static uint64_t number_in(const char *field)
{
    return g_ascii_strtoull(field, NULL, 10);
}

static void add_rows(struct picture picture, const char *rows)
{
    g_auto(GStrv) lines = g_strsplit(rows, "\n", -1);
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) field = g_strsplit(*line, ",", -1);
        if (g_strv_length(field) == 3) {
            picture_add_sample(picture, field[0], number_in(field[1]), g_ascii_strtod(field[2], NULL));
            continue;
        }
        assert_int_equal(g_strv_length(field), 5);
        uint64_t begin = number_in(field[3]), end = *field[4] == '-' ? FOR_EVER : begin + number_in(field[4]);
        picture_add_slice(picture, (struct slice){field[0], field[1], number_in(field[2]), begin, end, 0});
    }
}

struct picture picture_of_perfetto(const char *path)
{
    const char *const *rows =
        PERFETTO_QUERY(path,
                       "SELECT path, name, coalesce(extract_arg(arg_set_id, 'debug.bytes'), "
                       "extract_arg(arg_set_id, 'debug.n'), 0), ts, dur FROM timeline "
                       "WHERE name NOT LIKE '%not recorded%'",
                       "SELECT path, ts, value FROM samples ORDER BY id",
                       "SELECT count(*) FROM slice WHERE depth > 0 AND dur != 0");
    assert_string_equal(rows[2], "0");
    struct picture picture = picture_new();
    add_rows(picture, rows[0]);
    add_rows(picture, rows[1]);
    return picture;
}

struct picture picture_of(const char *path, bool by_perfetto)
{
    return by_perfetto ? picture_of_perfetto(path) : picture_of_replay(PATHS(path));
}
