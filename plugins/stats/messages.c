#include "stats/messages.h"

#include "stats/streams.h"

#define KEPT_ERRORS 10

/* Adds to the row with the same path and text. False if there is none. */
static bool count_again(GArray *errors, const struct error_row *again)
{
    FOR_EACH_ITEM (struct error_row, row, errors) {
        if (!strcmp(row->path, again->path) && !strcmp(row->text, again->text)) {
            row->count += again->count;
            return true;
        }
    }
    return false;
}

void messages_on_log(void *self, const simtrack_node *node, G_GNUC_UNUSED simtrack_data *data, uint64_t tick,
                     simtrack_level level, const char *text)
{
    struct stats_stream *stream = self;
    if (level != SIMTRACK_LEVEL_ERROR)
        return;
    relay_catch_up(&stream->relay);
    stream_clock(stream, tick);
    stream->error_count++;
    struct error_row row = {node->path, text, tick, 1};
    if (count_again(stream->errors, &row) || list_length(stream->errors) == KEPT_ERRORS)
        return;
    row.text = g_strdup(text);
    APPEND(stream->errors, row);
}

void messages_free(struct stats_stream *stream)
{
    FOR_EACH_ITEM (const struct error_row, row, stream->errors)
        g_free((gpointer)row->text);
    g_clear_pointer(&stream->errors, g_array_unref);
}

static int earliest_first(gconstpointer a, gconstpointer b)
{
    return compare_counts(((const struct error_row *)a)->tick, ((const struct error_row *)b)->tick);
}

void summarize_messages(struct summary *summary, const struct collector *collector)
{
    FOR_EACH_STREAM(stream, collector)
    {
        summary->error_count += stream->error_count;
        FOR_EACH_ITEM (const struct error_row, kept, stream->errors) {
            struct error_row row = {summary_text(summary, kept->path), summary_text(summary, kept->text),
                                    kept->tick, kept->count};
            if (!count_again(summary->errors, &row))
                APPEND(summary->errors, row);
        }
    }
    list_sort(summary->errors, earliest_first);
    if (list_length(summary->errors) > KEPT_ERRORS)
        g_array_set_size(summary->errors, KEPT_ERRORS);
}
