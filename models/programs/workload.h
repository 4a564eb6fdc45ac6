/* A made-up program for the CPU. It goes round three phases that stress different things. */
#ifndef WORKLOAD_H
#define WORKLOAD_H

#include "kernel/random.h"

enum operation { OP_ADD, OP_MULTIPLY, OP_BRANCH, OP_LOAD, OP_STORE };

struct instruction {
    enum operation operation;
    uint64_t distance; /* it needs the result of the instruction this many before it; 0 for none */
    uint64_t address;
    bool mispredicted;
    const char *phase;
};

struct workload {
    struct random random;
    uint64_t base; /* cores share no addresses, so their caches need no coherence */
    uint64_t count, streamed, last_chase;
};

struct workload workload_new(uint64_t seed, uint32_t core);
struct instruction workload_next(struct workload *workload);

#endif
