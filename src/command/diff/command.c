/* `simtrack diff`: what changed between two runs. */
#include <errno.h>
#include <math.h>
#include <stdio.h>

#include "base/errors.h"
#include "command/command.h"
#include "command/diff/events.h"
#include "command/diff/figures.h"

struct diff_flags {
    char *threshold, *filter, *figure, *limit;
    struct stats_flags stats;
};

/* Which changes count. */
struct gate {
    bool has_threshold, takes_rises, takes_falls;
    double percent;
    struct view paths, figures;
};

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
        {0},
    };
    stats_flags_init(&flags->stats, own, false);
    return command_parse(
        argc, argv, "A B",
        "Ranks what changed from run A to run B, each a trace, a text log or a JSON summary.\n"
        "Exits with 0 if they are equal, 1 if they differ and 2 on an error.",
        stats_flags_entries(&flags->stats), NULL);
}

static bool set_flag(struct view *view, const char *flag, const char *option, const char *value,
                     GError **error)
{
    if (view_set(view, option, value, error))
        return true;
    g_prefix_error(error, "--%s: ", flag);
    return false;
}

static bool set_gate(struct gate *gate, const struct diff_flags *flags, GError **error)
{
    const char *text = flags->threshold ? flags->threshold : "0";
    const char *digits = text + (*text == '+' || *text == '-');
    char *end;
    gate->has_threshold = flags->threshold;
    gate->takes_rises = *text != '-';
    gate->takes_falls = *text != '+';
    gate->percent = g_ascii_strtod(digits, &end);
    if (end == digits || end != digits + strspn(digits, "0123456789.") || (*end && strcmp(end, "%") != 0))
        return fail(error, "--threshold: '%s' is not a percentage, such as 5, 2.5%% or +10", text);
    return set_flag(&gate->paths, "filter", "match", flags->filter, error) &&
           set_flag(&gate->paths, "limit", "limit", flags->limit, error) &&
           set_flag(&gate->figures, "figure", "match", flags->figure, error);
}

static bool is_selected(const char *path, const char *figure, const void *data)
{
    const struct gate *gate = data;
    return view_shows(&gate->paths, path) && view_shows(&gate->figures, figure);
}

static bool passes_threshold(const struct gate *gate, const struct change *change)
{
    if (change->is_presence || isnan(change->before) || isnan(change->after))
        return true;
    long double rise = change->after - change->before;
    return (rise > 0 ? gate->takes_rises : gate->takes_falls) &&
           100 * fabsl(rise) > gate->percent * fabsl(change->before);
}

static void print_change(struct printer *printer, const struct change *change)
{
    long double rise = change->after - change->before;
    g_autofree char *percent = g_strconcat(rise > 0 && change->before != 0 ? "+" : "",
                                           PERCENT(rise, isnan(rise) ? 0 : fabsl(change->before)), NULL);
    if (change->is_presence)
        print_to(printer, "%13s %13s %9s  ", change->before > 0 ? "present" : "absent",
                 change->after > 0 ? "present" : "absent", "");
    else
        print_to(printer, "%13s %13s %9s  ", NUMBER(change->before), NUMBER(change->after), percent);
    print_name(printer, *change->path ? change->path : "(run)");
    print_to(printer, "  %s", change->figure);
    const char *details[] = {change->name, change->texts[0], change->texts[1]};
    for (size_t i = 0; i < G_N_ELEMENTS(details); i++) {
        if (details[i]) {
            print_to(printer, i == 2 ? " became " : "  ");
            print_name(printer, details[i]);
        }
    }
    print_to(printer, "\n");
}

/* Returns how many count. */
static guint print_changes(struct printer *printer, const struct gate *gate, const GArray *changes)
{
    guint count = 0;
    FOR_EACH_ITEM (const struct change, change, changes) {
        if (!passes_threshold(gate, change))
            continue;
        if (!count++)
            print_to(printer, "%sWhat changed, weightiest first:\n%13s %13s %9s\n",
                     printer->text->len ? "\n" : "", "A", "B", "change");
        if (count <= gate->paths.limit)
            print_change(printer, change);
    }
    if (count > gate->paths.limit)
        print_to(printer, "  and %s more; a limit of 0 shows all\n", NUMBER(count - gate->paths.limit));
    return count;
}

static bool is_broken_off(const struct summary *summary)
{
    return summary_has_caveat(summary, "running") || summary_has_caveat(summary, "unfinished") ||
           summary_has_caveat(summary, "damaged") || summary_has_caveat(summary, "dropped");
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
    if (strcmp(a->time_unit, b->time_unit) != 0) {
        print_to(printer, "A tick is ");
        print_name(printer, a->time_unit);
        print_to(printer, " in A but ");
        print_name(printer, b->time_unit);
        print_to(printer, " in B. Ticks are compared as they are; --time-unit converts two traces.\n");
    }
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

static const char *metadata_of(const struct summary *summary, const char *name)
{
    FOR_EACH_ITEM (const struct named_text, entry, summary->metadata)
        if (!strcmp(entry->name, name))
            return entry->text;
    return NULL;
}

/* It is no difference by itself, but it often explains one. */
static void print_metadata(struct printer *printer, const struct summary *a, const struct summary *b)
{
    FOR_EACH_ITEM (const struct named_text, entry, a->metadata) {
        const char *other = metadata_of(b, entry->name);
        if (!other || !strcmp(other, entry->text))
            continue;
        print_to(printer, "Metadata: ");
        print_name(printer, entry->name);
        print_to(printer, " is ");
        print_name(printer, entry->text);
        print_to(printer, " in A and ");
        print_name(printer, other);
        print_to(printer, " in B.\n");
    }
}

static int judge(const struct run_input inputs[2], const struct gate *gate, const GString *parting)
{
    const struct summary *a = inputs[0].summary, *b = inputs[1].summary;
    g_autoptr(GStringChunk) strings = g_string_chunk_new(4096);
    size_t compared;
    g_autoptr(GArray) changes =
        compare_summaries(a, b, (struct selection){is_selected, gate}, strings, &compared);
    /* A gate with a misspelt pattern would pass for ever. */
    if (!compared)
        return command_fail("--filter and --figure match no figure of either run");
    g_autoptr(GString) text = g_string_new(NULL);
    struct printer printer = {.text = text};
    print_caveats(&printer, "A", a);
    print_caveats(&printer, "B", b);
    if (changes->len || parting->len)
        print_metadata(&printer, a, b);
    bool differ = print_outcomes(&printer, a, b);
    g_string_append(text, parting->str);
    bool is_gate = gate->has_threshold || gate->paths.filter || gate->figures.filter;
    differ |= parting->len && !is_gate;
    if (print_changes(&printer, gate, changes))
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
    if ((fputs(text->str, stdout) < 0 || fflush(stdout)) && errno != EPIPE)
        return command_fail("cannot write to standard output: %s", g_strerror(errno));
    return differ ? STATUS_NEGATIVE : STATUS_OK;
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

static int diff(const char *const paths[2], const struct stats_flags *flags, const struct gate *gate)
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

int command_diff(int argc, char **argv)
{
    struct diff_flags flags = {0};
    struct gate gate = {.paths = view_for_file("-"), .figures = view_for_file("-")};
    GError *error = NULL;
    int status = STATUS_ERROR;
    if (parse_flags(&argc, &argv, &flags)) {
        if (argc != 3)
            command_fail("diff needs two traces or summaries; see 'simtrack diff --help'");
        else if (set_gate(&gate, &flags, &error))
            status = diff((const char *const *)argv + 1, &flags.stats, &gate);
        else
            command_fail_with(error);
    }
    view_clear(&gate.paths);
    view_clear(&gate.figures);
    g_free(flags.threshold);
    g_free(flags.filter);
    g_free(flags.figure);
    g_free(flags.limit);
    stats_flags_clear(&flags.stats);
    return status;
}
