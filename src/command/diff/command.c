/* `simtrack diff`: what changed between two runs, or between two sets of replicates. */
#include <errno.h>
#include <stdio.h>

#include "base/errors.h"
#include "command/command.h"
#include "command/diff/events.h"
#include "command/diff/replicates.h"
#include "command/shared/flaws.h"

struct diff_flags {
    char *threshold, *filter, *figure, *limit;
    gboolean has_second_divider;
    struct key_flags keys;
    struct stats_flags stats;
};

/* Stands for --vs among the operands, since the parser would forget where a flag was. */
static char divider[] = "vs";

static void mark_divider(int argc, char **argv)
{
    for (int i = 1; i < argc && strcmp(argv[i], "--") != 0; i++) {
        if (!strcmp(argv[i], "--vs")) {
            argv[i] = divider;
            return;
        }
    }
}

static bool parse_flags(int *argc, char ***argv, struct diff_flags *flags)
{
    const GOptionArg text = G_OPTION_ARG_FILENAME;
    const GOptionEntry own[] = {
        {"threshold", 0, 0, text, &flags->threshold,
         "count only figures that change by more than this; +N counts only rises, -N only falls", "PERCENT"},
        {"filter", 0, 0, text, &flags->filter, "count only the figures of matching paths", "REGEX"},
        {"figure", 0, 0, text, &flags->figure, "count only matching figures, such as 'lifetime.p99'",
         "REGEX"},
        {"limit", 0, 0, text, &flags->limit, "show N changes (30); 0 shows all", "N"},
        {"vs", 0, 0, G_OPTION_ARG_NONE, &flags->has_second_divider,
         "the files before this are replicates of A, and those after it of B", NULL},
        SEED_ENTRY(&flags->keys),
        IGNORE_ENTRY(&flags->keys),
        {0},
    };
    mark_divider(*argc, *argv);
    stats_flags_init(&flags->stats, own, false);
    return command_parse(
        argc, argv, "A B | A... --vs B...",
        "Ranks what changed from run A to run B, each a trace, a text log or a JSON summary.\n"
        "With several seeds on a side, only changes beyond the noise count.\n"
        "Exits with 0 if they are equal, 1 if they differ and 2 on an error.",
        stats_flags_entries(&flags->stats), NULL);
}

static bool set_gate(struct gate *gate, const struct diff_flags *flags, GError **error)
{
    if (!gate_set_threshold(gate, flags->threshold, error) ||
        !selection_init(&gate->selection, flags->filter, flags->figure, error))
        return false;
    if (view_set(&gate->selection.paths, "limit", flags->limit, error))
        return true;
    g_prefix_error(error, "--limit: ");
    return false;
}

static bool is_broken_off(const struct summary *summary)
{
    return flaws_of(summary) & FLAW_CUT_SHORT;
}

static bool lacks_clock(const struct summary *summary)
{
    return summary_has_caveat(summary, "no_clock");
}

static GString *describe_deadlock(const struct summary *summary)
{
    struct printer printer = {.text = g_string_new(NULL)};
    FOR_EACH_ITEM (const struct cycle_row, cycle, summary->cycles) {
        const char *separator = printer.text->len ? "; " : "";
        FOR_EACH_ITEM (const struct member_row, member, cycle->members) {
            print_to(&printer, "%s", separator);
            print_name(&printer, member->path);
            separator = " -> ";
        }
    }
    return printer.text->len ? printer.text : g_string_append(printer.text, "none");
}

/* These differences pass no gate. */
static bool print_outcomes(struct printer *printer, const struct summary *a, const struct summary *b)
{
    gsize length = printer->text->len;
    if (is_broken_off(a) != is_broken_off(b))
        print_to(printer, "Only %s is a complete recording.\n", is_broken_off(a) ? "B" : "A");
    print_time_units(printer, a, b);
    g_autoptr(GString) first = describe_deadlock(a);
    g_autoptr(GString) second = describe_deadlock(b);
    if (!g_string_equal(first, second))
        print_to(printer, "Deadlock in A: %s\nDeadlock in B: %s\n", first->str, second->str);
    return printer->text->len > length;
}

static void print_caveats(struct printer *printer, const char *side, const struct summary *summary)
{
    FOR_EACH_ITEM (const struct named_text, caveat, summary->caveats) {
        print_to(printer, "Note on %s: ", side);
        print_name(printer, caveat->text);
        print_to(printer, "\n");
    }
}

static void print_metadata(struct printer *printer, const struct summary *a, const struct summary *b)
{
    g_autoptr(GHashTable) others = metadata_of(b);
    bool do_seeds_differ = false;
    FOR_EACH_ITEM (const struct named_text, entry, a->metadata) {
        const char *other = g_hash_table_lookup(others, entry->name);
        print_setting(printer, entry->name, entry->text, other);
        do_seeds_differ |= other && strcmp(other, entry->text) != 0 && is_seed_name(entry->name);
    }
    if (do_seeds_differ)
        print_to(printer,
                 "To tell a change from the seeds' noise, give several runs a side: A... --vs B...\n");
}

static int write_verdict(const GString *text, int status)
{
    if ((fputs(text->str, stdout) < 0 || fflush(stdout)) && errno != EPIPE)
        return command_fail("cannot write to standard output: %s", g_strerror(errno));
    return status;
}

static int judge(const struct run_input inputs[2], const struct gate *gate, const GString *parting)
{
    const struct summary *a = inputs[0].summary, *b = inputs[1].summary;
    const struct sides sides = {.runs = (const struct summary *const[]){a, b}, .counts = {1, 1}};
    g_autoptr(GStringChunk) strings = g_string_chunk_new(4096);
    GError *error = NULL;
    g_autoptr(GArray) changes = gate_find_changes(gate, &sides, strings, &error);
    if (!changes)
        return command_fail_with(error);
    g_autoptr(GString) text = g_string_new(NULL);
    struct printer printer = {.text = text};
    print_caveats(&printer, "A", a);
    print_caveats(&printer, "B", b);
    if (changes->len || parting->len)
        print_metadata(&printer, a, b);
    bool differ = print_outcomes(&printer, a, b);
    g_string_append(text, parting->str);
    bool is_gate = gate_is_narrowed(gate);
    differ |= parting->len && !is_gate;
    if (print_changes(&printer, gate, &sides, changes))
        differ = true;
    else if (!differ && (lacks_clock(a) || lacks_clock(b)))
        return command_fail("%s no clock, so the runs' timing cannot be compared; nothing else %s",
                            !lacks_clock(b)   ? "A has"
                            : !lacks_clock(a) ? "B has"
                                              : "A and B have",
                            is_gate ? "fails the gate" : "differs");
    else if (changes->len)
        print_to(&printer, "Figures that changed: %s, all within the threshold.\n", NUMBER(changes->len));
    else if (lacks_clock(a) || lacks_clock(b))
        print_to(&printer, "The counts are equal; times cannot be compared.\n");
    else if (differ || is_gate || !inputs[0].recording || !inputs[1].recording)
        print_to(&printer, "The figures are equal.\n");
    else
        print_to(&printer, "The runs are equal.\n");
    return write_verdict(text, differ ? STATUS_NEGATIVE : STATUS_OK);
}

/* Gets both summaries. For two traces it also says where they part, if they do. */
static bool read_runs(struct run_input inputs[2], struct event_queue *queues[2],
                      const struct stats_flags *flags, GString *parting, GError **error)
{
    if (!inputs[0].recording && !inputs[1].recording)
        return check_no_replay_flags(flags, error);
    const simtrack_backend *observer = inputs[0].recording && inputs[1].recording ? &queue_backend : NULL;
    for (size_t i = 0; i < 2; i++)
        if (!run_input_start(&inputs[i], flags, observer, queues[i], error))
            return false;
    if (observer)
        find_parting(inputs, queues, &(struct printer){.text = parting});
    if (!run_input_finish(&inputs[0], error) || !run_input_finish(&inputs[1], error))
        return false;
    /* A gate whose warm-up outlasts the runs would pass for ever. */
    const char *from = stats_flags_value(flags, "from");
    if (from && !inputs[0].summary->ticks && !inputs[1].summary->ticks)
        return fail(error, "--stats-from %s leaves nothing of either run to compare", from);
    return true;
}

static int diff_pair(const char *const paths[2], const struct stats_flags *flags, const struct gate *gate)
{
    if (path_is_standard_input(paths[0]) && path_is_standard_input(paths[1]))
        return command_fail("only one of the two runs can come from standard input");
    struct run_input inputs[2] = {{0}};
    struct event_queue *queues[2] = {event_queue_new(), event_queue_new()};
    g_autoptr(GString) parting = g_string_new(NULL);
    GError *error = NULL;
    bool are_read = run_input_open(&inputs[0], &paths[0], 1, &error) &&
                    run_input_open(&inputs[1], &paths[1], 1, &error) &&
                    read_runs(inputs, queues, flags, parting, &error);
    int status = are_read ? judge(inputs, gate, parting) : command_fail_with(error);
    for (size_t i = 0; i < 2; i++) {
        run_input_close(&inputs[i]);
        event_queue_free(queues[i]);
    }
    return status;
}

static void keep_summary(struct summary *summary, G_GNUC_UNUSED const char *path, void *summaries)
{
    g_ptr_array_add(summaries, summary);
}

static int diff_replicates(const char *const *paths, size_t count, size_t count_in_a,
                           const struct diff_flags *flags, const struct gate *gate)
{
    g_autoptr(GPtrArray) summaries = g_ptr_array_new_with_free_func((GDestroyNotify)summary_free);
    GError *error = NULL;
    if (!check_distinct_files(paths, count_in_a, &error) ||
        !check_distinct_files(paths + count_in_a, count - count_in_a, &error) ||
        !read_each_run(paths, count, &flags->stats, keep_summary, summaries, &error))
        return command_fail_with(error);
    g_autoptr(GString) text = g_string_new(NULL);
    int status = judge_replicates(&(struct printer){.text = text}, paths, summaries, count_in_a, &flags->keys,
                                  gate, &error);
    status = write_verdict(text, status);
    return error ? command_fail_with(error) : status;
}

static int diff(int argc, char **argv, const struct diff_flags *flags, const struct gate *gate)
{
    const char **paths = (const char **)argv + 1; /* closed up over the divider */
    size_t count = 0, count_in_a = 1;
    bool is_divided = false;
    for (int i = 1; i < argc; i++) {
        if (argv[i] == divider) {
            is_divided = true;
            count_in_a = count;
        } else {
            paths[count++] = argv[i];
        }
    }
    if (!is_divided && count != 2)
        return command_fail("diff needs two traces or summaries%s; see 'simtrack diff --help'",
                            count > 2 ? ", or --vs between the replicates of A and those of B" : "");
    if (flags->has_second_divider || !count_in_a || count_in_a == count)
        return command_fail("--vs goes once, between the runs of A and those of B");
    return count == 2 ? diff_pair(paths, &flags->stats, gate)
                      : diff_replicates(paths, count, count_in_a, flags, gate);
}

int command_diff(int argc, char **argv)
{
    struct diff_flags flags = {0};
    struct gate gate = {0};
    GError *error = NULL;
    int status = STATUS_ERROR;
    if (parse_flags(&argc, &argv, &flags))
        status = set_gate(&gate, &flags, &error) ? diff(argc, argv, &flags, &gate) : command_fail_with(error);
    selection_clear(&gate.selection);
    key_flags_clear(&flags.keys);
    g_free(flags.threshold);
    g_free(flags.filter);
    g_free(flags.figure);
    g_free(flags.limit);
    stats_flags_clear(&flags.stats);
    return status;
}
