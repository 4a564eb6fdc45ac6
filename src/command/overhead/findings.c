/* Compares the pairs, and notes whatever makes the comparison less than it seems. */
#include <math.h>
#include <string.h>

#include "command/overhead/overhead.h"

const char *metric_name(size_t metric)
{
    static const char *const figures[FIGURE_COUNT] = {
        "wall_seconds", "cpu_seconds",  "user_seconds",       "system_seconds",      "peak_memory_bytes",
        "minor_faults", "major_faults", "voluntary_switches", "involuntary_switches"};
    return metric < FIGURE_COUNT ? figures[metric] : counter_name((enum counter)(metric - FIGURE_COUNT));
}

bool is_measured(const struct comparison *comparison)
{
    return !isnan(comparison->medians[SIDE_CONTROL]) && !isnan(comparison->medians[SIDE_CAPTURE]);
}

bool is_within_noise(const struct estimate *ratio)
{
    return !(ratio->low > 1 || ratio->high < 1);
}

static const struct trial *trial_at(const struct experiment *experiment, guint index, enum side side)
{
    return &((const struct pair *)experiment->pairs->pdata[index])->trials[side];
}

static struct comparison compare(const struct experiment *experiment, size_t metric)
{
    guint count = experiment->pairs->len;
    g_autofree double *ratios = g_new(double, count);
    g_autofree double *values = g_new(double, count);
    struct comparison comparison;
    bool has_ratio = true;
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        for (guint i = 0; i < count; i++) {
            const struct measurement *run = &trial_at(experiment, i, side)->measurement;
            values[i] =
                metric < FIGURE_COUNT ? run->figures[metric] : run->counters[metric - FIGURE_COUNT].value;
            has_ratio &= side == SIDE_CAPTURE || values[i] != 0;
            ratios[i] = side == SIDE_CAPTURE && has_ratio ? values[i] / ratios[i] : values[i];
        }
        comparison.medians[side] = median(values, count);
    }
    comparison.ratio = median_estimate(ratios, has_ratio ? count : 0);
    return comparison;
}

static double median_bytes(const struct experiment *experiment)
{
    double *bytes = g_new(double, experiment->pairs->len);
    for (guint i = 0; i < experiment->pairs->len; i++)
        bytes[i] = (double)trial_at(experiment, i, SIDE_CAPTURE)->bytes_written;
    double middle = median(bytes, experiment->pairs->len);
    g_free(bytes);
    return round(middle);
}

G_GNUC_PRINTF(3, 4) static void add_note(struct findings *findings, const char *code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    struct note note = {code, g_strdup_vprintf(format, arguments)};
    va_end(arguments);
    g_array_append_val(findings->notes, note);
}

static void note_noise(struct findings *findings)
{
    const struct estimate *wall = &findings->metrics[FIGURE_WALL].ratio;
    if (is_within_noise(wall))
        add_note(findings, "within_noise",
                 "The difference in wall time is within the noise. Use more pairs, a longer run or a quieter "
                 "machine.");
    if (!(wall->confidence >= MEDIAN_CONFIDENCE))
        add_note(findings, "few_pairs", "A 95%% confidence interval takes 6 pairs or more.");
}

static void note_output(struct findings *findings, const struct experiment *experiment, enum stream stream)
{
    guint differing = 0;
    bool controls_differ = false;
    for (guint i = 0; i < experiment->pairs->len; i++) {
        const char *control = trial_at(experiment, i, SIDE_CONTROL)->digests[stream];
        differing += strcmp(control, trial_at(experiment, i, SIDE_CAPTURE)->digests[stream]) != 0;
        controls_differ |= strcmp(control, trial_at(experiment, 0, SIDE_CONTROL)->digests[stream]) != 0;
    }
    if (differing)
        add_note(findings, "output_differs",
                 "The model's standard %s differs between control and capture in %u of %u pairs. %s",
                 stream == STREAM_OUTPUT ? "output" : "error", differing, experiment->pairs->len,
                 controls_differ ? "It differs between controls too, so tracking may not be the cause."
                                 : "The two may not be doing the same work.");
}

static void note_tracking(struct findings *findings, const struct experiment *experiment)
{
    const char *in_control = "";
    guint untracked = 0;
    for (guint i = 0; i < experiment->pairs->len; i++) {
        if (!*in_control)
            in_control = trial_at(experiment, i, SIDE_CONTROL)->backends;
        untracked += !*trial_at(experiment, i, SIDE_CAPTURE)->backends;
    }
    if (*in_control)
        add_note(findings, "control_tracked",
                 "Flags in the command turned tracking on in the control (%s), so the cost is understated. "
                 "Move them before the --.",
                 in_control);
    if (untracked)
        add_note(findings, "capture_untracked",
                 "No backend was on in %u of %u captures, so the cost is understated. Does the command have "
                 "--off?",
                 untracked, experiment->pairs->len);
}

static void note_counters(struct findings *findings, const struct experiment *experiment)
{
    g_autoptr(GString) scarce = g_string_new(NULL);
    for (enum counter counter = 0; counter < COUNTER_COUNT; counter++) {
        double least = 1;
        for (guint i = 0; i < experiment->pairs->len; i++)
            for (enum side side = 0; side < SIDE_COUNT; side++)
                least = fmin(least, trial_at(experiment, i, side)->measurement.counters[counter].scheduled);
        if (least < COUNTER_WELL_SCHEDULED)
            g_string_append_printf(scarce, "%s%s (%.0f%%)", scarce->len ? ", " : "", counter_name(counter),
                                   floor(least * 100));
    }
    if (scarce->len)
        add_note(findings, "counters_scaled",
                 "These counters were scheduled for under 90%% of a run, so they are scaled estimates: %s.",
                 scarce->str);
    const char *hint = counters_hint(&experiment->plan);
    if (hint)
        add_note(findings, "counters_limited", "%s", hint);
}

static void clear_note(gpointer note)
{
    g_free(((struct note *)note)->text);
}

struct findings findings_from(const struct experiment *experiment)
{
    struct findings findings = {.notes = g_array_new(FALSE, FALSE, sizeof(struct note))};
    g_array_set_clear_func(findings.notes, clear_note);
    for (guint i = 0; i < experiment->pairs->len; i++)
        findings.compares |= trial_at(experiment, i, SIDE_CAPTURE)->trackers > 0;

    if (experiment->failed_pairs->len) {
        findings.state = STATE_INCOMPLETE;
        add_note(&findings, "runs_failed",
                 "Incomplete: a run failed in %u of %u pairs, which are not counted.",
                 experiment->failed_pairs->len, experiment->failed_pairs->len + experiment->pairs->len);
    } else if (!findings.compares) {
        findings.state = STATE_CAPTURE_UNAVAILABLE;
    }
    if (!findings.compares) {
        if (experiment->pairs->len)
            add_note(&findings, "capture_unavailable",
                     "Capture is unavailable: no run opened a tracker, so there is nothing to compare. The "
                     "simulator must call simtrack_open, and $SIMTRACK must reach it.");
        return findings;
    }
    for (size_t metric = 0; metric < METRIC_COUNT; metric++)
        findings.metrics[metric] = compare(experiment, metric);
    findings.bytes_written = median_bytes(experiment);
    note_tracking(&findings, experiment);
    note_noise(&findings);
    note_output(&findings, experiment, STREAM_OUTPUT);
    note_output(&findings, experiment, STREAM_ERRORS);
    note_counters(&findings, experiment);
    return findings;
}

void findings_clear(struct findings *findings)
{
    g_clear_pointer(&findings->notes, g_array_unref);
}
