/* The mesh across MPI ranks, a band of rows each.
 *
 * Nothing crosses a link in less than its latency. So all ranks can run that many cycles from the earliest
 * event, then swap what they put on the links between them, and none of it is late. */
#include "programs/grid.h"

#include <mpi.h>
#include <stdlib.h>

/* A packet or a credit, on a link between two bands. */
struct message {
    uint64_t due;
    uint32_t column;
    bool is_packet;
    struct payload payload;
    uint64_t token; /* simtrack's name for the packet's journey */
};

/* The top or the bottom of this rank's band. */
struct border {
    int peer; /* a rank, or MPI_PROC_NULL */
    enum direction side;
    struct grid_node *row;
    struct message *outbox, *inbox;
    size_t count, room;
};

struct crossing {
    struct border *border;
    uint32_t column;
};

static int rank, rank_count;

static const char *check_flags(void)
{
    if ((uint64_t)rank_count > grid_config.height)
        return "each rank needs a row: use fewer ranks, or a larger --height";
    return grid_check_flags();
}

static void post(void *self, struct packet *packet, uint64_t due)
{
    const struct crossing *crossing = self;
    struct message *message = &crossing->border->outbox[crossing->border->count++];
    *message = (struct message){.due = due, .column = crossing->column, .is_packet = packet != NULL};
    if (packet) {
        message->payload = packet->payload;
        message->token = packet_export(packet);
    }
}

static void receive(const struct border *border, const struct message *message)
{
    const struct grid_node *node = &border->row[message->column];
    if (!message->is_packet) {
        link_carry(node->out[border->side], NULL, message->due);
        return;
    }
    struct link *link = node->in[border->side];
    struct packet *packet = kernel_alloc(link->kernel, sizeof *packet);
    packet->payload = message->payload;
    packet->token = message->token;
    link_carry(link, packet, message->due);
}

static void border_init(struct border *border, const struct grid *grid, enum direction side)
{
    int peer = side == NORTH ? rank - 1 : rank + 1;
    *border = (struct border){.peer = MPI_PROC_NULL, .side = side};
    if (peer < 0 || peer == rank_count)
        return;
    border->peer = peer;
    border->row = grid_node(grid, 0, side == NORTH ? grid->first_row : grid->end_row - 1);
    /* Credits bound what is in flight: per column, a buffer's worth of packets and as many credits. */
    border->room = 2 * grid_config.buffer * grid_config.width * sizeof(struct message);
    border->outbox = kernel_alloc(grid->kernel, border->room);
    border->inbox = kernel_alloc(grid->kernel, border->room);
    for (uint32_t column = 0; column < grid_config.width; column++) {
        struct crossing *crossing = kernel_alloc(grid->kernel, sizeof *crossing);
        *crossing = (struct crossing){border, column};
        struct link *out = border->row[column].out[side], *in = border->row[column].in[side];
        out->remote = in->remote = post;
        out->remote_self = in->remote_self = crossing;
    }
}

static void shift(struct border *out, const struct border *in)
{
    MPI_Status status;
    int bytes;
    MPI_Sendrecv(out->outbox, (int)(out->count * sizeof(struct message)), MPI_BYTE, out->peer, 0, in->inbox,
                 (int)in->room, MPI_BYTE, in->peer, 0, MPI_COMM_WORLD, &status);
    MPI_Get_count(&status, MPI_BYTE, &bytes);
    out->count = 0;
    for (size_t i = 0; in->inbox && i < (size_t)bytes / sizeof(struct message); i++)
        receive(in, &in->inbox[i]);
}

static uint64_t across_ranks(uint64_t value, MPI_Op operation)
{
    uint64_t result;
    MPI_Allreduce(&value, &result, 1, MPI_UINT64_T, operation, MPI_COMM_WORLD);
    return result;
}

static void run(struct grid *grid)
{
    struct kernel *kernel = grid->kernel;
    struct border top, bottom;
    border_init(&top, grid, NORTH);
    border_init(&bottom, grid, SOUTH);
    for (uint64_t next; (next = across_ranks(kernel_next(kernel), MPI_MIN)) != NEVER;) {
        kernel_run(kernel, next + grid_config.latency);
        shift(&top, &bottom);
        shift(&bottom, &top);
    }
    /* Every rank's recording ends at the same tick, or the states of one that finished early would too. */
    kernel_advance(kernel, across_ranks(kernel->now, MPI_MAX));
}

static void print_results(const struct grid *grid)
{
    struct grid_results mine = grid_results(grid), total = {0};
    struct grid_results *all = kernel_alloc(grid->kernel, (size_t)rank_count * sizeof mine);
    MPI_Gather(&mine, sizeof mine, MPI_BYTE, all, sizeof mine, MPI_BYTE, 0, MPI_COMM_WORLD);
    if (rank != 0)
        return;
    for (int i = 0; i < rank_count; i++) {
        total.sent += all[i].sent;
        deliveries_add(&total.deliveries, &all[i].deliveries);
    }
    grid_print(&total, grid->kernel->now);
}

static uint32_t first_row_of(int band)
{
    return (uint32_t)(grid_config.height * (uint64_t)band / (uint64_t)rank_count);
}

static int simulate(const struct program *program, simtrack_tracker *tracker)
{
    struct kernel kernel;
    kernel_init(&kernel, tracker, GRID_MEGAHERTZ);
    struct grid *grid = grid_new(&kernel, first_row_of(rank), first_row_of(rank + 1));
    run(grid);
    int status = program_close(program, tracker);
    print_results(grid);
    kernel_clear(&kernel);
    return status;
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &rank_count);
    const struct program program = {
        .name = "mesh-mpi",
        .summary = "Simulates the mesh under mpirun, with the same results for any number of ranks.\n"
                   "Give each rank a file, with --perfetto-file mesh.%r.pftrace, and join them with "
                   "simtrack merge.",
        .flags = grid_flags,
        .check = check_flags,
        .quiet = rank != 0,
    };

    int status;
    simtrack_tracker *tracker = program_open(&program, argc, argv, &status);
    /* One rank alone may fail to open its file. The others must not wait for it. */
    bool all_opened = across_ranks(tracker != NULL, MPI_MIN);
    if (all_opened)
        status = simulate(&program, tracker);
    else if (tracker)
        program_close(&program, tracker);
    MPI_Finalize();
    return status;
}
