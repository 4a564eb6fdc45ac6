#include "perfetto/read/seek.h"

#include <inttypes.h>

#include "base/memory.h"
#include "perfetto/read/payload.h"

/* A restart point at which a stream starts or stops being read. */
struct turn {
    const struct part *part;
    uint64_t offset; /* of its first piece */
    struct restart_label label;
};

/* One stream's plan so far. */
struct course {
    struct turn last;     /* the last whole point, or zeros */
    struct turn building; /* the point whose pieces are being met, */
    uint32_t pieces;      /* and how many have been */
    bool is_skipping;     /* before `last` */
};

void seek_warn_of_damage(struct recording *recording, const struct part *part, uint64_t offset)
{
    recording_warn(recording, "%s: byte %" PRIu64 ": a restart point is damaged; no event is lost",
                   part->name, offset);
    recording->has_damaged_index = true;
}

static bool read_label(struct recording *recording, const struct place *place, uint8_t *buffer,
                       struct restart_label *label)
{
    if (!part_read(recording, place->part, place->offset + HEADER_SIZE, buffer, place->header.size))
        return false;
    *label = restart_label_decode(buffer);
    if (checksum_of(buffer, place->header.size) == place->header.checksum)
        return true;
    seek_warn_of_damage(recording, place->part, place->offset);
    return false;
}

/* True once the point is whole. */
static bool add_piece(struct course *course, const struct place *place, const struct restart_label *label)
{
    if (!label->piece) {
        course->building = (struct turn){place->part, place->offset, *label};
        course->pieces = 0;
    }
    const struct restart_label *first = &course->building.label;
    bool follows = label->number == first->number && label->piece == course->pieces;
    course->pieces = follows ? course->pieces + 1 : UINT32_MAX;
    return follows && course->pieces == first->pieces;
}

/* Settles the stretch that follows the course's last point. */
static void settle(struct course *course, struct backlog *backlog, bool skips)
{
    if (skips != course->is_skipping)
        g_queue_push_tail(&backlog->turns, memory_copy(&course->last, sizeof course->last));
    course->is_skipping = skips;
}

/* A stream's first stretch makes its partition, and its last has the end of the run, so both are read. */
static bool can_skip(const struct course *course, uint64_t from, uint64_t until)
{
    const struct restart_label *start = &course->last.label, *end = &course->building.label;
    if (!course->last.part || end->number != start->number + 1 || end->is_vital)
        return false;
    return end->tick < from || MIN(start->tick, end->reach) >= until;
}

void seek_plan(struct container *container, uint64_t from, uint64_t until)
{
    container->has_checked_restarts = true;
    uint32_t streams = container->backlogs->len;
    struct course *courses = g_new0(struct course, streams);
    uint8_t *buffer = NULL;
    for (guint i = 0; i < container->parts->len; i++) {
        const GArray *pieces = ((struct part *)container->parts->pdata[i])->restarts;
        for (guint j = 0; j < pieces->len; j++) {
            const struct place *place = &g_array_index(pieces, struct place, j);
            uint32_t stream = place->header.stream;
            struct restart_label label;
            buffer = buffer ? buffer : g_malloc(MAX_CHUNK_SIZE);
            if (stream >= streams || !read_label(container->recording, place, buffer, &label) ||
                !add_piece(&courses[stream], place, &label))
                continue;
            settle(&courses[stream], container_backlog(container, stream),
                   can_skip(&courses[stream], from, until));
            courses[stream].last = courses[stream].building;
        }
    }
    for (uint32_t stream = 0; stream < streams; stream++)
        settle(&courses[stream], container_backlog(container, stream), false);
    g_free(buffer);
    g_free(courses);
}

bool seek_wants(struct backlog *backlog, const struct place *place)
{
    if (place->header.form != CHUNK_RESTART)
        return !backlog->is_skipping;
    const struct turn *turn = g_queue_peek_head(&backlog->turns);
    if (turn && turn->part == place->part && turn->offset == place->offset) {
        backlog->is_skipping = !backlog->is_skipping;
        backlog->pieces = backlog->is_skipping ? 0 : turn->label.pieces;
        g_free(g_queue_pop_head(&backlog->turns));
    }
    if (!backlog->pieces)
        return false;
    backlog->pieces--;
    return true;
}
