#include "perfetto/read/survey.h"

#include <inttypes.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>

#include "base/signals.h"
#include "base/units.h"
#include "perfetto/read/payload.h"
#include "perfetto/read/seek.h"
#include "perfetto/schema.h"

#define COPY_ATTEMPTS 8

struct survey {
    struct container *container;
    struct recording *recording;
    struct part *part;
    uint32_t chunks;
    uint64_t events;
    bool is_finished, is_damaged, is_durable;
    bool saw_the_end;         /* an exit or a fatal signal */
    struct chunk_header last; /* that could be read */
    char *cause;              /* of the last ending that was not final */
};

G_GNUC_PRINTF(2, 3) static bool damaged(struct survey *survey, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    recording_damage(survey->recording, "%s: byte %" PRIu64 ": %s", survey->part->name, survey->part->end,
                     text);
    survey->is_damaged = true;
    return false;
}

/* 0 if it cannot be found. */
static uint64_t size_now(const struct part *part)
{
    struct stat status;
    return (part->parked ? stat(part->parked->path, &status) : fstat(part->fd, &status))
               ? 0
               : (uint64_t)status.st_size;
}

static bool read_signature(struct survey *survey, bool *is_final)
{
    struct part *part = survey->part;
    uint8_t bytes[SIGNATURE_SIZE] = {0};
    size_t size = MIN(part->size, sizeof bytes);
    if (!part_read(survey->recording, part, 0, bytes, size))
        return false;
    if (size && !signature_is_ours(bytes, size)) {
        recording_refuse(
            survey->recording,
            "%s: this looks like a Perfetto trace from another writer; simtrack reads only its own",
            part->name);
        return false;
    }
    struct signature signature = signature_decode(bytes);
    if (size < signature.size)
        return false;
    /* Nothing that follows depends on it, so a damaged one does not end the reading. */
    if (signature.is_damaged)
        recording_damage(survey->recording, "%s: byte 0: the signature, up to byte %u, fails its checksum",
                         part->name, signature.size);
    if (signature.version > FORMAT_VERSION)
        recording_refuse(
            survey->recording,
            "%s: it has format version %u, but this simtrack reads up to version %d; use a newer simtrack",
            part->name, signature.version, FORMAT_VERSION);
    survey->recording->format_version = signature.version;
    part->start = part->end = signature.size;
    *is_final = signature.is_final;
    if (signature.is_final) /* it may have been closed since its size was taken */
        part->size = MAX(part->size, size_now(part));
    return !survey->recording->refusal;
}

static bool take_manifest(struct survey *survey, const Pftrace__Manifest *manifest)
{
    struct part *part = survey->part;
    simtrack_time_unit unit;
    if (!manifest || !manifest->time_unit || !parse_time_unit(manifest->time_unit, &unit, NULL))
        return damaged(survey, "the first chunk is no manifest");
    part->time_unit = g_strdup(unit.text);
    part->settings = g_strdup(manifest->settings ? manifest->settings : "");
    part->ns_per_tick = manifest->ns_per_tick;
    part->number = manifest->part;
    part->link_back = manifest->link;
    survey->is_durable = manifest->is_durable;
    if (manifest->is_sampled)
        survey->recording->caveats |= SIMTRACK_CAVEAT_SAMPLED;
    return true;
}

static char *describe_cause(const Pftrace__Ending *ending)
{
    g_autofree char *name = signal_name((int)MIN(ending->signal_number, NSIG));
    if (ending->cause == CAUSE(EXIT))
        return g_strdup("the process exited without simtrack_close");
    return g_strconcat(ending->cause == CAUSE(SIGNAL) ? "killed by " : "saved by the model's handler for ",
                       name, NULL);
}

static bool take_ending(struct survey *survey, const Pftrace__Ending *ending)
{
    struct recording *recording = survey->recording;
    if (!ending)
        return damaged(survey, "chunk %u is no ending", survey->chunks);
    g_clear_pointer(&survey->cause, g_free);
    survey->is_finished =
        ending->cause == CAUSE(CLOSE) || ending->cause == CAUSE(NEXT_PART) || ending->cause == CAUSE(DUMP);
    survey->saw_the_end |= ending->cause == CAUSE(EXIT) || ending->cause == CAUSE(SIGNAL);
    if (!survey->is_finished)
        survey->cause = describe_cause(ending);
    else if (ending->events != survey->events)
        return damaged(survey, "the ending counts %" PRIu64 " events, but the chunks hold %" PRIu64,
                       ending->events, survey->events);
    recording->caveats |= ending->caveats;
    recording->dropped_events = MAX(recording->dropped_events, ending->dropped_events);
    recording->mistakes = MAX(recording->mistakes, ending->mistakes);
    recording->open_activities = MAX(recording->open_activities, ending->open_activities);
    survey->part->link_on = ending->link;
    survey->part->last_tick = ending->tick;
    return true;
}

static bool read_control(struct survey *survey, const struct place *place)
{
    if (place->offset + HEADER_SIZE + place->header.size > survey->part->size)
        return false;
    g_autofree uint8_t *buffer = g_malloc(MAX_CHUNK_SIZE);
    struct payload payload = payload_load(survey->container, place, buffer);
    if (payload.is_last) {
        survey->is_damaged = true;
        return false;
    }
    Pftrace__Trace *trace = pftrace__trace__unpack(NULL, payload.size, payload.bytes);
    const Pftrace__TracePacket *first = trace && trace->n_packet ? trace->packet[0] : NULL;
    const Pftrace__Record *record = !first ? NULL : first->record ? first->record : first->version_1_record;
    bool is_good = survey->chunks ? take_ending(survey, record ? record->ending : NULL)
                                  : take_manifest(survey, record ? record->manifest : NULL);
    pftrace__trace__free_unpacked(trace, NULL);
    return is_good;
}

static bool check_header(struct survey *survey, const struct chunk_header *header)
{
    if (header->size > MAX_CHUNK_SIZE) {
        recording_refuse(survey->recording,
                         "%s: byte %" PRIu64 ": a chunk of %u bytes is past the limit of %u",
                         survey->part->name, survey->part->end, header->size, MAX_CHUNK_SIZE);
        return false;
    }
    if (header->index != survey->chunks)
        return damaged(survey, "chunk %u stands where chunk %u belongs", header->index, survey->chunks);
    if (header->form > CHUNK_RESTART ||
        (header->form == CHUNK_RESTART &&
         (header->stream == CONTROL_STREAM || header->size < RESTART_LABEL_SIZE)) ||
        (header->stream != CONTROL_STREAM && (header->stream >= MAX_STREAMS || !survey->chunks)))
        return damaged(survey, "the header of chunk %u makes no sense", survey->chunks);
    return true;
}

/* Restart points take no index. So if the chunk that is due stands a little further on, the damage was in
 * one.
 */
static bool pass_damaged_restart(struct survey *survey)
{
    struct part *part = survey->part;
    size_t size = (size_t)MIN(part->size - part->end, MAX_CHUNK_SIZE + 2 * HEADER_SIZE);
    uint8_t *bytes = g_malloc(size);
    struct chunk_header header = {0};
    bool is_found = false;
    size_t at = 0;
    if (survey->recording->format_version > 1 && part_read(survey->recording, part, part->end, bytes, size))
        while (!is_found && ++at + HEADER_SIZE <= size)
            is_found = bytes[at] == MESSAGE_TAG(TRACE_PACKET) && header_decode(bytes + at, &header);
    g_free(bytes);
    if (!is_found || header.index != survey->chunks)
        return false;
    seek_warn_of_damage(survey->recording, part, part->end);
    g_hash_table_insert(part->holes, GSIZE_TO_POINTER(part->end), GSIZE_TO_POINTER(at));
    part->end += at;
    return true;
}

static bool pass_chunk(struct survey *survey)
{
    struct part *part = survey->part;
    struct place place = {.part = part, .offset = part->end};
    uint8_t frame[HEADER_SIZE];
    if (survey->is_finished)
        return part->end < part->size &&
               damaged(survey, "%" PRIu64 " bytes follow the end marker", part->size - part->end);
    if (part->end + sizeof frame > part->size ||
        !part_read(survey->recording, part, part->end, frame, sizeof frame))
        return false;
    if (!header_decode(frame, &place.header))
        return pass_damaged_restart(survey) ||
               damaged(survey, "the header of chunk %u fails its checksum", survey->chunks);
    if (!check_header(survey, &place.header))
        return false;
    if (place.header.form == CHUNK_RESTART) {
        part->end += HEADER_SIZE + place.header.size;
        if (part->end <= part->size)
            g_array_append_val(part->restarts, place);
        survey->recording->can_seek = true;
        return true;
    }
    survey->last = place.header;
    uint32_t stream = place.header.stream;
    if (stream != CONTROL_STREAM) {
        /* The run went on, so a handler's flush was not its end. */
        if (!survey->saw_the_end)
            g_clear_pointer(&survey->cause, g_free);
        container_count_chunk(survey->container, stream);
        part->streams[stream / 8] |= (uint8_t)(1U << stream % 8);
    } else if (!read_control(survey, &place)) {
        return false;
    }
    survey->chunks++;
    survey->events += place.header.events;
    part->end += HEADER_SIZE + place.header.size;
    return true;
}

static bool holds_last_call(const struct survey *survey)
{
    bool ends_with_a_chunk = survey->part->end == survey->part->size;
    if (survey->is_durable)
        return survey->saw_the_end || ends_with_a_chunk || survey->last.form == CHUNK_OPEN;
    /* After a handler's flush the run may have gone on, which only a later chunk can show. */
    return survey->saw_the_end ||
           (survey->cause && ends_with_a_chunk && survey->last.stream == CONTROL_STREAM);
}

static void report_unfinished(struct survey *survey)
{
    struct recording *recording = survey->recording;
    const struct part *part = survey->part;
    recording->holds_last_call =
        holds_last_call(survey) && (!recording->ending || recording->holds_last_call);
    recording->caveats |= SIMTRACK_CAVEAT_UNFINISHED;
    g_free(recording->ending);
    if (survey->cause)
        recording->ending = g_steal_pointer(&survey->cause);
    else
        recording->ending = g_strdup_printf("%s stops at byte %" PRIu64 "%s, with no end marker",
                                            strcmp(part->name, recording->name) ? part->name : "it",
                                            part->size, part->end == part->size ? "" : ", inside a chunk");
    if (!part->time_unit)
        recording_warn(recording, "%s: it is cut short at byte %" PRIu64 ", before its manifest ends",
                       part->name, part->size);
}

/* A copy that a second reading bears out is of one moment. True if the file has not grown either. */
static bool copy_tail(struct part *part)
{
    uint64_t end = size_now(part);
    if (!end)
        return true;
    size_t size = (size_t)MIN(end, MAX_TAIL_SIZE);
    uint64_t start = end - size;
    uint8_t *copy = g_malloc(size), *again = g_malloc(size);
    bool is_read = part_read_now(part, copy, size, start) == (ssize_t)size &&
                   part_read_now(part, again, size, start) == (ssize_t)size;
    bool is_same = is_read && !memcmp(copy, again, size);
    g_free(again);
    if (is_same || (is_read && !part->tail)) {
        g_free(part->tail);
        part->tail = g_steal_pointer(&copy);
        part->tail_start = start;
        part->size = end;
    }
    g_free(copy);
    return is_same && size_now(part) == end;
}

void part_survey(struct container *container, struct part *part)
{
    struct survey survey = {.container = container, .recording = container->recording, .part = part};
    bool is_final = false, has_signature = read_signature(&survey, &is_final);
    for (int i = 0; has_signature && !is_final && i < COPY_ATTEMPTS && !copy_tail(part); i++)
        continue;
    while (has_signature && pass_chunk(&survey))
        continue;
    if (!survey.is_finished && !survey.is_damaged)
        report_unfinished(&survey);
    if (survey.is_finished)
        g_clear_pointer(&part->tail, g_free);
    container->recording->chunks += survey.chunks;
    g_free(survey.cause);
}
