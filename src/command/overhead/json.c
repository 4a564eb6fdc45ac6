/* The findings and every run's figures, as docs/overhead.md lists them. What was not measured has no key. */
#include <json-glib/json-glib.h>
#include <math.h>
#include <stdio.h>

#include "command/overhead/overhead.h"

enum { FORMAT_VERSION = 1 };
#define LARGEST_EXACT_INTEGER 0x1p53

static void put_number(JsonObject *object, const char *key, double value)
{
    if (value == floor(value) && value <= LARGEST_EXACT_INTEGER)
        json_object_set_int_member(object, key, (gint64)value);
    else if (isfinite(value))
        json_object_set_double_member(object, key, value);
}

static void put_text(JsonObject *object, const char *key, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    json_object_set_string_member(object, key, valid);
}

static JsonObject *put_object(JsonObject *parent, const char *key)
{
    JsonObject *object = json_object_new();
    json_object_set_object_member(parent, key, object);
    return object;
}

static JsonArray *put_array(JsonObject *parent, const char *key)
{
    JsonArray *array = json_array_new();
    json_object_set_array_member(parent, key, array);
    return array;
}

static JsonObject *add_object(JsonArray *array)
{
    JsonObject *object = json_object_new();
    json_array_add_object_element(array, object);
    return object;
}

static void put_words(JsonObject *parent, const char *key, char *const *words)
{
    JsonArray *array = put_array(parent, key);
    for (; *words; words++) {
        g_autofree char *valid = g_utf8_make_valid(*words, -1);
        json_array_add_string_element(array, valid);
    }
}

static void describe_trial(JsonObject *object, const struct trial *trial)
{
    const struct measurement *measurement = &trial->measurement;
    for (size_t figure = 0; figure < FIGURE_COUNT; figure++)
        put_number(object, metric_name(figure), measurement->figures[figure]);
    put_number(object, "load", measurement->load);
    put_number(object, "bytes_written", (double)trial->bytes_written);
    put_number(object, "trackers", trial->trackers);
    g_auto(GStrv) backends = g_strsplit(trial->backends, " ", -1);
    put_words(object, "backends", backends);
    JsonObject *counters = put_object(object, "counters");
    for (enum counter counter = 0; counter < COUNTER_COUNT; counter++) {
        const struct counter_reading *reading = &measurement->counters[counter];
        if (isnan(reading->value))
            continue;
        JsonObject *entry = put_object(counters, counter_name(counter));
        put_number(entry, "value", reading->value);
        put_number(entry, "scheduled", reading->scheduled);
    }
}

static void describe_pairs(JsonArray *array, const GPtrArray *pairs)
{
    for (guint i = 0; i < pairs->len; i++) {
        const struct pair *pair = pairs->pdata[i];
        JsonObject *object = add_object(array);
        put_number(object, "pair", pair->number);
        put_text(object, "first", side_name(pair->first));
        for (enum side side = 0; side < SIDE_COUNT; side++)
            describe_trial(put_object(object, side_name(side)), &pair->trials[side]);
    }
}

static void describe_failures(JsonArray *array, const GPtrArray *pairs)
{
    for (guint i = 0; i < pairs->len; i++) {
        const struct pair *pair = pairs->pdata[i];
        enum side side = failed_side(pair);
        JsonObject *object = add_object(array);
        put_number(object, "pair", pair->number);
        put_text(object, "side", side_name(side));
        put_text(object, "ending", pair->trials[side].failure);
        put_text(object, "last_errors", pair->trials[side].last_errors);
    }
}

static void describe_comparisons(JsonObject *summary, const struct findings *findings)
{
    for (size_t metric = 0; metric < METRIC_COUNT; metric++) {
        const struct comparison *comparison = &findings->metrics[metric];
        if (!is_measured(comparison))
            continue;
        JsonObject *object = put_object(summary, metric_name(metric));
        for (enum side side = 0; side < SIDE_COUNT; side++)
            put_number(object, side_name(side), comparison->medians[side]);
        put_number(object, "ratio", comparison->ratio.median);
        put_number(object, "low", comparison->ratio.low);
        put_number(object, "high", comparison->ratio.high);
        put_number(object, "confidence", comparison->ratio.confidence);
        if (!isnan(comparison->ratio.median))
            json_object_set_boolean_member(object, "within_noise", is_within_noise(&comparison->ratio));
    }
}

void print_findings_as_json(const struct experiment *experiment, const struct findings *findings)
{
    static const char *const states[] = {"complete", "incomplete", "capture_unavailable"};
    JsonObject *report = json_object_new();
    put_number(report, "format_version", FORMAT_VERSION);
    put_text(report, "state", states[findings->state]);
    put_words(report, "command", experiment->command);
    put_text(report, "options", experiment->options[SIDE_CAPTURE]);
    put_number(report, "seed", experiment->seed);
    put_text(report, "counter_mode", counters_mode(&experiment->plan));
    if (findings->compares) {
        put_number(report, "bytes_written", findings->bytes_written);
        describe_comparisons(put_object(report, "summary"), findings);
    }
    JsonArray *notes = put_array(report, "notes");
    for (guint i = 0; i < findings->notes->len; i++) {
        JsonObject *note = add_object(notes);
        put_text(note, "code", g_array_index(findings->notes, struct note, i).code);
        put_text(note, "text", g_array_index(findings->notes, struct note, i).text);
    }
    describe_pairs(put_array(report, "pairs"), experiment->pairs);
    describe_failures(put_array(report, "failures"), experiment->failed_pairs);

    g_autoptr(JsonNode) root = json_node_new(JSON_NODE_OBJECT);
    json_node_take_object(root, report);
    g_autofree char *text = json_to_string(root, TRUE);
    puts(text);
}
