/* Pipelines and trees, cycle by cycle, with one slow stage behind skid buffers and credits. */
#include <stdio.h>

#include "stats/common.h"

enum { MOST_STAGES = 16, MOST_LATENCY = 6, ITEMS = 600, NONE = MOST_STAGES };
enum shape { CHAIN, MERGING, FORKING, SHAPES };

struct stage {
    simtrack_entity *entity;
    unsigned outputs[2], output_count, next_output; /* it sends to each in turn */
    unsigned inputs[3], input_count, next_input;
    unsigned depth, service;
    /* A sender learns of a free place this many cycles late: 1 is a registered ready, and more are credits.
     */
    unsigned latency, credits, returning[MOST_LATENCY];
    unsigned held;
    uint64_t done_at;
    bool is_working;
};

struct design {
    struct stage stages[MOST_STAGES]; /* each sends only to later ones */
    unsigned count, slow;
    bool shows_occupancy;
};

static unsigned add_stage(struct design *design, struct rng *rng)
{
    struct stage *stage = &design->stages[design->count];
    stage->latency = rng_one_in(rng, 2) ? 1 : 1 + (unsigned)rng_below(rng, MOST_LATENCY);
    stage->credits = stage->depth = stage->latency + 1 + (unsigned)rng_below(rng, 3);
    stage->service = 1;
    return design->count++;
}

static void join(struct design *design, unsigned from, unsigned to)
{
    design->stages[from].outputs[design->stages[from].output_count++] = to;
    design->stages[to].inputs[design->stages[to].input_count++] = from;
}

/* Returns its last stage. */
static unsigned add_chain(struct design *design, struct rng *rng, unsigned from, uint64_t length)
{
    while (length--) {
        unsigned stage = add_stage(design, rng);
        if (from != NONE)
            join(design, from, stage);
        from = stage;
    }
    return from;
}

static struct design draw(unsigned seed)
{
    struct rng rng = {seed};
    struct design design = {.shows_occupancy = rng_one_in(&rng, 2)};
    unsigned first_suspect = 1;
    if (seed % SHAPES == CHAIN) {
        add_chain(&design, &rng, NONE, 3 + rng_below(&rng, 10));
    } else if (seed % SHAPES == MERGING) {
        unsigned ends[3], count = 2 + (unsigned)rng_below(&rng, 2);
        for (unsigned i = 0; i < count; i++)
            ends[i] = add_chain(&design, &rng, NONE, 1 + rng_below(&rng, 3));
        first_suspect = add_stage(&design, &rng);
        for (unsigned i = 0; i < count; i++)
            join(&design, ends[i], first_suspect);
        add_chain(&design, &rng, first_suspect, 1 + rng_below(&rng, 5));
    } else {
        unsigned fork = add_chain(&design, &rng, NONE, 2 + rng_below(&rng, 3));
        add_chain(&design, &rng, fork, 1 + rng_below(&rng, 5));
        add_chain(&design, &rng, fork, 1 + rng_below(&rng, 5));
    }
    design.slow = first_suspect + (unsigned)rng_below(&rng, design.count - first_suspect);
    /* A branch gets every other item, so it must be slower than that to matter. */
    design.stages[design.slow].service = (seed % SHAPES == FORKING ? 3 : 2) + (unsigned)rng_below(&rng, 8);
    return design;
}

static bool offers(const struct stage *stage, uint64_t now)
{
    return stage->is_working && stage->done_at <= now;
}

static void leave(const struct design *design, struct stage *stage, uint64_t now)
{
    stage->is_working = false;
    stage->held--;
    stage->returning[(now + stage->latency) % MOST_LATENCY]++;
    if (design->shows_occupancy)
        simtrack_exit(stage->entity, SIMTRACK_NO_OBJECT);
}

static void take_one(struct design *design, unsigned index, uint64_t now)
{
    struct stage *stage = &design->stages[index];
    for (unsigned i = 0; stage->credits && i < stage->input_count; i++) {
        unsigned input = (stage->next_input + i) % stage->input_count;
        struct stage *sender = &design->stages[stage->inputs[input]];
        if (!offers(sender, now) || sender->outputs[sender->next_output] != index)
            continue;
        leave(design, sender, now);
        sender->next_output = (sender->next_output + 1) % sender->output_count;
        stage->next_input = input + 1;
        stage->credits--;
        stage->held++;
        if (design->shows_occupancy)
            simtrack_enter(stage->entity, SIMTRACK_NO_OBJECT);
        return;
    }
}

/* Returns whether any item is left. */
static bool step(struct design *design, uint64_t now)
{
    bool is_busy = false;
    for (struct stage *stage = design->stages; stage < design->stages + design->count; stage++) {
        stage->credits += stage->returning[now % MOST_LATENCY];
        stage->returning[now % MOST_LATENCY] = 0;
        if (!stage->output_count && offers(stage, now))
            leave(design, stage, now);
    }
    for (unsigned i = 0; i < design->count; i++)
        take_one(design, i, now);
    for (struct stage *stage = design->stages; stage < design->stages + design->count; stage++) {
        if (offers(stage, now))
            simtrack_block(stage->entity, design->stages[stage->outputs[stage->next_output]].entity,
                           "not ready");
        else
            simtrack_unblock(stage->entity);
        if (stage->held && !stage->is_working) {
            stage->is_working = true;
            stage->done_at = now + stage->service;
        }
        is_busy |= stage->held != 0;
    }
    return is_busy;
}

static const struct summary *simulate(struct design design)
{
    simtrack_tracker *tracker = open_tracker("--stats-file s.json");
    for (unsigned i = 0; i < design.count; i++) {
        struct stage *stage = &design.stages[i];
        stage->entity = entity_in(tracker, textf("stage%u", i));
        stage->held = stage->input_count ? 0 : ITEMS;
        if (design.shows_occupancy)
            simtrack_enter_amount(stage->entity, stage->held);
    }
    for (uint64_t now = 0; step(&design, now);)
        simtrack_set_time(tracker, ++now);
    return close_and_load(tracker);
}

static void the_slow_stage_takes_the_blame_and_is_worth_mending(UNUSED void **state)
{
    double least = 1;
    for (unsigned seed = 0; seed < 300; seed++) {
        struct design design = draw(seed);
        const struct summary *summary = simulate(design);
        uint64_t ticks = summary->ticks;
        double share =
            (double)blame_of(summary, textf("stage%u", design.slow)) / time_in_rows(summary->blame);
        if (!(share >= 0.9))
            fail_msg("seed %u: the slow stage has %.3f of the blame", seed, share);
        least = fmin(least, share);
        design.stages[design.slow].service = 1;
        assert_true(simulate(design)->ticks < ticks * 3 / 4);
    }
    printf("the least share is %.3f\n", least);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_slow_stage_takes_the_blame_and_is_worth_mending),
    };
    return RUN_TESTS(tests);
}
