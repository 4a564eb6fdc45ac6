/* A summary as JSON: a line for each top-level key and for each item of a top-level list. */
#include <inttypes.h>
#include <math.h>

#include "base/digits.h"
#include "summary/view.h"

struct json {
    struct printer *printer;
    GString *text;
    const void *top;
    const struct summary *summary; /* or NULL if the top is something else */
    bool for_page;
};

/* Keys and numbers are written in place: between these two there is room for one. */
static inline char *start_word(const struct json *json)
{
    enum { ROOM = 2 * SPELL_SLACK };
    GString *text = json->text;
    size_t length = text->len;
    if (length + ROOM >= text->allocated_len)
        g_string_truncate(g_string_set_size(text, length + ROOM), length);
    return text->str + length;
}

static inline void end_word(const struct json *json, char *end)
{
    *end = '\0';
    json->text->len = (size_t)(end - json->text->str);
}

static void put_text(const struct json *json, const char *text)
{
    g_string_append_c(json->text, '"');
    for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
        if (*c == '"' || *c == '\\')
            g_string_append_c(json->text, '\\');
        if (*c < ' ' || *c == 0x7f || (json->for_page && *c == '<'))
            g_string_append_printf(json->text, "\\u%04x", *c);
        else
            g_string_append_c(json->text, (char)*c);
    }
    g_string_append_c(json->text, '"');
}

/* With enough digits to read back as the same number. In its rows a page needs only those that it shows. */
static void put_real(const struct json *json, double real, bool is_top)
{
    char *at = start_word(json);
    if (json->for_page && !is_top && fabs(real) < 1e4 && real != floor(real))
        end_word(json, at + strlen(g_ascii_formatd(at, SPELL_SLACK, "%.5g", real)));
    else
        end_word(json, spell_double(at, real));
}

/* Our keys need no escapes. */
static void put_key(const struct json *json, const char *key, bool is_first, bool is_top)
{
    char *at = start_word(json);
    if (!is_first)
        at = is_top ? spell(at, ",\n") : spell(at, ",");
    at = spell(stpcpy(spell(at, "\""), key), "\":");
    end_word(json, is_top ? spell(at, " ") : at);
}

static void put_struct(const struct json *json, const void *base, const struct schema *schema);

static void put_list(const struct json *json, const GArray *list, const struct schema *schema, bool is_top)
{
    g_string_append_c(json->text, '[');
    for (guint i = 0; i < list_length(list); i++) {
        if (i)
            g_string_append_c(json->text, ',');
        if (is_top)
            g_string_append_c(json->text, '\n');
        put_struct(json, list_item(list, schema, i), schema);
        printer_drain(json->printer);
    }
    g_string_append_c(json->text, ']');
}

/* JavaScript would round it, and so name another object. */
static bool is_long_id(const void *base, const struct field *field)
{
    return FIELD_IN(base, field, uint64_t) >> 53 &&
           (!strcmp(field->key, "id") || !strcmp(field->key, "child_id"));
}

static void put_field(const struct json *json, const void *base, const struct field *field, bool is_top)
{
    if (field->type == FIELD_TEXT)
        put_text(json, FIELD_IN(base, field, const char *));
    else if (field->type == FIELD_GROUP)
        put_struct(json, &FIELD_IN(base, field, char), field->inner);
    else if (field->type == FIELD_LIST)
        put_list(json, FIELD_IN(base, field, GArray *), field->inner, is_top);
    else if (field->type == FIELD_FLAG)
        g_string_append(json->text, FIELD_IN(base, field, bool) ? "true" : "false");
    else if (field_is_null(base, field))
        g_string_append(json->text, "null");
    else if (field->type == FIELD_REAL)
        put_real(json, FIELD_IN(base, field, double), is_top);
    else if (json->for_page && is_long_id(base, field))
        g_string_append_printf(json->text, "\"%" PRIu64 "\"", FIELD_IN(base, field, uint64_t));
    else
        end_word(json, spell_number(start_word(json), FIELD_IN(base, field, uint64_t)));
}

/* A page reads a missing count as 0, and any other missing key as null or empty. */
static bool goes_without_saying(const void *base, const struct field *field)
{
    if (field->type == FIELD_TEXT)
        return false;
    if (field->type == FIELD_LIST)
        return !list_length(FIELD_IN(base, field, GArray *));
    if (field->type == FIELD_GROUP)
        return !FIELD_IN(base, field, uint64_t);
    long double number = field_number(base, field);
    return isnan(number) || (number == 0 && (field->type == FIELD_COUNT || field->type == FIELD_FLAG));
}

static void put_struct(const struct json *json, const void *base, const struct schema *schema)
{
    if (schema->form == FORM_VALUE) {
        put_field(json, base, schema->fields, false);
        return;
    }
    bool is_object = schema->form == FORM_OBJECT, is_top = base == json->top, is_first = true;
    g_string_append_c(json->text, is_object ? '{' : '[');
    for (const struct field *field = schema->fields; field < schema->fields + schema->field_count; field++) {
        if ((json->summary && summary_lacks(json->summary, field)) ||
            (json->for_page && is_object && goes_without_saying(base, field)))
            continue;
        if (is_object)
            put_key(json, field->key, is_first, is_top);
        else if (!is_first)
            g_string_append_c(json->text, ',');
        put_field(json, base, field, is_top);
        is_first = false;
    }
    g_string_append_c(json->text, is_object ? '}' : ']');
}

void print_json(struct printer *printer, const struct summary *summary, bool for_page)
{
    put_struct(&(struct json){printer, printer->text, summary, summary, for_page}, summary, summary->schema);
    print_to(printer, "\n");
}

void print_page_data(struct printer *printer, const void *data, const struct schema *schema)
{
    put_struct(&(struct json){printer, printer->text, data, NULL, true}, data, schema);
    print_to(printer, "\n");
}
