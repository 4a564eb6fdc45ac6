#include "text/write/output.h"

#include "base/console.h"
#include "base/descriptors.h"
#include "base/errors.h"
#include "text/text.h"
#include "text/write/transcript.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

/* A message goes to a file at once, for `tail -f`, unless one did within this time. */
#define QUIET_MICROSECONDS 20000

/* ---- On the writer's thread */

static void write_chunk(void *self, const struct chunk *chunk)
{
    struct text_output *output = self;
    struct text_stream *stream = chunk->owner;
    char mark[2 * SPELL_SLACK], *end = mark;
    if (stream->partition->index != output->last_partition && atomic_load(&output->has_header)) {
        output->last_partition = stream->partition->index;
        end = spell(spell_number(spell(mark, TEXT_DIRECTIVE "partition "), output->last_partition), "\n");
    }
    struct iovec pieces[] = {{mark, (size_t)(end - mark)}, {(void *)chunk->bytes, chunk->size}};
    bool is_marked = end != mark;
    if (output->transcript)
        output_file_write(&output->transcript->file, &(struct iovec){pieces[1].iov_base, chunk->size}, 1);
    if (!output->has_ended)
        output_file_write(&output->file, pieces + !is_marked, 1 + is_marked);
    atomic_fetch_add(&stream->written, chunk->size);
}

/* Our lines must start a line, and the model may have stopped in the middle of one of its own. */
static void catch_up_among_prints(struct text_output *output)
{
    if (ftrylockfile(stdout))
        return;
    (void)fflush(stdout);
    if (descriptor_ends_inside_line(output->file.fd))
        output_file_write(&output->file, &(struct iovec){(void *)"\n", 1}, 1);
    writer_catch_up(output->writer);
    funlockfile(stdout);
}

static void catch_up(void *self)
{
    struct text_output *output = self;
    if (output->file.is_regular)
        writer_catch_up(output->writer);
    else if (descriptor_is_regular(output->file.fd))
        catch_up_among_prints(output);
}

static char *spell_caveats(char *out, uint32_t caveats)
{
    const char *separator = " caveats=";
    for (unsigned bit = 0; text_caveat_names[bit]; bit++) {
        if (caveats >> bit & 1) {
            out = spell(spell(out, separator), text_caveat_names[bit]);
            separator = ",";
        }
    }
    return out;
}

static void write_end_line(void *self, const void *note)
{
    struct text_output *output = self;
    simtrack_run run;
    memcpy(&run, note, sizeof run);
    if (output->has_ended || !atomic_load(&output->has_header))
        return;
    if (run.ending == SIMTRACK_ENDING_POSSIBLE) {
        static const char saved[] = TEXT_SAVED "\n";
        if (atomic_load(&output->has_plans))
            output_file_write(&output->file, &(struct iovec){(void *)saved, sizeof saved - 1}, 1);
        return;
    }
    output->has_ended = true;

    char line[256];
    char *end = spell_number(spell(line, TEXT_DIRECTIVE "end mistakes="), run.mistakes);
    if (run.quiet && run.open_activities)
        end = spell_number(spell(end, " open-activities="), run.open_activities);
    if (run.ending != SIMTRACK_ENDING_CLOSE)
        run.caveats |= SIMTRACK_CAVEAT_UNFINISHED;
    end = spell_caveats(end, run.caveats);
    if (run.ending == SIMTRACK_ENDING_SIGNAL)
        end = spell_number(spell(end, " signal="), (uint64_t)run.signal_number);
    if (run.ending == SIMTRACK_ENDING_EXIT)
        end = spell(end, " exit=yes");
    *end++ = '\n';
    output_file_write(&output->file, &(struct iovec){line, (size_t)(end - line)}, 1);
}

static void end_task(void *self, void *run)
{
    write_end_line(self, run);
}

/* ---- On the model's threads */

/* Until release_prints, the model's own prints are complete and no more can come. */
static void hold_prints(const struct text_output *output)
{
    if (!output->is_shared)
        return;
    sigset_t saved;
    flockfile(stdout);
    write_signals_hold(&saved);
    (void)fflush(stdout);
    write_signals_release(&saved);
}

static void release_prints(const struct text_output *output)
{
    if (output->is_shared)
        funlockfile(stdout);
}

static const char *shown_name(const struct text_output *output)
{
    return output_is_standard_output(output->host->file) ? "standard output" : output->host->file;
}

static bool fail_with(const struct text_output *output, int error)
{
    output->host->fail(output->host, "cannot write text to %s: %s", shown_name(output),
                       output_error_text(error));
    return false;
}

static int notice_failure(struct text_output *output)
{
    int error = atomic_load(&output->file.failed);
    if (error && !atomic_exchange(&output->has_warned, true))
        output->host->write_failed(output->host, "cannot write text to %s: %s; later lines are lost",
                                   shown_name(output), output_error_text(error));
    return error;
}

static void hand_over(struct text_stream *stream, bool waits)
{
    struct text_output *output = stream->output;
    int model_errno = errno;
    hold_prints(output);
    if (stream_size(&stream->buffer) >= OUTPUT_CHUNK_SIZE) {
        stream->submitted += stream_size(&stream->buffer);
        stream_submit(&stream->buffer, 0);
    }
    if (waits)
        writer_sync(output->writer, NULL, NULL);
    release_prints(output);
    notice_failure(output);
    errno = model_errno;
}

static void buffer_full(struct output_stream *buffer)
{
    struct text_stream *stream = (struct text_stream *)buffer;
    hand_over(stream, stream->output->is_shared);
}

void text_stream_sync(struct text_stream *stream)
{
    hand_over(stream, true);
}

void text_stream_follow(struct text_stream *stream, uint32_t partition, uint64_t position)
{
    struct text_output *output = stream->output;
    pthread_mutex_lock(&output->lock);
    struct text_stream *other = partition < output->streams->len ? output->streams->pdata[partition] : NULL;
    pthread_mutex_unlock(&output->lock);
    if (other && atomic_load(&other->written) < position)
        text_stream_sync(stream);
}

void text_commit_message(struct text_stream *stream, char *end, simtrack_level level)
{
    text_commit(stream, end);
    if (level > SIMTRACK_LEVEL_INFO || stream->output->is_terminal)
        return;
    int64_t now = g_get_monotonic_time();
    if (stream->output->is_shared || level == SIMTRACK_LEVEL_ERROR ||
        now - stream->shown_at > QUIET_MICROSECONDS) {
        stream->shown_at = now;
        text_stream_sync(stream);
    }
}

bool text_stream_flush(void *stream)
{
    struct text_output *output = ((struct text_stream *)stream)->output;
    text_stream_sync(stream);
    int error = notice_failure(output);
    return !error || fail_with(output, error);
}

const char *text_take_transcript(void *stream, GError **error)
{
    struct transcript *transcript = stream ? ((struct text_stream *)stream)->output->transcript : NULL;
    if (!transcript) {
        fail(error, "no events were kept: open the tracker with simtrack_test_open, and without --off");
        return NULL;
    }
    text_stream_sync(stream);
    return transcript_take(transcript, error);
}

struct text_node *text_stream_node(struct text_stream *stream, const simtrack_node *node)
{
    if (node->id >= stream->nodes->len)
        g_ptr_array_set_size(stream->nodes, (int)node->id + 1);
    struct text_node *known = stream->nodes->pdata[node->id];
    if (!known) {
        g_autofree char *path = g_malloc(strlen(node->path) * SPELL_GROWTH + SPELL_SLACK);
        size_t length = (size_t)(spell_path(path, node->path) - path);
        known = g_malloc0(sizeof *known + MAX(length, SPELL_SLACK));
        known->node = node;
        known->length = length;
        memcpy(known->path, path, length);
        stream->nodes->pdata[node->id] = known;
    }
    return known;
}

static void node_free(void *pointer)
{
    struct text_node *node = pointer;
    while (node && node->hidden_waits.head)
        g_free(g_queue_pop_head_link(&node->hidden_waits));
    g_free(node);
}

static void label_free(void *label)
{
    if (label)
        g_string_free(label, TRUE);
}

static void stream_free(void *pointer)
{
    struct text_stream *stream = pointer;
    if (!stream)
        return;
    g_ptr_array_unref(stream->nodes);
    g_ptr_array_unref(stream->labels);
    g_ptr_array_unref(stream->slots);
    g_list_free_full(stream->held.head, g_free);
    g_clear_pointer(&stream->held_links, g_hash_table_unref);
    g_free(stream);
}

void *text_stream_open(void *self, const simtrack_partition_info *partition)
{
    struct text_output *output = self;
    struct text_stream *stream = g_new0(struct text_stream, 1);
    stream->output = output;
    stream->events = output->format->events;
    stream->partition = partition;
    stream->nodes = g_ptr_array_new_with_free_func(node_free);
    stream->labels = g_ptr_array_new_with_free_func(label_free);
    stream->slots = g_ptr_array_new_with_free_func(g_free);
    stream->stamp_length =
        (size_t)(spell_stamp(stream->stamp, 0, SIMTRACK_LEVEL_TRACE, output->colour) - stream->stamp);
    writer_add_stream(output->writer, &stream->buffer, buffer_full, stream, 0);
    if (output->is_terminal)
        stream->buffer.limit = 0;

    pthread_mutex_lock(&output->lock);
    if (partition->index >= output->streams->len)
        g_ptr_array_set_size(output->streams, (int)partition->index + 1);
    output->streams->pdata[partition->index] = stream;
    pthread_mutex_unlock(&output->lock);
    if (partition->index) {
        atomic_store(&output->partitioned, true);
        text_stream_sync(stream); /* the subtree's past comes first in the file */
    }
    return stream;
}

/* ---- Life */

static const struct text_format *choose_format(const simtrack_host *host)
{
    const char *name = host->option(host, "format");
    if (!name || g_ascii_strcasecmp(name, text_native_format.name) == 0)
        return &text_native_format;
    if (g_ascii_strcasecmp(name, text_gwr_format.name) == 0)
        return &text_gwr_format;
    host->fail(host, "--text-format is '%s'; expected %s or %s", name, text_native_format.name,
               text_gwr_format.name);
    return NULL;
}

bool text_output_open(const simtrack_host *host, void **self)
{
    const struct text_format *format = choose_format(host);
    if (!format)
        return false;
    struct text_output *output = g_new0(struct text_output, 1);
    output->host = host;
    output->format = format;
    int error = output_file_claim(&output->file, host->file);
    struct consumer consumer = {output, write_chunk, write_end_line, catch_up, NULL, false};
    if (!error && !(output->writer = writer_new(consumer))) {
        error = errno;
        output_file_close(&output->file);
    }
    if (error) {
        fail_with(output, error);
        g_free(output);
        return false;
    }
    output->is_terminal = isatty(output->file.fd);
    output->is_shared = output->file.is_standard_stream || output->is_terminal;
    bool keeps_transcript = host->user == TEXT_KEEPS_TRANSCRIPT;
    output->colour =
        format == &text_native_format && !keeps_transcript && spell_wants_colour(output->file.fd);
    output->streams = g_ptr_array_new_with_free_func(stream_free);
    pthread_mutex_init(&output->lock, NULL);
    *self = output;
    if (!keeps_transcript || (output->transcript = transcript_new()))
        return true;
    host->fail(host, "cannot keep the events in a file in %s: %s", g_get_tmp_dir(), g_strerror(errno));
    text_output_free(output);
    return false;
}

bool text_output_start(void *self)
{
    struct text_output *output = self;
    output_file_warn_if_unlocked(&output->file);
    int error = output_file_start(&output->file);
    return !error || fail_with(output, error);
}

bool text_output_close(void *self, const simtrack_run *run)
{
    struct text_output *output = self;
    simtrack_run ending = *run;
    hold_prints(output);
    writer_sync(output->writer, end_task, &ending);
    release_prints(output);
    writer_stop(output->writer);
    int error = notice_failure(output);
    int close_error = output_file_close(&output->file);
    return !(error || close_error) || fail_with(output, error ? error : close_error);
}

void text_output_free(void *self)
{
    struct text_output *output = self;
    writer_stop(output->writer);
    writer_free(output->writer);
    if (output->file.fd >= 0)
        output_file_close(&output->file);
    g_clear_pointer(&output->transcript, transcript_free);
    g_ptr_array_unref(output->streams);
    pthread_mutex_destroy(&output->lock);
    g_free(output);
}

void text_output_rescue(void *self, const simtrack_run *run)
{
    struct text_output *output = self;
    if (run->quiet)
        hold_prints(output);
    writer_rescue(output->writer, run, sizeof *run, sequel_of(run->ending));
    if (run->quiet) {
        release_prints(output);
        notice_failure(output);
    }
}

void text_output_forked(void *self)
{
    struct text_output *output = self;
    output_file_abandon(&output->file);
    if (output->transcript)
        output_file_abandon(&output->transcript->file);
}
