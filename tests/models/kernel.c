/* The event kernel, against a table of who must run when. */
#include "kernel/kernel.h"
#include "support/support.h"

enum { PROCESSES = 12, CYCLES = 200, MAX_DELAY = 9 };

struct actor {
    struct process process;
    struct world *world;
    unsigned rank; /* its place within a cycle */
};

struct world {
    struct kernel kernel;
    struct rng rng;
    struct actor actors[PROCESSES];
    bool due[CYCLES + MAX_DELAY][PROCESSES]; /* by cycle and rank */
    unsigned runs;
};

static void wake_someone(struct world *world)
{
    struct actor *actor = &world->actors[rng_below(&world->rng, PROCESSES)];
    uint64_t cycle = world->kernel.now + rng_below(&world->rng, MAX_DELAY);
    world->due[cycle][actor->rank] = true;
    process_wake(&actor->process, cycle);
}

static uint64_t first_due(const struct world *world)
{
    for (uint64_t place = 0; place < (CYCLES + MAX_DELAY) * PROCESSES; place++)
        if (world->due[place / PROCESSES][place % PROCESSES])
            return place;
    return NEVER;
}

static void act(void *self)
{
    const struct actor *actor = self;
    struct world *world = actor->world;
    uint64_t now = world->kernel.now;
    assert_int_equal(now * PROCESSES + actor->rank, first_due(world));
    assert_int_equal(simtrack_now(world->kernel.tracker), now * 1250);
    world->due[now][actor->rank] = false;
    world->runs++;
    for (int i = 0; now < CYCLES && i < 2; i++)
        wake_someone(world);
}

static void processes_run_once_by_cycle_then_phase_then_age(void **state UNUSED)
{
    for (uint64_t seed = 1; seed <= 5; seed++) {
        simtrack_tracker *tracker = simtrack_open("--null-level trace --time-unit 1ps --strict", NULL);
        struct world world = {.rng = {seed}};
        kernel_init(&world.kernel, tracker, 800);
        for (unsigned i = 0; i < PROCESSES; i++) {
            struct actor *actor = &world.actors[i];
            enum phase phase = i % 2 ? PHASE_ARRIVE : PHASE_DECIDE;
            *actor = (struct actor){.world = &world, .rank = i / 2 + (i % 2 ? 0 : PROCESSES / 2)};
            process_init(&actor->process, &world.kernel, phase, (struct callback){act, actor});
        }
        wake_someone(&world);
        kernel_run(&world.kernel, CYCLES / 2);
        assert_true(world.kernel.now < CYCLES / 2);
        assert_int_equal(kernel_next(&world.kernel), first_due(&world) / PROCESSES);
        assert_true(kernel_next(&world.kernel) >= CYCLES / 2);
        kernel_run(&world.kernel, NEVER);
        assert_int_equal(first_due(&world), NEVER);
        assert_true(world.runs > CYCLES);
        kernel_clear(&world.kernel);
        assert_true(simtrack_close(tracker, NULL));
    }
}

static void a_crossing_waits_for_the_next_edge(void **state UNUSED)
{
    struct clock_domain core = clock_domain_new(NULL, 3000), dram = clock_domain_new(NULL, 800);
    assert_int_equal(clock_domain_cross(&dram, &core, 1), 4);
    assert_int_equal(clock_domain_cross(&dram, &core, 4), 15);
    assert_int_equal(clock_domain_cross(&core, &dram, 15), 4);
    assert_int_equal(clock_domain_cross(&core, &dram, 16), 5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {TEST(processes_run_once_by_cycle_then_phase_then_age),
                                       TEST(a_crossing_waits_for_the_next_edge)};
    return RUN_TESTS(tests);
}
