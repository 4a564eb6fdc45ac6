/* The forest that holds the waits, against plain pointers to parents. */
#include "stats/forest.h"
#include "support/support.h"

enum { COUNT = 300, NONE = COUNT, STEPS = 6000 };

struct world {
    struct vertex vertices[COUNT];
    unsigned parents[COUNT];
};

static unsigned root_of(const struct world *world, unsigned at)
{
    while (world->parents[at] != NONE)
        at = world->parents[at];
    return at;
}

static unsigned checked_root(struct world *world, unsigned at)
{
    unsigned root = root_of(world, at);
    assert_ptr_equal(forest_root(&world->vertices[at]), &world->vertices[root]);
    return root;
}

static void check_all(struct world *world)
{
    unsigned sizes[COUNT] = {0};
    for (unsigned i = 0; i < COUNT; i++)
        sizes[root_of(world, i)]++;
    for (unsigned i = 0; i < COUNT; i++) {
        assert_int_equal(!world->vertices[i].up, world->parents[i] == NONE);
        if (sizes[i])
            assert_int_equal(world->vertices[i].below + 1, sizes[i]);
    }
}

/* Most links go to a neighbour and few are cut, so that chains grow far longer than a short walk. */
static void step(struct world *world, struct rng *rng)
{
    unsigned at = (unsigned)rng_below(rng, COUNT);
    unsigned other = rng_one_in(rng, 40) ? (unsigned)rng_below(rng, COUNT) : (at + 1) % COUNT;
    if (checked_root(world, at) == at) {
        if (checked_root(world, other) == at)
            return;
        forest_link(&world->vertices[at], &world->vertices[other]);
        world->parents[at] = other;
    } else if (rng_one_in(rng, 50)) {
        forest_cut(&world->vertices[at]);
        world->parents[at] = NONE;
    }
}

static void roots_and_sizes_are_those_of_a_plain_forest(UNUSED void **state)
{
    for (uint64_t seed = 1; seed <= 10; seed++) {
        struct rng rng = {seed};
        struct world *world = until_teardown(g_new0(struct world, 1));
        for (unsigned i = 0; i < COUNT; i++)
            world->parents[i] = NONE;
        for (unsigned i = 0; i < STEPS; i++) {
            step(world, &rng);
            if (i % 50 == 0)
                check_all(world);
        }
        bool has_splayed = false;
        for (unsigned i = 0; i < COUNT; i++)
            has_splayed |= world->vertices[i].sides[0] != NULL;
        assert_true(has_splayed);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {TEST(roots_and_sizes_are_those_of_a_plain_forest)};
    return RUN_TESTS(tests);
}
