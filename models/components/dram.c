#include "components/dram.h"

#define NO_ROW UINT64_MAX

/* A command's times are known when it is issued, so it is one span, timed by the DRAM's own clock. */
static void issue(struct dram_bank *bank, const char *name, uint64_t cycles, const simtrack_details *details)
{
    const simtrack_clock *clock = bank->domain.clock;
    simtrack_span_with(bank->commands, name, simtrack_clock_ticks(clock, bank->free_at),
                       simtrack_clock_ticks(clock, bank->free_at + cycles), details);
    bank->free_at += cycles;
}

static void idle_until(struct dram_bank *bank, uint64_t cycle)
{
    if (bank->free_at < cycle)
        bank->free_at = cycle;
}

/* An idle bank has no events, so a request first makes up the refreshes that fell due: spans in the past. */
static void catch_up(struct dram_bank *bank, uint64_t cycle)
{
    for (; bank->refresh_at <= cycle; bank->refresh_at += bank->timing.refresh_interval) {
        idle_until(bank, bank->refresh_at);
        issue(bank, "refresh", bank->timing.refresh, &(simtrack_details){0});
        bank->open_row = NO_ROW;
    }
}

static void start_access(struct dram_bank *bank, struct packet *packet)
{
    uint64_t row = packet->payload.address / DRAM_ROW_BYTES;
    simtrack_arg row_arg = simtrack_arg_hex("row", row);
    simtrack_details details = {.object = packet->object, .args = &row_arg, .arg_count = 1};
    bank->serving = packet;
    packet_move(packet, bank->entity);
    bank->accesses++;
    bank->row_hits += row == bank->open_row;
    simtrack_add(row == bank->open_row ? bank->row_hit_monitor : bank->row_miss_monitor, 1);
    if (row != bank->open_row && bank->open_row != NO_ROW)
        issue(bank, "precharge", bank->timing.precharge, &details);
    if (row != bank->open_row)
        issue(bank, "activate", bank->timing.activate, &details);
    issue(bank, packet->payload.kind == PACKET_WRITEBACK ? "write" : "read", bank->timing.access, &details);
    bank->open_row = row;
}

static uint64_t free_in_kernel_time(const struct dram_bank *bank)
{
    return clock_domain_cross(&bank->domain, &bank->process.kernel->domain, bank->free_at);
}

static void serve(void *self)
{
    struct dram_bank *bank = self;
    const struct kernel *kernel = bank->process.kernel;
    if (bank->serving && kernel->now < free_in_kernel_time(bank)) {
        queue_stall(bank->queue, bank->entity, "bank busy");
        return;
    }
    if (bank->serving) {
        packet_exit(bank->serving);
        packet_answer(bank->serving);
        bank->serving = NULL;
    }
    if (!queue_front(bank->queue))
        return;
    uint64_t edge = clock_domain_cross(&kernel->domain, &bank->domain, kernel->now);
    catch_up(bank, edge);
    if (kernel->now < free_in_kernel_time(bank)) {
        queue_stall(bank->queue, bank->entity, "refresh");
    } else {
        idle_until(bank, edge);
        start_access(bank, queue_pop(bank->queue));
    }
    process_wake(&bank->process, free_in_kernel_time(bank));
}

struct dram_bank *dram_bank_new(struct kernel *kernel, simtrack_entity *parent, const char *name,
                                struct clock_domain domain, struct dram_timing timing)
{
    struct dram_bank *bank = kernel_alloc(kernel, sizeof *bank);
    process_init(&bank->process, kernel, PHASE_DECIDE, (struct callback){serve, bank});
    bank->domain = domain;
    bank->timing = timing;
    bank->open_row = NO_ROW;
    bank->refresh_at = timing.first_refresh;
    bank->entity = simtrack_entity_new(parent, name);
    simtrack_capacity(bank->entity, 1, "objects");
    bank->queue = queue_new(kernel, bank->entity, "queue", DRAM_QUEUE_CAPACITY);
    bank->queue->on_offer = (struct callback){process_wake_now, &bank->process};
    simtrack_connect(bank->queue->entity, bank->entity);
    bank->commands = simtrack_lane_new(bank->entity, "commands");
    bank->row_hit_monitor = simtrack_monitor_new(bank->entity, "row hits", "requests");
    bank->row_miss_monitor = simtrack_monitor_new(bank->entity, "row misses", "requests");
    return bank;
}
