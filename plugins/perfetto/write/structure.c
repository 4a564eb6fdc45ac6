#include "perfetto/write/structure.h"

#include "perfetto/write/restarts.h"

static Pftrace__Record about(const simtrack_node *node)
{
    Pftrace__Record record = PFTRACE__RECORD__INIT;
    SET(record, node, node->id);
    return record;
}

void encode_node(void *stream, const simtrack_node *node, G_GNUC_UNUSED simtrack_data *data, uint64_t tick,
                 simtrack_level level)
{
    Pftrace__Record record = about(node);
    if (node->parent)
        SET(record, other, node->parent->id);
    SET(record, variant, node->kind);
    SET(record, level, level);
    record.text = (char *)node->name;
    record.detail = *node->unit ? (char *)node->unit : NULL;
    SET(record, kind, RECORD_KIND(NODE));
    if (is_first_in_section(stream, node, DECLARED_NODE))
        restarts_note_node(stream, &record);
    commit_record(stream, &record, RECORD_KIND(NODE), tick);
    if (node->kind != SIMTRACK_NODE_ENTITY)
        return;
    entity_notes(stream, node)->is_traced = level == SIMTRACK_LEVEL_TRACE;
    if (level == SIMTRACK_LEVEL_TRACE || !node->parent)
        entity_track(stream, node, ROLE(ENTITY));
}

void encode_destroy(void *stream, const simtrack_node *node, G_GNUC_UNUSED simtrack_data *data, uint64_t tick)
{
    Pftrace__Record record = about(node);
    commit_record(stream, &record, RECORD_KIND(DESTROY), tick);
}

void encode_alias(void *stream, const simtrack_node *node, G_GNUC_UNUSED simtrack_data *data, uint64_t tick,
                  const char *path)
{
    Pftrace__Record record = about(node);
    record.text = (char *)path;
    commit_record(stream, &record, RECORD_KIND(ALIAS), tick);
}

void encode_capacity(void *stream, const simtrack_node *node, G_GNUC_UNUSED simtrack_data *data,
                     uint64_t tick, uint64_t amount, bool in_bytes)
{
    struct entity_notes *notes = entity_notes(stream, node);
    notes->has_capacity = true;
    notes->capacity = amount;
    notes->in_bytes = in_bytes;
    Pftrace__Record record = about(node);
    SET(record, amount, amount);
    SET(record, flag, in_bytes);
    commit_record(stream, &record, RECORD_KIND(CAPACITY), tick);
}

void encode_connect(void *stream, const simtrack_node *node, G_GNUC_UNUSED simtrack_data *data, uint64_t tick,
                    const simtrack_node *to)
{
    Pftrace__Record record = about(node);
    SET(record, other, to->id);
    commit_record(stream, &record, RECORD_KIND(CONNECT), tick);
}

void encode_metadata(void *stream, uint64_t tick, const char *key, const char *value)
{
    Pftrace__Record record = PFTRACE__RECORD__INIT;
    record.text = (char *)key;
    record.detail = (char *)value;
    commit_record(stream, &record, RECORD_KIND(METADATA), tick);

    /* The UI lists these on its info page. */
    Pftrace__Attribute attribute = PFTRACE__ATTRIBUTE__INIT, *list = &attribute;
    attribute.key = record.text;
    attribute.text = record.detail;
    Pftrace__TraceAttributes attributes = PFTRACE__TRACE_ATTRIBUTES__INIT;
    attributes.n_attribute = 1;
    attributes.attribute = &list;
    Pftrace__TracePacket packet = PFTRACE__TRACE_PACKET__INIT;
    packet.trace_attributes = &attributes;
    commit_packet(stream, &packet);
}
