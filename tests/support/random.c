/* SplitMix64: any seed is good, 0 included. */
#include "support.h"

uint64_t rng_next(struct rng *rng)
{
    uint64_t bits = rng->state += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ (bits >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ (bits >> 27)) * UINT64_C(0x94d049bb133111eb);
    return bits ^ (bits >> 31);
}

uint64_t rng_below(struct rng *rng, uint64_t bound)
{
    return rng_next(rng) % bound;
}

bool rng_one_in(struct rng *rng, uint64_t count)
{
    return rng_below(rng, count) == 0;
}
