/* Out-of-order cores at 3 GHz. Their data caches share a bus to an L2, behind which are banks of DRAM. */
#include "components/dram.h"
#include "components/router.h"
#include "kernel/program.h"
#include "programs/core.h"

#include <inttypes.h>
#include <stdio.h>

enum { CORE_MEGAHERTZ = 3000, DRAM_MEGAHERTZ = 800, BUS_WIDTH = 32, BUS_LATENCY = 2, DRAM_LATENCY = 20 };

struct chip {
    char core_names[ROUTER_MAX_PORTS][16];
    struct core *cores[ROUTER_MAX_PORTS];
    struct cache *l2;
    struct dram_bank *banks[ROUTER_MAX_PORTS];
};

static struct {
    uint64_t instructions, cores, width, rob, l1_kib, l2_kib, mshrs, banks, seed;
} config = {.instructions = 6000,
            .cores = 2,
            .width = 4,
            .rob = 32,
            .l1_kib = 4,
            .l2_kib = 16,
            .mshrs = 4,
            .banks = 4,
            .seed = 1};

static const struct flag flags[] = {
    {"instructions", "N", &config.instructions, 1, UINT32_MAX, "for each core; sets the run's length"},
    {"cores", "N", &config.cores, 1, ROUTER_MAX_PORTS, "cores"},
    {"width", "N", &config.width, 1, 16, "instructions dispatched, issued and retired in a cycle"},
    {"rob", "N", &config.rob, 1, 1024, "entries in a reorder buffer"},
    {"l1-kib", "N", &config.l1_kib, 1, 1024, "size of each data cache"},
    {"l2-kib", "N", &config.l2_kib, 1, 65536, "size of the shared cache"},
    {"mshrs", "N", &config.mshrs, 1, 64, "outstanding misses in a data cache; the L2 has twice as many"},
    {"banks", "N", &config.banks, 1, ROUTER_MAX_PORTS, "DRAM banks"},
    {"seed", "N", &config.seed, 0, UINT64_MAX, "seed of the instruction streams"},
    {0},
};

static const struct program program = {
    .name = "cpu",
    .summary = "Simulates out-of-order cores at 3 GHz with caches and DRAM. Try --perfetto or --stats.",
    .options = "--time-unit 3GHz",
    .flags = flags,
};

static unsigned bank_of(const void *self, const struct packet *packet)
{
    (void)self;
    return (unsigned)(packet->payload.address / DRAM_ROW_BYTES % config.banks);
}

static void build_cores(struct chip *chip, struct kernel *kernel, simtrack_entity *cpu)
{
    struct core_config core = {
        .seed = config.seed,
        .instructions = config.instructions,
        .width = config.width,
        .rob_size = config.rob,
        .cache = {.kibibytes = config.l1_kib, .ways = 4, .latency = 3, .mshrs = config.mshrs},
    };
    for (uint32_t i = 0; i < config.cores; i++) {
        snprintf(chip->core_names[i], sizeof chip->core_names[i], "core%" PRIu32, i);
        chip->cores[i] = core_new(kernel, cpu, chip->core_names[i], i, core);
    }
}

static void build_l2(struct chip *chip, struct kernel *kernel, simtrack_entity *cpu)
{
    struct router *bus = router_new(kernel, cpu, "bus", NULL, NULL);
    for (uint32_t i = 0; i < config.cores; i++)
        router_add_input(bus, i, (struct arbiter_input){chip->cores[i]->cache->out, chip->core_names[i], 0});
    struct arbiter *arbiter = router_add_output(bus, 0, bus->entity);
    struct cache_config l2 = {
        .kibibytes = config.l2_kib, .ways = 8, .latency = 12, .mshrs = 2 * config.mshrs, .prefetch = true};
    chip->l2 = cache_new(kernel, cpu, "l2", l2);
    struct link_config wire = {.latency = BUS_LATENCY, .width = BUS_WIDTH, .credits = chip->l2->in->room};
    arbiter_drive(arbiter, link_to(chip->l2->in, bus->entity, wire));
}

static void build_dram(struct chip *chip, struct kernel *kernel, simtrack_entity *cpu)
{
    struct router *controller = router_new(kernel, cpu, "controller", bank_of, NULL);
    router_add_input(controller, 0, (struct arbiter_input){.queue = chip->l2->out, .name = "l2"});
    simtrack_entity *dram = simtrack_entity_new(cpu, "dram");
    struct clock_domain domain = clock_domain_new(kernel->tracker, DRAM_MEGAHERTZ);
    struct dram_timing timing = {
        .precharge = 11, .activate = 11, .access = 15, .refresh = 280, .refresh_interval = 6240};
    struct link_config wire = {.latency = DRAM_LATENCY, .width = BUS_WIDTH, .credits = DRAM_QUEUE_CAPACITY};
    for (uint32_t i = 0; i < config.banks; i++) {
        char name[16];
        snprintf(name, sizeof name, "bank%" PRIu32, i);
        timing.first_refresh = timing.refresh_interval * (i + 1) / config.banks; /* they take turns */
        chip->banks[i] = dram_bank_new(kernel, dram, name, domain, timing);
        snprintf(name, sizeof name, "port%" PRIu32, i);
        simtrack_entity *port = simtrack_entity_new(controller->entity, name);
        struct arbiter *arbiter = router_add_output(controller, i, port);
        arbiter_drive(arbiter, link_to(chip->banks[i]->queue, port, wire));
    }
}

static double ratio(uint64_t part, uint64_t whole)
{
    return whole ? (double)part / (double)whole : 0;
}

static void print_results(const struct chip *chip, uint64_t cycles)
{
    printf("cycles: %" PRIu64 "\n", cycles);
    for (uint32_t i = 0; i < config.cores; i++) {
        const struct core *core = chip->cores[i];
        const char *name = chip->core_names[i];
        printf("%s instructions: %" PRIu64 "\n", name, core->retired);
        printf("%s ipc: %.3f\n", name, ratio(core->retired, core->finished_at));
        printf("%s loads: %" PRIu64 "\n", name, core->loads);
        printf("%s mean load latency: %.2f cycles\n", name, ratio(core->total_load_latency, core->loads));
        printf("%s max load latency: %" PRIu64 " cycles\n", name, core->max_load_latency);
        printf("%s l1d hits: %" PRIu64 "\n", name, core->cache->hits);
        printf("%s l1d misses: %" PRIu64 "\n", name, core->cache->misses);
    }
    uint64_t accesses = 0, row_hits = 0;
    for (uint32_t i = 0; i < config.banks; i++) {
        accesses += chip->banks[i]->accesses;
        row_hits += chip->banks[i]->row_hits;
    }
    printf("l2 hits: %" PRIu64 "\nl2 misses: %" PRIu64 "\n", chip->l2->hits, chip->l2->misses);
    printf("dram accesses: %" PRIu64 "\ndram row hits: %" PRIu64 "\n", accesses, row_hits);
}

int main(int argc, char **argv)
{
    int status;
    simtrack_tracker *tracker = program_open(&program, argc, argv, &status);
    if (!tracker)
        return status;

    struct kernel kernel;
    struct chip chip;
    kernel_init(&kernel, tracker, CORE_MEGAHERTZ);
    simtrack_entity *cpu = simtrack_entity_new(simtrack_root(tracker), "cpu");
    build_cores(&chip, &kernel, cpu);
    build_l2(&chip, &kernel, cpu);
    build_dram(&chip, &kernel, cpu);
    kernel_run(&kernel, NEVER);

    status = program_close(&program, tracker);
    print_results(&chip, kernel.now);
    kernel_clear(&kernel);
    return status;
}
