#include "components/packet.h"

static const char *const kind_names[] = {
    [PACKET_READ] = "read",   [PACKET_WRITE] = "write",       [PACKET_LOAD] = "load",
    [PACKET_STORE] = "store", [PACKET_PREFETCH] = "prefetch", [PACKET_WRITEBACK] = "writeback",
};

static void describe(const struct packet *packet)
{
    const struct payload *payload = &packet->payload;
    if (payload->kind == PACKET_READ || payload->kind == PACKET_WRITE) {
        simtrack_object_arg(packet->place, packet->object, simtrack_arg_uint("from", payload->source));
        simtrack_object_arg(packet->place, packet->object, simtrack_arg_uint("to", payload->destination));
    } else {
        simtrack_object_arg(packet->place, packet->object, simtrack_arg_hex("address", payload->address));
    }
}

struct packet *packet_new(struct kernel *kernel, simtrack_entity *creator, struct payload payload,
                          const struct packet *parent)
{
    struct packet *packet = kernel_alloc(kernel, sizeof *packet);
    const char *kind = kind_names[payload.kind];
    packet->payload = payload;
    packet->payload.created = kernel->now;
    packet->place = creator;
    packet->object = parent ? simtrack_object_new_child(creator, kind, payload.bytes, parent->object)
                            : simtrack_object_new(creator, kind, payload.bytes);
    describe(packet);
    return packet;
}

void packet_end(struct packet *packet)
{
    simtrack_object_end(packet->place, packet->object);
    kernel_free(packet);
}

void packet_drop(struct packet *packet)
{
    simtrack_object_drop(packet->place, packet->object);
    kernel_free(packet);
}

void packet_answer(struct packet *packet)
{
    if (packet->reply.call)
        packet->reply.call(packet->reply.self);
    else
        packet_end(packet);
}

void packet_move(struct packet *packet, simtrack_entity *entity)
{
    packet->place = entity;
    simtrack_move(entity, packet->object);
}

void packet_exit(struct packet *packet)
{
    simtrack_exit(packet->place, packet->object);
}

simtrack_entity *packet_holder(const struct packet *packet)
{
    while (packet->leader)
        packet = packet->leader;
    return packet->place;
}

uint64_t packet_export(struct packet *packet)
{
    uint64_t token = simtrack_object_export(packet->place, packet->object);
    kernel_free(packet);
    return token;
}

void packet_import(struct packet *packet, simtrack_entity *entity)
{
    const struct payload *payload = &packet->payload;
    packet->place = entity;
    packet->object = simtrack_object_import(entity, kind_names[payload->kind], payload->bytes, packet->token);
    describe(packet); /* a token carries no arguments, and this process's file should make sense alone */
}

void packet_list_append(struct packet_list *list, struct packet *packet)
{
    packet->next = NULL;
    if (list->first)
        list->last->next = packet;
    else
        list->first = packet;
    list->last = packet;
}

struct packet *packet_list_take(struct packet_list *list)
{
    struct packet *packet = list->first;
    if (packet)
        list->first = packet->next;
    return packet;
}

static void deliver_due(void *self)
{
    struct delay_line *line = self;
    while (line->packets.first && line->packets.first->due <= line->process.kernel->now)
        line->deliver(line->self, packet_list_take(&line->packets));
}

void delay_line_init(struct delay_line *line, struct kernel *kernel,
                     void (*deliver)(void *self, struct packet *packet), void *self)
{
    *line = (struct delay_line){.deliver = deliver, .self = self};
    process_init(&line->process, kernel, PHASE_ARRIVE, (struct callback){deliver_due, line});
}

void delay_line_put(struct delay_line *line, struct packet *packet, uint64_t due)
{
    packet->due = due;
    packet_list_append(&line->packets, packet);
    process_wake(&line->process, due);
}
