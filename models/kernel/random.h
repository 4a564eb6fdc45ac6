/* Seeded random numbers (SplitMix64). Each component draws from a stream of its own, so what it gets does not
 * depend on what the others do, or on which process they run in. */
#ifndef RANDOM_H
#define RANDOM_H

#include <stdbool.h>
#include <stdint.h>

struct random {
    uint64_t state;
};

static inline uint64_t random_scramble(uint64_t bits)
{
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return bits ^ bits >> 31;
}

static inline struct random random_stream(uint64_t seed, uint64_t stream)
{
    return (struct random){random_scramble(random_scramble(seed) + stream)};
}

static inline uint64_t random_below(struct random *random, uint64_t limit)
{
    random->state += 0x9e3779b97f4a7c15U;
    return random_scramble(random->state) % limit;
}

static inline bool random_percent(struct random *random, uint64_t percent)
{
    return random_below(random, 100) < percent;
}

#endif
