/* `simtrack report`: the stats backend's views, of a recording or of a saved summary. */
#include "command/command.h"
#include "command/shared/reporting.h"

static const char summary[] =
    "Says who causes back-pressure and why objects were slow, with figures for each node.\n"
    "FILE is a trace, its rolled-over parts, a text log, a VCD dump or a JSON summary.";

int command_report(int argc, char **argv)
{
    struct reporting reporting;
    reporting_init(&reporting, NULL);
    int status = STATUS_ERROR;
    if (command_parse(&argc, &argv, "FILE...", summary, stats_flags_entries(&reporting.flags), NULL)) {
        GError *error = NULL;
        if (argc < 2)
            command_fail("report needs a trace or a summary; see 'simtrack report --help'");
        else if (reporting_choose_view(&reporting, &error) &&
                 reporting_write(&reporting, (const char *const *)argv + 1, &error))
            status = STATUS_OK;
        else
            command_fail_with(error);
    }
    reporting_clear(&reporting);
    return status;
}
