/* Instructions are activities, and only memory requests are objects: the slowest journeys are then requests
 * with hops to compare, and not the instructions that sat behind them. */
#include "programs/core.h"

#include <inttypes.h>

enum { MULTIPLY_CYCLES = 3, REDIRECT_CYCLES = 12, ACCESS_BYTES = 8, IPC_WINDOW = 128 };

static const char *const operation_names[] = {"add", "multiply", "branch", "load", "store"};

struct rob_entry {
    struct core *core;
    struct instruction instruction;
    bool issued;
    uint64_t done_at;       /* NEVER until it is known */
    struct packet *request; /* a load's, while it is out */
    simtrack_group group;   /* gives the instruction one colour on every lane */
    simtrack_activity in_flight, access;
};

static struct rob_entry *entry_of(const struct core *core, uint64_t number)
{
    return &core->rob[number % core->config.rob_size];
}

static uint64_t now(const struct core *core)
{
    return core->process.kernel->now;
}

static bool accesses_memory(const struct rob_entry *entry)
{
    return entry->instruction.operation == OP_LOAD || entry->instruction.operation == OP_STORE;
}

static void retire(struct core *core)
{
    for (uint64_t i = 0; i < core->config.width && core->retired < core->dispatched; i++) {
        const struct rob_entry *entry = entry_of(core, core->retired);
        if (entry->done_at > now(core))
            break;
        simtrack_end(core->instructions, entry->in_flight);
        simtrack_exit(core->rob_entity, SIMTRACK_NO_OBJECT);
        core->retired++;
    }
}

static void load_returns(void *self)
{
    struct rob_entry *entry = self;
    struct core *core = entry->core;
    uint64_t latency = now(core) - entry->request->payload.created;
    core->loads++;
    core->total_load_latency += latency;
    if (latency > core->max_load_latency)
        core->max_load_latency = latency;
    simtrack_end(core->memory, entry->access);
    packet_end(entry->request);
    entry->request = NULL;
    entry->done_at = now(core);
}

static void issue_access(struct core *core, struct rob_entry *entry)
{
    bool load = entry->instruction.operation == OP_LOAD;
    struct payload payload = {.kind = load ? PACKET_LOAD : PACKET_STORE,
                              .bytes = ACCESS_BYTES,
                              .address = entry->instruction.address};
    struct packet *request = packet_new(core->process.kernel, core->entity, payload, NULL);
    simtrack_details details = {.group = entry->group, .object = request->object};
    if (load) {
        request->reply = (struct callback){load_returns, entry};
        entry->request = request;
        entry->access = simtrack_begin_with(core->memory, "load", &details);
    } else {
        entry->done_at = now(core) + 1; /* nothing waits for a store */
        simtrack_instant_with(core->memory, "store", &details);
    }
    queue_push(core->cache->in, request);
}

static void issue_arithmetic(struct core *core, struct rob_entry *entry)
{
    const struct kernel *kernel = core->process.kernel;
    enum operation operation = entry->instruction.operation;
    entry->done_at = now(core) + (operation == OP_MULTIPLY ? MULTIPLY_CYCLES : 1);
    simtrack_span_with(core->alu, operation_names[operation], kernel_ticks(kernel, now(core)),
                       kernel_ticks(kernel, entry->done_at), &(simtrack_details){.group = entry->group});
    if (entry->instruction.mispredicted)
        core->fetch_at = entry->done_at + REDIRECT_CYCLES;
}

static bool has_operand(const struct core *core, uint64_t number)
{
    uint64_t distance = entry_of(core, number)->instruction.distance;
    return distance == 0 || distance > number - core->retired ||
           entry_of(core, number - distance)->done_at <= now(core);
}

static void issue(struct core *core)
{
    uint64_t slots = core->config.width;
    bool port_free = core->cache->in->room > 0;
    for (uint64_t number = core->retired; number < core->dispatched && slots > 0; number++) {
        struct rob_entry *entry = entry_of(core, number);
        if (entry->issued || !has_operand(core, number) || (accesses_memory(entry) && !port_free))
            continue;
        entry->issued = true;
        slots--;
        if (accesses_memory(entry)) {
            port_free = false;
            issue_access(core, entry);
        } else {
            issue_arithmetic(core, entry);
        }
    }
}

static void dispatch_one(struct core *core)
{
    struct rob_entry *entry = entry_of(core, core->dispatched);
    *entry =
        (struct rob_entry){.core = core, .instruction = workload_next(&core->workload), .done_at = NEVER};
    const char *name = operation_names[entry->instruction.operation];
    simtrack_arg number = simtrack_arg_uint("number", core->dispatched++);
    entry->group = simtrack_group_new(core->entity, name);
    entry->in_flight =
        simtrack_begin_with(core->instructions, name,
                            &(simtrack_details){.group = entry->group, .args = &number, .arg_count = 1});
    simtrack_enter(core->rob_entity, SIMTRACK_NO_OBJECT);
    simtrack_state(core->phase, entry->instruction.phase);
    if (entry->instruction.mispredicted)
        core->fetch_at = NEVER;
}

static bool can_fetch(const struct core *core)
{
    return core->dispatched < core->config.instructions && core->fetch_at <= now(core);
}

static void dispatch(struct core *core)
{
    uint64_t first = core->dispatched;
    while (can_fetch(core) && core->dispatched - first < core->config.width &&
           core->dispatched - core->retired < core->config.rob_size)
        dispatch_one(core);

    bool stalled = core->dispatched == first;
    if (stalled && can_fetch(core)) {
        simtrack_state(core->frontend_state, "stalled");
        simtrack_block(core->frontend, core->rob_entity, "ROB full");
        return;
    }
    simtrack_unblock(core->frontend);
    if (!stalled)
        simtrack_state(core->frontend_state, "dispatching");
    else
        simtrack_state(core->frontend_state, core->fetch_at > now(core) ? "mispredicted" : NULL);
}

/* The buffer waits for whatever holds its oldest instruction's request in this cycle, however far away. */
static void report_wait(const struct core *core)
{
    const struct rob_entry *oldest = core->retired < core->dispatched ? entry_of(core, core->retired) : NULL;
    if (oldest && oldest->request)
        simtrack_block(core->rob_entity, packet_holder(oldest->request), "load");
    else if (oldest && !oldest->issued && accesses_memory(oldest) && core->cache->in->room == 0)
        simtrack_block(core->rob_entity, core->cache->in->entity, "cache queue full");
    else
        simtrack_unblock(core->rob_entity);
}

/* An empty buffer is no back-pressure: the front end has left it without work. */
static void report_starvation(struct core *core)
{
    bool starves = core->retired == core->dispatched && core->retired < core->config.instructions;
    if (starves && !core->starvation) {
        core->starvation =
            simtrack_wait_begin(core->rob_entity, SIMTRACK_WAIT_STARVED, &core->frontend, 1, "empty");
    } else if (!starves && core->starvation) {
        simtrack_wait_end(core->rob_entity, core->starvation);
        core->starvation = 0;
    }
}

static void run_cycle(void *self)
{
    struct core *core = self;
    retire(core);
    issue(core);
    dispatch(core);
    report_wait(core);
    report_starvation(core);
    if (now(core) % IPC_WINDOW == 0) {
        simtrack_value(core->ipc, (double)(core->retired - core->retired_at_sample) / IPC_WINDOW);
        core->retired_at_sample = core->retired;
    }
    if (core->retired < core->config.instructions) {
        process_wake(&core->process, now(core) + 1);
        return;
    }
    core->finished_at = now(core);
    simtrack_state(core->phase, NULL);
    simtrack_value(core->ipc, 0);
    SIMTRACK_INFO(core->entity, "retired all %" PRIu64 " instructions", core->retired);
}

struct core *core_new(struct kernel *kernel, simtrack_entity *parent, const char *name, uint32_t number,
                      struct core_config config)
{
    struct core *core = kernel_alloc(kernel, sizeof *core);
    process_init(&core->process, kernel, PHASE_DECIDE, (struct callback){run_cycle, core});
    core->config = config;
    core->workload = workload_new(config.seed, number);
    core->rob = kernel_alloc(kernel, config.rob_size * sizeof *core->rob);

    core->entity = simtrack_entity_new(parent, name);
    core->phase = simtrack_lane_new(core->entity, "phase");
    core->ipc = simtrack_monitor_new(core->entity, "ipc", "instructions/cycle");
    core->frontend = simtrack_entity_new(core->entity, "frontend");
    core->frontend_state = simtrack_lane_new(core->frontend, "state");
    core->rob_entity = simtrack_entity_new(core->entity, "rob");
    simtrack_capacity(core->rob_entity, config.rob_size, "objects");
    core->instructions = simtrack_lane_new(core->rob_entity, "instructions");
    simtrack_entity *execute = simtrack_entity_new(core->entity, "execute");
    core->alu = simtrack_lane_new(execute, "alu");
    core->memory = simtrack_lane_new(execute, "memory");
    core->cache = cache_new(kernel, core->entity, "l1d", config.cache);
    simtrack_connect(core->frontend, core->rob_entity);
    simtrack_connect(core->rob_entity, execute);
    simtrack_connect(execute, core->cache->in->entity);
    process_wake_now(&core->process);
    return core;
}
