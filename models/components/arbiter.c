#include "components/arbiter.h"

enum { NOBODY = ARBITER_MAX_INPUTS };

/* The next seat in turn that has a request and the credits for it. */
static unsigned next_winner(const struct arbiter *arbiter)
{
    for (unsigned i = 0; i < ARBITER_MAX_INPUTS; i++) {
        unsigned seat = (arbiter->next_turn + i) % ARBITER_MAX_INPUTS;
        if (arbiter->requests[seat] && arbiter->link->credits > arbiter->requests[seat]->reserve)
            return seat;
    }
    return NOBODY;
}

static void grant(struct arbiter *arbiter, unsigned seat)
{
    const struct kernel *kernel = arbiter->process.kernel;
    const struct arbiter_input *input = arbiter->requests[seat];
    struct packet *packet = queue_pop(input->queue);
    arbiter->requests[seat] = NULL;
    arbiter->next_turn = seat + 1;
    arbiter->free_at = kernel->now + link_cycles(arbiter->link, packet);
    simtrack_span_with(arbiter->grants, input->name, kernel_ticks(kernel, kernel->now),
                       kernel_ticks(kernel, arbiter->free_at), &(simtrack_details){.object = packet->object});
    link_send(arbiter->link, packet);
}

static void arbitrate(void *self)
{
    struct arbiter *arbiter = self;
    unsigned winner = next_winner(arbiter);
    if (winner != NOBODY && arbiter->process.kernel->now >= arbiter->free_at) {
        grant(arbiter, winner);
        winner = next_winner(arbiter);
    }
    if (winner != NOBODY)
        process_wake(&arbiter->process, arbiter->free_at);

    /* State each wait as it now stands: simtrack ignores a block or an unblock that changes nothing. An
     * arbiter that is merely busy is not blocked, so it takes the blame when bandwidth is what runs short. */
    bool starved = false;
    for (unsigned seat = 0; seat < ARBITER_MAX_INPUTS; seat++) {
        if (arbiter->requests[seat]) {
            queue_stall(arbiter->requests[seat]->queue, arbiter->entity, "output busy");
            starved = winner == NOBODY;
        }
    }
    link_starve(arbiter->link, starved);
    if (starved)
        simtrack_block(arbiter->entity, arbiter->link->entity, "no credit");
    else
        simtrack_unblock(arbiter->entity);
}

struct arbiter *arbiter_new(struct kernel *kernel, simtrack_entity *parent)
{
    struct arbiter *arbiter = kernel_alloc(kernel, sizeof *arbiter);
    process_init(&arbiter->process, kernel, PHASE_DECIDE, (struct callback){arbitrate, arbiter});
    arbiter->entity = simtrack_entity_new(parent, "arbiter");
    arbiter->grants = simtrack_lane_new(arbiter->entity, "grants");
    return arbiter;
}

void arbiter_drive(struct arbiter *arbiter, struct link *link)
{
    arbiter->link = link;
    link->on_credit = (struct callback){process_wake_now, &arbiter->process};
    simtrack_connect(arbiter->entity, link->entity);
}

void arbiter_request(struct arbiter *arbiter, unsigned seat, const struct arbiter_input *input)
{
    arbiter->requests[seat] = input;
    process_wake_now(&arbiter->process);
}
