/* Summaries whose lists are long enough to be read in pieces. */
#include <json-glib/json-glib.h>

#include "stats/common.h"
#include "summary/read_json.h"
#include "summary/view.h"

enum { UNITS = 200 };

/* A deadlock of all the units gives a long list inside an item of another. Their names look like JSON. */
static const char *long_summary(void)
{
    simtrack_tracker *tracker = open_tracker("--stats-file s.json");
    simtrack_entity *units[UNITS];
    for (int i = 0; i < UNITS; i++)
        units[i] = simtrack_entity_new(simtrack_root(tracker), textf("unit%d\"},{'/]%0150d\\", i, 0));
    for (int i = 0; i < UNITS; i++) {
        simtrack_enter_amount(units[i], 1000 + (uint64_t)i);
        simtrack_block(units[i], units[(i + 1) % UNITS], "full");
    }
    simtrack_set_time(tracker, 10);
    close_tracker(tracker);
    return file_read("s.json", NULL);
}

/* The summary as it is written again, or else the error. */
static const char *reread(const char *text)
{
    g_autoptr(GError) error = NULL;
    struct summary *summary = summary_parse(text, strlen(text), &summary_schema, &error);
    if (!summary)
        return textf("%s", error->message);
    struct printer printer = {.text = g_string_new(NULL)};
    print_json(&printer, summary, false);
    summary_free(summary);
    return until_teardown(g_string_free(printer.text, false));
}

static const char *replace_last(const char *text, const char *old, const char *new)
{
    const char *found = g_strrstr(text, old);
    assert_non_null(found);
    return textf("%.*s%s%s", (int)(found - text), text, new, found + strlen(old));
}

static void any_order_of_keys_and_any_spacing_reads_the_same(UNUSED void **state)
{
    const char *text = long_summary();
    assert_true(!strcmp(reread(text), text));
    g_autoptr(JsonNode) root = json_from_string(text, NULL);
    JsonObject *object = json_node_get_object(root);
    JsonNode *version = json_object_dup_member(object, "format_version");
    json_object_remove_member(object, "format_version");
    json_object_set_member(object, "unknown", json_object_dup_member(object, "entities"));
    json_object_set_member(object, "format_version", version);
    for (int is_pretty = 0; is_pretty < 2; is_pretty++) {
        g_autofree char *other = json_to_string(root, is_pretty);
        assert_true(!strcmp(reread(textf("\xef\xbb\xbf\r\n%s", other)), text));
    }
}

static void a_wrong_value_is_named_by_its_place_in_the_whole_list(UNUSED void **state)
{
    const char *text = long_summary();
    assert_string_equal(reread(replace_last(text, "\"entered\":1199", "\"entered\":-1")),
                        "the summary is damaged: .entities[199].entered is not a whole number of 0 or more");
    assert_contains(reread(replace_last(text, "\"reason\":\"full\"", "\"reason\":1")),
                    "[0].members[199].reason is not text");
}

static void assert_fails_as_if_parsed_whole(const char *text)
{
    g_autoptr(JsonParser) parser = json_parser_new();
    g_autoptr(GError) error = NULL;
    assert_false(json_parser_load_from_data(parser, text, -1, &error));
    assert_string_equal(reread(text),
                        textf("the summary is damaged: line %s", strchr(error->message, ':') + 1));
}

static void bad_json_is_found_at_its_line_and_column_in_any_piece(UNUSED void **state)
{
    const char *text = long_summary();
    assert_fails_as_if_parsed_whole(replace_last(text, "\"entered\":1100", "\"entered\" 1100"));
    assert_fails_as_if_parsed_whole(replace_last(text, "\"reason\":\"full\"", "\"reason\":,"));
    assert_fails_as_if_parsed_whole(replace_last(text, "}", ",}"));
    const char *unread = replace_last(text, "\"entities\"", "\"unknown\"");
    assert_fails_as_if_parsed_whole(replace_last(unread, "\"entered\":1100", "\"entered\" 1100"));
    /* The comma at which a list would be cut. */
    assert_fails_as_if_parsed_whole(textf("{\"list\": [\"%020000d\",\n]}", 0));
    assert_fails_as_if_parsed_whole(textf("{\"list\": [\"%020000d\",,\"\"]}", 0));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(any_order_of_keys_and_any_spacing_reads_the_same),
        TEST(a_wrong_value_is_named_by_its_place_in_the_whole_list),
        TEST(bad_json_is_found_at_its_line_and_column_in_any_piece),
    };
    return RUN_TESTS(tests);
}
