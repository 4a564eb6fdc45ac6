/* Records the runs that the fuzzers start from, in the folders text, gwr and trace. */
#include "text/common.h"

int main(void)
{
    static const struct {
        unsigned features;
        const char *options;
    } runs[] = {
        {RUN_DESTROYING, "--monitor-window-ticks 64"},
        {RUN_ODD_NAMES | RUN_WITH_CUTS, "--time-unit 3GHz --perfetto-time real"},
        {RUN_PARTITIONED, "--perfetto-objects 2"},
        {RUN_PARTITIONED | RUN_WITH_CUTS, "--perfetto-compress"},
        {RUN_WAITS_AND_LATE | RUN_WITH_CUTS, ""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(runs); i++) {
        g_autofree char *ours = g_strdup_printf(
            "--text-level trace --text-file text/%zu --perfetto-file trace/%zu %s", i, i, runs[i].options);
        g_autofree char *gwr = g_strdup_printf("--text-level trace --text-file gwr/%zu --text-format gwr", i);
        random_run(open_tracker(ours), i + 1, runs[i].features);
        random_run(open_tracker(gwr), i + 1, runs[i].features & ~(unsigned)RUN_PARTITIONED);
    }
    return 0;
}
