#include "programs/workload.h"

enum { PHASE_LENGTH = 1000, WORD = 8, STACK_BYTES = 512, STREAM_START = 1 << 20, HEAP_BYTES = 1 << 26 };
enum program_phase { COMPUTE, STREAM, CHASE, PHASE_COUNT };

static const char *const phase_names[] = {"compute", "stream", "pointer chase"};

struct workload workload_new(uint64_t seed, uint32_t core)
{
    return (struct workload){.random = random_stream(seed, core), .base = (uint64_t)(core + 1) << 32};
}

static enum operation pick_operation(struct random *random)
{
    static const enum operation mix[] = {OP_ADD,    OP_ADD,  OP_ADD,  OP_ADD,  OP_MULTIPLY,
                                         OP_BRANCH, OP_LOAD, OP_LOAD, OP_LOAD, OP_STORE};
    return mix[random_below(random, sizeof mix / sizeof *mix)];
}

static uint64_t pick_offset(struct workload *workload, enum program_phase phase, struct instruction *next)
{
    if (phase == STREAM)
        return STREAM_START + workload->streamed++ * WORD % HEAP_BYTES;
    if (phase == CHASE && next->operation == OP_LOAD && random_percent(&workload->random, 15)) {
        next->distance = workload->count - workload->last_chase;
        workload->last_chase = workload->count;
        return random_below(&workload->random, HEAP_BYTES / WORD) * WORD;
    }
    return random_below(&workload->random, STACK_BYTES / WORD) * WORD;
}

struct instruction workload_next(struct workload *workload)
{
    enum program_phase phase = (enum program_phase)(workload->count / PHASE_LENGTH % PHASE_COUNT);
    struct instruction next = {.operation = pick_operation(&workload->random), .phase = phase_names[phase]};
    next.distance = random_below(&workload->random, 8);
    if (next.operation == OP_BRANCH)
        next.mispredicted = random_percent(&workload->random, 5);
    if (next.operation == OP_LOAD || next.operation == OP_STORE)
        next.address = workload->base + pick_offset(workload, phase, &next);
    workload->count++;
    return next;
}
