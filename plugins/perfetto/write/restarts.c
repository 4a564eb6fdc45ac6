#include "perfetto/write/restarts.h"

#include <errno.h>

#include "base/arrays.h"
#include "perfetto/write/deflate.h"
#include "perfetto/write/draft.h"
#include "perfetto/write/durable.h"

#define LEAST_STRETCH (512U << 10)
/* A point is kept only after this many times its own cost. */
#define STRETCH_PER_COST 52U
/* A stretch is at least this share of its stream so far, which keeps the points of a long run few. */
#define STREAM_PER_STRETCH 256U
/* The time to make a point follows the bytes of its cut and the declarations. A stretch is this many times
 * those, unless a reader, which takes about three of each stream, would wait too long for a window. */
#define STRETCH_PER_STATE 512U
#define MOST_FOR_ALL_STREAMS (8U << 20)
/* About what it takes to tell the stream of an object again, as it must be after a point. */
#define OBJECT_COST 24U
/* With one more commit, a piece is still within a chunk's limit. */
#define PIECE_SIZE (128U << 10)
/* Fewer declarations than this are deflated again with later ones, lest every point add a piece. */
#define LEAST_LASTING_SIZE (8U << 10)

/* Whole commits, in arrays that each make a piece. */
struct batches {
    GPtrArray *arrays; /* or NULL */
    uint64_t size;
};

struct restarts {
    uint64_t fixed_size;
    GPtrArray *declared;              /* the section's earlier declarations, as pieces */
    struct batches declarations;      /* the rest */
    uint64_t declared_size, cut_size; /* before compression: of them all, and of the last point's cut */
    uint64_t bytes, due_at;           /* of the stream, before compression */
    uint64_t stretch_start;           /* the same */
    uint64_t stored;                  /* of the stretch */
    struct restart_label label;       /* of the next */

    /* While one is being made: */
    struct diversion diversion;
    struct batches cut;
    struct batches owed; /* what it has been the first to declare */
    uint64_t objects;
    GPtrArray *pieces; /* of GByteArray */
};

static GPtrArray *byte_arrays_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)g_byte_array_unref);
}

static void batches_add(struct batches *batches, const uint8_t *commit, size_t size)
{
    if (!batches->arrays)
        batches->arrays = byte_arrays_new();
    GPtrArray *arrays = batches->arrays;
    if (!arrays->len || ((GByteArray *)arrays->pdata[arrays->len - 1])->len >= PIECE_SIZE)
        g_ptr_array_add(arrays, g_byte_array_new());
    g_byte_array_append(arrays->pdata[arrays->len - 1], commit, (guint)size);
    batches->size += size;
}

static guint batches_count(const struct batches *batches)
{
    return batches->arrays ? batches->arrays->len : 0;
}

static void batches_clear(struct batches *batches)
{
    g_clear_pointer(&batches->arrays, g_ptr_array_unref);
    batches->size = 0;
}

struct restarts *restarts_new(uint64_t size)
{
    struct restarts *restarts = g_new0(struct restarts, 1);
    restarts->fixed_size = size;
    restarts->due_at = size ? size : LEAST_STRETCH;
    restarts->declared = byte_arrays_new();
    restarts->label.number = 1;
    return restarts;
}

void restarts_free(struct restarts *restarts)
{
    if (!restarts)
        return;
    batches_clear(&restarts->declarations);
    g_ptr_array_unref(restarts->declared);
    g_free(restarts);
}

void restarts_note_declaration(struct encoder *encoder, const uint8_t *packet, size_t size)
{
    struct restarts *restarts = encoder->restarts;
    if (!restarts)
        return;
    batches_add(&restarts->declarations, packet, size);
    restarts->declared_size += size;
    if (encoder->is_in_restart)
        batches_add(&restarts->owed, packet, size);
}

void restarts_forget_declarations(struct encoder *encoder)
{
    struct restarts *restarts = encoder->restarts;
    if (!restarts)
        return;
    batches_clear(&restarts->declarations);
    g_ptr_array_set_size(restarts->declared, 0);
    restarts->declared_size = 0;
}

void restarts_note_vital(struct encoder *encoder)
{
    if (encoder->restarts)
        encoder->restarts->label.is_vital = true;
}

void restarts_count(struct encoder *encoder, uint32_t bytes)
{
    if (encoder->restarts)
        encoder->restarts->bytes += bytes;
}

void restarts_count_stored(struct encoder *encoder, uint64_t bytes)
{
    if (encoder->restarts)
        encoder->restarts->stored += bytes;
}

/* The count stops where more would make no difference. */
static unsigned count_streams(const struct recorder *recorder)
{
    unsigned count = 1;
    for (const struct encoder *encoder = recorder->encoders;
         encoder->next && count < MOST_FOR_ALL_STREAMS / LEAST_STRETCH; encoder = encoder->next)
        count++;
    return count;
}

/* Every reader takes the first stretch, whatever its window, so that one is shorter. */
static unsigned haste(const struct restarts *restarts)
{
    return restarts->label.number == 1 ? 4 : 1;
}

static uint64_t stretch_worth_the_time(const struct encoder *encoder)
{
    const struct restarts *restarts = encoder->restarts;
    uint64_t wanted = STRETCH_PER_STATE * (restarts->declared_size + restarts->cut_size);
    uint64_t bearable = MOST_FOR_ALL_STREAMS / count_streams(encoder->recorder);
    /* Any sooner, and a large model would make points only to throw them away. */
    uint64_t least = MAX(8 * restarts->declared_size, STRETCH_PER_COST * restarts->cut_size);
    return MAX(least, MIN(wanted, bearable) / haste(restarts));
}

uint64_t restarts_room(const struct encoder *encoder)
{
    const struct restarts *restarts = encoder->restarts;
    if (!restarts || encoder->recorder->context.error)
        return UINT64_MAX;
    uint64_t due_at = restarts->due_at;
    if (!restarts->fixed_size)
        due_at = MAX(due_at, restarts->stretch_start + stretch_worth_the_time(encoder));
    return due_at - MIN(restarts->bytes, due_at);
}

/* ---- Making one */

static void take_commits(struct output_stream *stream)
{
    if (stream_size(stream))
        batches_add(&((struct encoder *)stream)->restarts->cut, stream->base, stream_size(stream));
    atomic_store_explicit(&stream->state, 0, memory_order_relaxed);
}

static void end_region(G_GNUC_UNUSED void *self, void *encoder)
{
    region_finish(encoder);
}

void restart_begin(struct encoder *encoder)
{
    struct restarts *restarts = encoder->restarts;
    if (encoder->region)
        writer_sync(encoder->recorder->writer, end_region, encoder);
    restarts->objects = 0;
    restarts->label.reach = encoder->reach;
    stream_divert(&encoder->stream, &restarts->diversion, take_commits);
    encoder->stream.limit = PIECE_SIZE;
    encoder->is_in_restart = true;
}

void restart_forget_stop(struct encoder *encoder)
{
    take_commits(&encoder->stream);
    batches_clear(&encoder->restarts->cut);
}

void restart_note_object(struct encoder *encoder)
{
    encoder->restarts->objects++;
}

/* Each has room for its label. */
static GPtrArray *pieces_of(const struct batches *batches, struct deflater *deflater)
{
    GPtrArray *pieces = byte_arrays_new();
    for (guint i = 0; i < batches_count(batches); i++) {
        const GByteArray *packets = batches->arrays->pdata[i];
        size_t room = deflate_bound(packets->len);
        uint8_t *piece = g_malloc(RESTART_LABEL_SIZE + room);
        size_t size = RESTART_LABEL_SIZE + deflate_packets(deflater, packets->data, packets->len,
                                                           piece + RESTART_LABEL_SIZE, room);
        g_ptr_array_add(pieces, g_byte_array_append(g_byte_array_new(), piece, (guint)size));
        g_free(piece);
    }
    return pieces;
}

static void write_pieces(G_GNUC_UNUSED void *self, void *argument)
{
    struct encoder *encoder = argument;
    struct restarts *restarts = encoder->restarts;
    struct restart_label label = restarts->label;
    for (label.pieces = restarts->pieces->len; label.piece < label.pieces; label.piece++) {
        GByteArray *piece = restarts->pieces->pdata[label.piece];
        restart_label_encode(piece->data, &label, piece->len);
        trace_file_put_restart(encoder->file, encoder->partition->index, piece->data, piece->len);
    }
}

/* Writes the point if the stretch has paid for it, and chooses when to try again. */
static void keep_if_cheap(struct encoder *encoder)
{
    struct restarts *restarts = encoder->restarts;
    uint64_t stretch = restarts->bytes - restarts->stretch_start, cost = restarts->objects * OBJECT_COST;
    for (guint i = 0; i < restarts->pieces->len; i++)
        cost += HEADER_SIZE + ((const GByteArray *)restarts->pieces->pdata[i])->len;
    double shrinkage = (double)stretch / (double)MAX(restarts->stored, 1);
    double worth = (double)(STRETCH_PER_COST * cost) * shrinkage;
    if (restarts->fixed_size || (double)stretch >= worth / haste(restarts)) {
        writer_call(encoder->recorder->writer, write_pieces, encoder);
        restarts->label = (struct restart_label){.number = restarts->label.number + 1};
        restarts->stretch_start = restarts->bytes;
        restarts->stored = 0;
    }
    encoder->reach = restarts->stored ? restarts->label.reach : UINT64_MAX;
    uint64_t least = MAX(LEAST_STRETCH, restarts->bytes / STREAM_PER_STRETCH);
    restarts->due_at =
        restarts->stretch_start +
        (restarts->fixed_size ? restarts->fixed_size : MAX((uint64_t)(1.1 * worth) / haste(restarts), least));
}

void restart_finish(struct encoder *encoder, uint64_t tick)
{
    struct restarts *restarts = encoder->restarts;
    int model_errno = errno;
    take_commits(&encoder->stream);
    struct batches start = {0};
    uint8_t *scratch = stream_cursor(&encoder->stream);
    batches_add(&start, scratch, (size_t)(put_section_start(scratch, encoder, tick) - scratch));
    encoder->is_in_restart = false;
    stream_end_diversion(&restarts->diversion);

    restarts->label.tick = tick;
    restarts->cut_size = restarts->cut.size;
    g_autofree struct deflater *deflater = deflater_new();
    g_autoptr(GPtrArray) first = pieces_of(&start, deflater);
    g_autoptr(GPtrArray) newly_declared = pieces_of(&restarts->declarations, deflater);
    g_autoptr(GPtrArray) last = pieces_of(&restarts->cut, deflater);
    restarts->pieces = g_ptr_array_new();
    array_extend(restarts->pieces, first);
    array_extend(restarts->pieces, restarts->declared);
    array_extend(restarts->pieces, newly_declared);
    array_extend(restarts->pieces, last);
    keep_if_cheap(encoder);
    g_ptr_array_unref(restarts->pieces);
    if (restarts->declarations.size >= LEAST_LASTING_SIZE) {
        for (guint i = 0; i < newly_declared->len; i++)
            g_ptr_array_add(restarts->declared, g_byte_array_ref(newly_declared->pdata[i]));
        batches_clear(&restarts->declarations);
    }
    batches_clear(&start);
    batches_clear(&restarts->cut);

    for (guint i = 0; i < batches_count(&restarts->owed); i++) {
        const GByteArray *packets = restarts->owed.arrays->pdata[i];
        memcpy(stream_cursor(&encoder->stream), packets->data, packets->len);
        stream_commit(&encoder->stream, packets->len, 0);
    }
    batches_clear(&restarts->owed);
    errno = model_errno;
}
