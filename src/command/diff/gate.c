#include "command/diff/gate.h"

#include <string.h>

#include "base/errors.h"
#include "command/diff/explain.h"

enum { EXPLAINED_KINDS = 2, LISTED_BLIND_SPOTS = 5 };

bool gate_set_threshold(struct gate *gate, const char *threshold, GError **error)
{
    const char *text = threshold ? threshold : "0";
    const char *digits = text + (*text == '+' || *text == '-');
    char *end;
    gate->has_threshold = threshold;
    gate->takes_rises = *text != '-';
    gate->takes_falls = *text != '+';
    gate->percent = g_ascii_strtod(digits, &end);
    if (end == digits || end != digits + strspn(digits, "0123456789.") || (*end && strcmp(end, "%") != 0))
        return fail(error, "--threshold: '%s' is not a percentage, such as 5, 2.5%% or +10", text);
    return true;
}

GArray *gate_find_changes(const struct gate *gate, const struct sides *sides, GStringChunk *strings,
                          GError **error)
{
    size_t selected;
    g_autoptr(GArray) changes =
        compare_sides(sides, &gate->selection, gate->takes_rises != gate->takes_falls, strings, &selected);
    /* A gate with a misspelt pattern would pass for ever. */
    if (!selected) {
        fail(error, "--filter and --figure match no figure of either %s",
             has_replicates(sides) ? "side" : "run");
        return NULL;
    }
    return g_steal_pointer(&changes);
}

static bool exceeds_threshold(const struct gate *gate, const struct change *change, long double size)
{
    return 100 * size > gate->percent * fabsl(change->before);
}

static bool is_noise(const struct change *change)
{
    return islessequal(fabsl(change->after - change->before), change->noise);
}

static bool counts(const struct gate *gate, const struct change *change)
{
    long double rise = change->after - change->before;
    if (is_noise(change))
        return false;
    return change->is_presence || isnan(rise) ||
           ((rise > 0 ? gate->takes_rises : gate->takes_falls) &&
            exceeds_threshold(gate, change, fabsl(rise)));
}

static struct digits presence_of(long double share)
{
    if (share > 0 && share < 1)
        return percent_of((double)share, 1);
    return share > 0 ? (struct digits){"present"} : (struct digits){"absent"};
}

static void print_heading(struct printer *printer, const char *title, bool with_noise)
{
    print_to(printer, "%s%s:\n%13s %13s %9s%s\n", printer->text->len ? "\n" : "", title, "A", "B", "change",
             with_noise ? "    noise" : "");
}

static void print_change(struct printer *printer, const struct change *change, bool with_noise)
{
    long double rise = change->after - change->before;
    g_autofree char *percent = g_strconcat(rise > 0 && change->before != 0 ? "+" : "",
                                           PERCENT(rise, isnan(rise) ? 0 : fabsl(change->before)), NULL);
    if (change->is_presence)
        print_to(printer, "%13s %13s %9s ", presence_of(change->before).text, presence_of(change->after).text,
                 "");
    else
        print_to(printer, "%13s %13s %9s ", NUMBER(change->before), NUMBER(change->after), percent);
    if (with_noise)
        print_to(printer, "%8s ",
                 change->is_presence || !isfinite(change->noise)
                     ? "-"
                     : PERCENT(change->noise, fabsl(change->before)));
    print_to(printer, " ");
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

static void explain_changes(struct printer *printer, const struct gate *gate, const struct sides *sides,
                            const GArray *changes)
{
    bool in_full = gate->selection.paths.limit == UINT64_MAX;
    guint explained = 0;
    FOR_EACH_ITEM (const struct change, change, changes)
        if (!strcmp(change->figure, "kinds.lifetime.mean") && !change->is_presence && counts(gate, change) &&
            (in_full || explained++ < EXPLAINED_KINDS))
            explain_lifetime(printer, sides, change->path + strlen(KIND_PREFIX), in_full);
}

bool print_changes(struct printer *printer, const struct gate *gate, const struct sides *sides,
                   const GArray *changes)
{
    bool with_noise = has_replicates(sides);
    uint64_t count = 0, limit = gate->selection.paths.limit;
    FOR_EACH_ITEM (const struct change, change, changes) {
        if (!counts(gate, change))
            continue;
        if (!count++)
            print_heading(printer,
                          with_noise ? "What changed beyond the noise, weightiest first"
                                     : "What changed, weightiest first",
                          with_noise);
        if (count <= limit)
            print_change(printer, change, with_noise);
    }
    if (count > limit)
        print_to(printer, "  and %s more; a limit of 0 shows all\n", NUMBER(count - limit));
    /* Ticks of two lengths do not add up. */
    if (!strcmp(sides->runs[0]->time_unit, sides->runs[side_start(sides, 1)]->time_unit))
        explain_changes(printer, gate, sides, changes);
    return count > 0;
}

void print_blind_spots(struct printer *printer, const struct gate *gate, const GArray *changes)
{
    bool has_headline = false;
    FOR_EACH_ITEM (const struct change, change, changes)
        has_headline |= is_headline(change->figure);
    guint count = 0, unjudged = 0;
    FOR_EACH_ITEM (const struct change, change, changes) {
        unjudged += isinf(change->noise) != 0;
        if (!is_noise(change) || !exceeds_threshold(gate, change, change->noise) ||
            (has_headline && !is_headline(change->figure)))
            continue;
        if (!count++)
            print_heading(printer,
                          gate->percent > 0 ? "Too noisy to hold to the threshold; more seeds would help"
                                            : "Within the noise",
                          true);
        if (count <= LISTED_BLIND_SPOTS)
            print_change(printer, change, true);
    }
    if (count > LISTED_BLIND_SPOTS)
        print_to(printer, "  and %s more\n", NUMBER(count - LISTED_BLIND_SPOTS));
    if (unjudged)
        print_to(printer, "\nFigures that were not judged, as fewer than %d runs of a side have them: %s.\n",
                 FEWEST_RUNS_FOR_DETAILS, NUMBER(unjudged));
}

void print_setting(struct printer *printer, const char *key, const char *in_a, const char *in_b)
{
    if (!in_a || !in_b || !strcmp(in_a, in_b))
        return;
    print_to(printer, "Metadata: ");
    print_name(printer, key);
    print_to(printer, " is ");
    print_name(printer, in_a);
    print_to(printer, " in A and ");
    print_name(printer, in_b);
    print_to(printer, " in B.\n");
}

bool print_time_units(struct printer *printer, const struct summary *a, const struct summary *b)
{
    if (!strcmp(a->time_unit, b->time_unit))
        return false;
    print_to(printer, "A tick is ");
    print_name(printer, a->time_unit);
    print_to(printer, " in A but ");
    print_name(printer, b->time_unit);
    print_to(printer, " in B. Ticks are compared as they are; --time-unit converts two traces.\n");
    return true;
}
