#include "perfetto/view/tree.h"

#include <inttypes.h>

#include "perfetto/view/blame.h"

static const char *const topic_names[TOPICS] = {
    [TOPIC_BLAME] = "blame",     [TOPIC_LEVEL] = "occupancy", [TOPIC_BLOCKED] = "blocked",
    [TOPIC_STARVED] = "starved", [TOPIC_OBJECTS] = "objects", [TOPIC_ENDS] = "ends",
    [TOPIC_LOG] = "log"};

static bool has_level(const struct trace_view *view, const struct subject *subject)
{
    return has_detail(view) ? subject->level_row != 0 : subject->level.strip.cells != NULL;
}

static bool is_shown_by_blame(const struct trace_view *view, const struct subject *subject)
{
    if (has_level(view, subject))
        return subject->blame_below || (subject->blame && subject->has_entities);
    const struct subject *root = view->subjects->pdata[0];
    return subject->blame || (subject->has_entities && root->blame_below);
}

/* But for its slots. */
static uint64_t rows_of(const struct trace_view *view, const struct subject *subject)
{
    bool has_both = has_level(view, subject) && (subject->blame || subject->blame_below);
    int waits = has_detail(view) ? 0 : (subject->waits[0] != NULL) + (subject->waits[1] != NULL);
    return (unsigned)(1 + has_both + waits);
}

static void find_content(const struct trace_view *view)
{
    for (guint i = view->subjects->len; i--;) {
        struct subject *subject = view->subjects->pdata[i];
        if (!subject)
            continue;
        subject->has_content |=
            subject->blame || has_level(view, subject) ||
            (has_detail(view) ? subject->slots != NULL : subject->waits[0] || subject->waits[1]);
        if (subject->parent)
            subject->parent->has_content |= subject->has_content;
    }
}

uint64_t tree_rows_for_detail(const struct trace_view *view)
{
    find_content(view);
    uint64_t rows = 0;
    for (guint i = 0; i < view->subjects->len; i++) {
        struct subject *subject = view->subjects->pdata[i];
        if (!subject || !subject->has_content)
            continue;
        rows += (subject->kind == SIMTRACK_NODE_LANE ? 0 : rows_of(view, subject)) +
                (subject->slots ? subject->slots->len : 0);
        subject->has_content = false;
    }
    return rows;
}

/* A parent comes before its children, since it has all of their blame and load. */
static int most_telling_first(gconstpointer a, gconstpointer b)
{
    const struct subject *first = *(struct subject *const *)a, *second = *(struct subject *const *)b;
    int order = second->leads_to_worst - first->leads_to_worst;
    order = order ? order
                  : compare_counts(second->blame + second->blame_below, first->blame + first->blame_below);
    order = order ? order : (first->load < second->load) - (first->load > second->load);
    return order ? order : compare_counts(first->id, second->id);
}

static uint64_t choose(const struct trace_view *view)
{
    g_autoptr(GPtrArray) candidates = g_ptr_array_new();
    find_content(view);
    for (guint i = view->subjects->len; i--;) {
        struct subject *subject = view->subjects->pdata[i];
        if (!subject || !subject->has_content)
            continue;
        subject->load +=
            subject->kind == SIMTRACK_NODE_MONITOR ? 0 : MAX(strip_total(&subject->level.strip), 0);
        if (subject->parent)
            subject->parent->load += subject->load;
        g_ptr_array_add(candidates, subject);
    }
    g_ptr_array_sort(candidates, most_telling_first);
    uint64_t rows = view->sheet.rows + SPARE_ROWS;
    guint count = 0;
    for (; count < candidates->len && (has_detail(view) || rows < MOST_ROWS); count++) {
        rows += rows_of(view, candidates->pdata[count]);
        ((struct subject *)candidates->pdata[count])->is_shown = true;
    }
    return candidates->len - count;
}

static void draw_level(struct trace_view *view, struct subject *subject, struct row row)
{
    bool is_lane = subject->kind == SIMTRACK_NODE_LANE;
    g_autofree char *capacity = g_strdup_printf("capacity: %" PRIu64 " %s", subject->capacity, subject->unit);
    row.unit = is_lane ? "activities" : subject->unit;
    row.description = subject->capacity == NO_AMOUNT ? NULL : capacity;
    sheet_put_row(&view->sheet, &row);
    if (!has_detail(view))
        strip_draw(&view->bins, &subject->level.strip, is_lane ? STRIP_SHARE : STRIP_MEAN, view->last_tick,
                   &view->sheet, row.id);
}

static struct row row_below(struct trace_view *view, const struct subject *subject, enum topic topic)
{
    return (struct row){
        .id = new_row(view), .parent = subject->row, .name = topic_names[topic], .rank = topic};
}

static void draw_slots(struct trace_view *view, const struct subject *subject, struct row own)
{
    for (guint i = 0; subject->slots && i < subject->slots->len; i++) {
        const struct slot *slot = subject->slots->pdata[i];
        struct row row = slot->topic == TOPIC_LANE ? own : row_below(view, subject, slot->topic);
        row.id = slot->row;
        row.is_slot = true;
        sheet_put_row(&view->sheet, &row);
    }
}

static void draw_waits(struct trace_view *view, const struct subject *subject)
{
    for (size_t kind = 0; kind < G_N_ELEMENTS(subject->waits); kind++) {
        if (!subject->waits[kind])
            continue;
        struct row row =
            row_below(view, subject, kind == SIMTRACK_WAIT_STALLED ? TOPIC_BLOCKED : TOPIC_STARVED);
        row.unit = "waits";
        sheet_put_row(&view->sheet, &row);
        strip_draw(&view->bins, &subject->waits[kind]->strip, STRIP_SHARE, view->last_tick, &view->sheet,
                   row.id);
    }
}

static void draw_subject(struct trace_view *view, const struct summary *summary, struct subject *subject)
{
    uint64_t level_row = has_detail(view) ? subject->level_row : new_row(view);
    bool by_blame = is_shown_by_blame(view, subject), by_level = !by_blame && has_level(view, subject);
    struct row own = {.id = by_level ? level_row : new_row(view),
                      .parent = subject->parent ? subject->parent->row : 0,
                      .name = subject->name,
                      .rank = TOPICS + (subject->leads_to_worst ? 0 : subject->id)};
    subject->row = own.id;
    if (by_level)
        draw_level(view, subject, own);
    else if (by_blame)
        blame_draw(view, summary, subject, true, own);
    else if (subject->kind == SIMTRACK_NODE_ENTITY)
        sheet_put_row(&view->sheet, &own);

    if (by_level && subject->blame)
        blame_draw(view, summary, subject, true, row_below(view, subject, TOPIC_BLAME));
    if (by_blame && has_level(view, subject)) {
        struct row row = row_below(view, subject, TOPIC_LEVEL);
        row.id = level_row;
        draw_level(view, subject, row);
    }
    if (has_detail(view))
        draw_slots(view, subject, own);
    else
        draw_waits(view, subject);
}

/* The entity itself stays closed, since its objects may fill many screens. */
static void open_path_to(struct trace_view *view, const struct subject *subject)
{
    const char *names[SIMTRACK_MAX_DEPTH + 2] = {NULL};
    size_t first = SIMTRACK_MAX_DEPTH + 1;
    for (subject = subject->parent ? subject->parent : subject; subject && first; subject = subject->parent)
        names[--first] = subject->name;
    open_path(view, names + first);
}

/* With no culprit, the first level at which there is a choice. */
static const struct subject *first_of_several(const struct trace_view *view)
{
    const struct subject *parent = view->subjects->pdata[0];
    for (guint i = 1; parent && i < view->subjects->len; i++) {
        const struct subject *subject = view->subjects->pdata[i];
        if (!subject || !subject->is_shown || subject->parent != parent)
            continue;
        if (parent->shown_children > 1 || !subject->has_entities)
            return subject;
        parent = subject;
    }
    return parent;
}

uint64_t tree_draw(struct trace_view *view, const struct summary *summary, struct subject *worst)
{
    /* It comes first among its siblings, or it might not be on the first screen. */
    for (struct subject *subject = worst; subject; subject = subject->parent)
        subject->leads_to_worst = true;
    uint64_t left_out = choose(view);
    for (guint i = 0; i < view->subjects->len; i++) {
        struct subject *subject = view->subjects->pdata[i];
        if (!subject || !subject->is_shown)
            continue;
        draw_subject(view, summary, subject);
        if (subject->parent)
            subject->parent->shown_children++;
    }
    if (view->subjects->len)
        open_path_to(view, worst ? worst : first_of_several(view));
    return left_out;
}
