/* Perfetto's tracks. Each is declared, after its ancestors, when a section first needs it. */
#ifndef PERFETTO_TRACKS_H
#define PERFETTO_TRACKS_H

#include "perfetto/write/draft.h"

/* What a stream knows of an entity, beyond its word. */
struct entity_notes {
    uint64_t capacity;
    uint32_t section;  /* that `declared` is about */
    uint16_t declared; /* see is_first_in_section */
    bool has_capacity, in_bytes, is_traced;
};

struct entity_notes *entity_notes(struct encoder *encoder, const simtrack_node *entity);

enum { DECLARED_NODE = ROLE(ENDS) + 1, DECLARED_PATH };

/* Whether the section has yet to declare this of the node: one of those two, or the track of a role. */
bool is_first_in_section(struct encoder *encoder, const simtrack_node *node, unsigned what);

/* The entity's own track, or its log, blocked, gaps or ends track. Their uuids follow from its id. */
uint64_t entity_track(struct encoder *encoder, const simtrack_node *entity, Pftrace__Record__Role role);

uint64_t declare_track(struct encoder *encoder, const simtrack_node *node, simtrack_data *data,
                       Pftrace__Record__Role role, uint32_t slot);

/* A track for any other role. Its uuid is kept in `data`. */
ALWAYS_INLINE uint64_t data_track(struct encoder *encoder, const simtrack_node *node, simtrack_data *data,
                                  Pftrace__Record__Role role, uint32_t slot)
{
    uint64_t track = track_in(encoder, data);
    return LIKELY(track <= UINT32_MAX) ? track_uuid(track) : declare_track(encoder, node, data, role, slot);
}

#endif
