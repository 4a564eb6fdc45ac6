#include "stats/travellers.h"

static const char *const names[] = {"read", "write", "snoop"};

struct travels travels_start(unsigned seed, const char *options)
{
    struct travels run = {.rng = {seed}, .tracker = open_tracker(options)};
    run.idle = entity_in(run.tracker, "idle");
    run.link = entity_in(run.tracker, "link");
    for (unsigned i = 0; i < PLACES; i++) {
        run.places[i] = entity_in(run.tracker, textf("place%u", i));
        run.lanes[i] = simtrack_lane_new(run.places[i], "work");
    }
    return run;
}

static void leave_all(struct travels *run, struct traveller *traveller)
{
    for (unsigned place = 0; place < PLACES; place++)
        if (traveller->inside >> place & 1)
            simtrack_exit(run->places[place], traveller->object);
    traveller->inside = 0;
}

static void make(struct travels *run, struct traveller *traveller, unsigned place)
{
    const struct traveller *parent = &run->travellers[rng_below(&run->rng, LIVE)];
    const char *kind = names[rng_below(&run->rng, G_N_ELEMENTS(names))];
    traveller->object = parent->is_alive && rng_one_in(&run->rng, 6)
                            ? simtrack_object_new_child(run->places[place], kind, 8, parent->object)
                            : simtrack_object_new(run->places[place], kind, 64);
    traveller->is_alive = true;
}

/* Mostly from one place to the next, and at times into a second. */
static void travel(struct travels *run, struct traveller *traveller, unsigned place)
{
    if (!rng_one_in(&run->rng, 12) || traveller->inside >> place & 1)
        leave_all(run, traveller);
    simtrack_enter(run->places[place], traveller->object);
    traveller->inside |= 1U << place;
}

static void begin_or_end_activity(struct travels *run, unsigned place, const char *name,
                                  const simtrack_details *details)
{
    if ((run->is_busy[place] = !run->is_busy[place]))
        run->activities[place] = simtrack_begin_with(run->lanes[place], name, details);
    else
        simtrack_end(run->lanes[place], run->activities[place]);
}

static void begin_or_end_wait(struct travels *run, unsigned place, const char *reason)
{
    simtrack_entity *on[PLACES];
    size_t count = rng_one_in(&run->rng, 4) ? 1 + rng_below(&run->rng, PLACES - 1) : 1;
    for (size_t i = 0; i < count; i++)
        on[i] = run->places[(place + 1 + i) % PLACES];
    simtrack_wait_kind kind = rng_one_in(&run->rng, 3) ? SIMTRACK_WAIT_STARVED : SIMTRACK_WAIT_STALLED;
    if ((run->is_waiting[place] = !run->is_waiting[place]))
        run->waits[place] = simtrack_wait_begin(run->places[place], kind, on, count, reason);
    else
        simtrack_wait_end(run->places[place], run->waits[place]);
}

void travels_step(struct travels *run)
{
    struct traveller *traveller = &run->travellers[rng_below(&run->rng, LIVE)];
    unsigned place = (unsigned)rng_below(&run->rng, PLACES), choice = (unsigned)rng_below(&run->rng, 16);
    const char *name = names[rng_below(&run->rng, G_N_ELEMENTS(names))];
    uint64_t now = simtrack_now(run->tracker);
    simtrack_details details = {.object = traveller->object};
    if (!traveller->is_alive) {
        make(run, traveller, place);
    } else if (choice < 5) {
        travel(run, traveller, place);
    } else if (choice < 7) {
        simtrack_span_with(run->lanes[place], name, now, now + rng_below(&run->rng, 12), &details);
    } else if (choice == 7) {
        begin_or_end_activity(run, place, name, &details);
    } else if (choice == 8) {
        begin_or_end_wait(run, place, name);
    } else if (choice == 9) {
        simtrack_block(run->places[place], run->places[(place + 1 + rng_below(&run->rng, 2)) % PLACES], name);
    } else if (choice < 12) {
        simtrack_unblock(run->places[place]);
    } else if (choice == 12) {
        leave_all(run, traveller);
        simtrack_object_end(run->places[place], traveller->object);
        traveller->is_alive = false;
    } else {
        simtrack_set_time(run->tracker, now + rng_below(&run->rng, 4));
    }
}

void travels_finish(struct travels *run)
{
    for (unsigned i = 0; i < PLACES; i++)
        if (run->is_busy[i])
            simtrack_end(run->lanes[i], run->activities[i]);
    simtrack_set_time(run->tracker, simtrack_now(run->tracker) + 20);
    close_tracker(run->tracker);
}
