/* A view's life, and the choice between its detail and an overview. */
#include <inttypes.h>

#include "base/errors.h"
#include "base/units.h"
#include "perfetto/view/blame.h"
#include "perfetto/view/findings.h"
#include "perfetto/view/journeys.h"
#include "perfetto/view/messages.h"
#include "perfetto/view/tree.h"

static void subject_free(gpointer data)
{
    struct subject *subject = data;
    if (!subject)
        return;
    g_free(subject->name);
    g_free(subject->path);
    g_free(subject->unit);
    g_free(subject->waits[0]);
    g_free(subject->waits[1]);
    g_free(subject->all_blame);
    g_clear_pointer(&subject->slots, g_ptr_array_unref);
    g_free(subject);
}

static void kind_free(gpointer kind)
{
    g_free(((struct kind_strip *)kind)->name);
    g_free(kind);
}

struct trace_view *trace_view_new(GError **error)
{
    struct trace_view *view = g_new0(struct trace_view, 1);
    view->subjects = g_ptr_array_new_with_free_func(subject_free);
    view->kinds = g_ptr_array_new_with_free_func(kind_free);
    view->gaps = g_array_new(false, false, sizeof(struct tick_range));
    view->by_path = g_hash_table_new(g_str_hash, g_str_equal);
    view->messages = messages_new();
    view->journeys = journeys_new();
    view->open_rows = g_string_new(NULL);
    bins_init(&view->bins);
    int cause = sheet_open(&view->sheet);
    if (cause || (cause = sheet_open(&view->detail))) {
        fail(error, "cannot make a file in %s: %s", g_get_tmp_dir(), g_strerror(cause));
        trace_view_free(view);
        return NULL;
    }
    sheet_put_start(&view->sheet);
    return view;
}

void trace_view_free(struct trace_view *view)
{
    if (!view)
        return;
    sheet_close(&view->sheet);
    sheet_close(&view->detail);
    g_ptr_array_unref(view->subjects);
    g_ptr_array_unref(view->kinds);
    g_array_unref(view->gaps);
    g_hash_table_unref(view->by_path);
    g_free(view->messages);
    journeys_free(view->journeys);
    g_string_free(view->open_rows, true);
    bins_clear(&view->bins);
    g_free(view);
}

bool view_backend_open(const simtrack_host *host, void **self)
{
    struct trace_view *view = *self = host->user;
    view->sheet.time = view->detail.time = time_scale_for(&host->time_unit, false);
    return true;
}

struct printer printer_for_axis(const struct summary *summary)
{
    struct printer printer = {0};
    simtrack_time_unit unit;
    if (parse_time_unit(summary->time_unit, &unit, NULL) && unit.denominator == 1)
        printer_use_unit(&printer, summary->time_unit);
    printer.ticks_are_no_cycles = g_str_has_suffix(summary->time_unit, "s");
    return printer;
}

int trace_view_descriptor(const struct trace_view *view)
{
    return view->sheet.file.fd;
}

/* ---- Rows that are open. The UI writes a path as "a > b > c". */

void open_path(struct trace_view *view, const char *const *names)
{
    GString *pattern = view->open_rows;
    g_string_append(pattern, pattern->len ? "|^" : "^");
    size_t depth = 0;
    for (; names[depth]; depth++) {
        g_autofree char *valid = g_utf8_make_valid(names[depth], -1);
        g_autofree char *escaped = g_regex_escape_string(valid, -1);
        g_string_append_printf(pattern, "%s%s", depth ? "( > " : "", escaped);
    }
    while (--depth)
        g_string_append(pattern, ")?");
    g_string_append(pattern, "$");
}

void open_all_below(struct trace_view *view, const char *top_name)
{
    g_string_append_printf(view->open_rows, "|^%s > ", top_name);
}

/* ---- Finishing */

static void draw_kinds(struct trace_view *view)
{
    struct row top = {.id = new_row(view), .name = "throughput and latency"};
    if (!view->kinds->len)
        return;
    sheet_put_row(&view->sheet, &top);
    open_path(view, (const char *const[]){top.name, NULL});
    for (guint i = 0; i < 2 * view->kinds->len; i++) {
        const struct kind_strip *kind = view->kinds->pdata[i / 2];
        bool is_latency = i % 2;
        g_autofree char *name = g_strconcat(kind->name, is_latency ? " latency" : " throughput", NULL);
        struct row row = {.id = new_row(view),
                          .parent = top.id,
                          .name = name,
                          .rank = i,
                          .unit = is_latency ? "ticks" : "per " G_STRINGIFY(RATE_TICKS) " ticks"};
        sheet_put_row(&view->sheet, &row);
        strip_draw(&view->bins, is_latency ? &kind->lifetimes : &kind->ends,
                   is_latency ? STRIP_MEAN : STRIP_RATE, view->last_tick, &view->sheet, row.id);
    }
}

G_GNUC_PRINTF(4, 5)
static void add_note(GArray **notes, struct summary *summary, const char *topic, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    struct named_text note = {topic, summary_text(summary, text)};
    APPEND(*notes, note);
}

static GArray *list_notes(const struct trace_view *view, struct summary *summary, const char *zoom,
                          uint64_t nodes_left_out)
{
    GArray *notes = NULL;
    struct printer own = printer_for_axis(summary), *printer = &own;
    uint64_t span = view->last_tick - MIN(view->last_tick, summary->from);
    if (!has_detail(view))
        add_note(
            &notes, summary, "overview",
            "This is an overview, of means and peaks in steps of %s: the run has too many %s for the UI. To "
            "zoom in: %s %s",
            DURATION(UINT64_C(1) << view->bins.shift),
            view->detail_rows >= MOST_ROWS / 2 ? "tracks" : "events", zoom,
            view->detail_rows >= MOST_ROWS / 2 || !span ? "--filter REGEX" : "--from TIME --until TIME");
    if (nodes_left_out)
        add_note(&notes, summary, "left out",
                 "%s nodes with the least blame and occupancy are left out. To see some: %s --filter REGEX",
                 NUMBER(nodes_left_out), zoom);
    struct tick_range extent;
    if (trace_view_is_full(view) && trace_view_extent(view, &extent))
        add_note(&notes, summary, "left out",
                 "There is no room for more journeys than these, which stop at %s. To go on: %s --pipeline "
                 "--from %" PRIu64,
                 MOMENT(extent.until - 1), zoom, extent.until - 1);
    if (messages_left_out(view->messages))
        add_note(&notes, summary, "left out",
                 "The log panel lacks the last %s messages. To see them: %s --from TIME",
                 NUMBER(messages_left_out(view->messages)), zoom);
    return notes;
}

int trace_view_finish(struct trace_view *view, struct summary *summary, const char *zoom,
                      struct view_outcome *outcome)
{
    uint64_t events = view->sheet.events + blame_gather(view, summary) + SPARE_EVENTS;
    if (has_detail(view) && (events + view->detail.events >= MOST_EVENTS ||
                             view->sheet.rows + tree_rows_for_detail(view) + SPARE_ROWS >= MOST_ROWS))
        sheet_close(&view->detail);
    struct subject *root = view->subjects->len ? view->subjects->pdata[0] : NULL;
    if (root) {
        g_free(root->name);
        root->name = g_strdup_printf("simulation (%s)", view->sheet.time.text);
    }
    const char *worst = findings_worst(summary);
    uint64_t left_out = tree_draw(view, summary, worst ? g_hash_table_lookup(view->by_path, worst) : NULL);
    g_autoptr(GArray) notes = list_notes(view, summary, zoom, left_out);
    findings_draw(view, summary, notes);
    draw_kinds(view);

    GString *text = g_string_new(NULL);
    FOR_EACH_ITEM (const struct named_text, note, notes)
        g_string_append_printf(text, "%s\n", note->text);
    *outcome = (struct view_outcome){g_string_free(text, false), g_strdup(view->open_rows->str)};
    int cause = sheet_flush(&view->sheet);
    if (cause || !has_detail(view) || (cause = sheet_flush(&view->detail)))
        return cause;
    return output_file_append_file(&view->sheet.file, view->detail.file.fd);
}
