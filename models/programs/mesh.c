/* The mesh in one process. */
#include "programs/grid.h"

static const struct program program = {
    .name = "mesh",
    .summary =
        "Simulates a mesh network with credit back-pressure and a hot spot. Try --perfetto or --stats.",
    .flags = grid_flags,
    .check = grid_check_flags,
};

int main(int argc, char **argv)
{
    int status;
    simtrack_tracker *tracker = program_open(&program, argc, argv, &status);
    if (!tracker)
        return status;

    struct kernel kernel;
    kernel_init(&kernel, tracker, GRID_MEGAHERTZ);
    struct grid *grid = grid_new(&kernel, 0, (uint32_t)grid_config.height);
    kernel_run(&kernel, NEVER);

    status = program_close(&program, tracker);
    struct grid_results results = grid_results(grid);
    grid_print(&results, kernel.now);
    kernel_clear(&kernel);
    return status;
}
