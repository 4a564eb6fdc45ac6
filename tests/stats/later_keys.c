/* Summaries that were saved before a key was added. A copy of the schema makes two keys of version 1 look
 * new. */
#include "base/memory.h"
#include "command/diff/figures.h"
#include "summary/read_json.h"
#include "summary/view.h"
#include "support/support.h"

#define SAMPLE "tests/data/summary-v1.json"

static struct field *field_called(const struct schema *schema, const char *key)
{
    size_t place = 0;
    while (strcmp(schema->fields[place].key, key) != 0)
        place++;
    return (struct field *)&schema->fields[place];
}

static struct schema *with_later_key(const struct schema *schema, const char *key)
{
    struct schema *copy = until_teardown(memory_copy(schema, sizeof *schema));
    copy->fields = until_teardown(memory_copy(schema->fields, schema->field_count * sizeof *schema->fields));
    field_called(copy, key)->flags |= FIELD_LATER;
    return copy;
}

static const struct schema *later_schema(void)
{
    struct schema *schema = with_later_key(&summary_schema, "until");
    struct field *entities = field_called(schema, "entities");
    entities->inner = with_later_key(entities->inner, "mean_occupancy");
    return schema;
}

static const char *without_later_keys(const char *text)
{
    g_autoptr(GRegex) keys = g_regex_new("\"until\": \\d+,\n|\"mean_occupancy\":[^,]*,", 0, 0, NULL);
    return until_teardown(g_regex_replace_literal(keys, text, -1, 0, "", 0, NULL));
}

static struct summary *parse(const char *text, const struct schema *schema)
{
    struct summary *summary = summary_parse(text, strlen(text), schema, NULL);
    assert_non_null(summary);
    return summary;
}

static const char *as_json(const struct summary *summary)
{
    struct printer printer = {.text = g_string_new(NULL)};
    print_json(&printer, summary, false);
    return until_teardown(g_string_free(printer.text, false));
}

static void it_reads_and_is_written_again_without_them(UNUSED void **state)
{
    const char *whole = file_read(source_path(SAMPLE), NULL);
    const struct schema *schema = later_schema();
    struct summary *new = parse(whole, schema), *old = parse(without_later_keys(whole), schema);
    assert_contains(as_json(new), "\"until\": ");
    assert_contains(as_json(new), "\"mean_occupancy\":");
    assert_string_equal(as_json(old), without_later_keys(as_json(new)));
    assert_true(isnan(ITEM(old->entities, struct entity_row, 0)->figures.mean_occupancy));
    summary_free(new);
    summary_free(old);
}

static const char *changes_between(const struct summary *a, const struct summary *b)
{
    g_autoptr(GStringChunk) strings = g_string_chunk_new(256);
    size_t count;
    const struct sides sides = {.runs = (const struct summary *const[]){a, b}, .counts = {1, 1}};
    const struct selection everything = {0};
    g_autoptr(GArray) changes = compare_sides(&sides, &everything, false, strings, &count);
    const char *figures = "";
    FOR_EACH_ITEM (const struct change, change, changes)
        figures = textf("%s%s;", figures, change->figure);
    return figures;
}

static void a_key_that_one_side_lacks_is_no_change(UNUSED void **state)
{
    const char *whole = file_read(source_path(SAMPLE), NULL);
    const struct schema *schema = later_schema();
    struct summary *new = parse(whole, schema), *old = parse(without_later_keys(whole), schema);
    new->ticks++;
    assert_string_equal(changes_between(old, new), "ticks;");
    assert_string_equal(changes_between(new, old), "ticks;");
    summary_free(new);
    summary_free(old);
}

static void a_key_of_the_first_release_must_still_be_there(UNUSED void **state)
{
    const char *text = without_later_keys(file_read(source_path(SAMPLE), NULL));
    g_autoptr(GError) error = NULL;
    assert_null(summary_parse(text, strlen(text), &summary_schema, &error));
    assert_string_equal(error->message, "the summary is damaged: .until is missing");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(it_reads_and_is_written_again_without_them),
        TEST(a_key_that_one_side_lacks_is_no_change),
        TEST(a_key_of_the_first_release_must_still_be_there),
    };
    return RUN_TESTS(tests);
}
