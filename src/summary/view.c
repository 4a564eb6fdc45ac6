#include "summary/view.h"

#include <math.h>
#include <stdio.h>

#include "base/console.h"
#include "base/errors.h"
#include "base/format_names.h"
#include "base/units.h"

enum { DEFAULT_LIMIT = 30, PIECE_SIZE = 60000 };

static const char *const format_names[] = {"text", "json", "html", NULL};
static const char *const sort_names[] = {"auto",      "blame", "blocked", "occupancy", "entered", "bytes",
                                         "residence", "p99",   "full",    "busy",      "name",    NULL};

struct view view_for_file(const char *path)
{
    struct view view = {.depth = UINT64_MAX, .limit = DEFAULT_LIMIT};
    const char *suggested = format_suggested_by(path);
    for (unsigned format = 0; suggested && format_names[format]; format++)
        if (!g_ascii_strcasecmp(suggested, format_names[format]))
            view.format = (enum view_format)format;
    return view;
}

void view_warn_of_name(enum view_format format, const char *path)
{
    const char *suggested = format_suggested_by(path);
    if (!suggested || !g_ascii_strcasecmp(suggested, format_names[format]))
        return;
    g_autofree char *name = g_path_get_basename(path);
    console_report("warning: the name '%s' suggests %s, but the summary is written as %s%s", name, suggested,
                   format_names[format],
                   view_for_file(path).format == FORMAT_TEXT
                       ? "; a summary can be .json or .html, and `simtrack export` writes tables"
                       : "");
}

static bool choose(const char *const *names, const char *value, const char *choices, unsigned *choice,
                   GError **error)
{
    for (unsigned i = 0; names[i]; i++) {
        if (!g_ascii_strcasecmp(names[i], value)) {
            *choice = i;
            return true;
        }
    }
    return fail(error, "'%s' is not one of %s", value, choices);
}

static bool parse_bound(const char *value, uint64_t *bound, GError **error)
{
    if (!parse_count(value, bound, error))
        return false;
    if (!*bound)
        *bound = UINT64_MAX;
    return true;
}

static void clear_filter(struct view *view)
{
    g_clear_pointer(&view->filter, g_regex_unref);
    g_clear_pointer(&view->filter_memory, g_free);
}

bool view_has_option(const char *option)
{
    return g_strv_contains((const char *const[]){"format", "also", "sort", "depth", "limit", "match", NULL},
                           option);
}

bool view_set(struct view *view, const char *option, const char *value, GError **error)
{
    if (!value || !strcmp(option, "also")) /* each of those files has a view of its own */
        return true;
    if (!strcmp(option, "format"))
        return choose(format_names, value, "text, json or html", (unsigned *)&view->format, error);
    view->is_shaped = true;
    if (!strcmp(option, "sort"))
        return choose(sort_names, value, SORT_KEY_NAMES, (unsigned *)&view->sort, error);
    if (strcmp(option, "match") != 0)
        return parse_bound(value, strcmp(option, "depth") ? &view->limit : &view->depth, error);
    if (!g_utf8_validate(value, -1, NULL))
        return fail(error, "the pattern is not valid UTF-8");
    clear_filter(view);
    view->filter = g_regex_new(value, 0, 0, error);
    view->filter_memory = view->filter ? g_new0(struct regex_memory, 1) : NULL;
    return view->filter;
}

void view_clear(struct view *view)
{
    clear_filter(view);
    g_clear_pointer(&view->recording, g_free);
}

char *words_for_shell(const char *const *words)
{
    GString *text = g_string_new(NULL);
    for (; *words; words++) {
        bool is_plain =
            **words && !(*words)[strspn(*words, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "+,-./:=@_")];
        g_autofree char *quoted = is_plain ? g_strdup(*words) : g_shell_quote(*words);
        g_string_append_printf(text, "%s%s", text->len ? " " : "", quoted);
    }
    return g_string_free(text, false);
}

bool view_shows(const struct view *view, const char *path)
{
    return !view->filter || regex_search(view->filter, view->filter_memory, path);
}

guint view_listed(const struct view *view, guint count, guint usual)
{
    return view->limit == UINT64_MAX ? count : MIN(count, usual);
}

static void write_out(struct printer *printer)
{
    output_file_write(printer->file, &(struct iovec){printer->text->str, printer->text->len}, 1);
    g_string_truncate(printer->text, 0);
}

void printer_drain(struct printer *printer)
{
    if (printer->file && printer->text->len >= PIECE_SIZE)
        write_out(printer);
}

void print_to(struct printer *printer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(printer->text, format, arguments);
    va_end(arguments);
    printer_drain(printer);
}

void print_name(struct printer *printer, const char *name)
{
    console_append_escaped(printer->text, *name ? name : "\"\"");
}

const char *path_or_root(const char *path)
{
    return *path ? path : "(root)";
}

static bool is_unit(const char *word)
{
    return *word && word[1] == 's' && !g_ascii_isalpha(word[2]);
}

void print_wrapped(struct printer *printer, int indent, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *raw = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autoptr(GString) text = g_string_new(NULL);
    console_append_escaped(text, raw);
    const char *rest = text->str;
    for (int used = 0; g_utf8_strlen(rest, -1) > SCREEN_WIDTH - used; used = indent) {
        const char *limit = g_utf8_offset_to_pointer(rest, SCREEN_WIDTH - used),
                   *start = rest + strspn(rest, " ");
        const char *space = limit;
        while (space > start && (*space != ' ' || (g_ascii_isdigit(space[-1]) && is_unit(space + 1))))
            space--;
        /* A path is never broken, so that it can be copied. */
        space = space > start ? space : strchr(MAX(limit, start), ' ');
        if (!space)
            break;
        print_to(printer, "%.*s\n%*s", (int)(space - rest), rest, indent, "");
        rest = space + strspn(space, " ");
    }
    print_to(printer, "%s\n", rest);
}

int print_into_file(struct output_file *file, void (*print)(struct printer *printer, const void *data),
                    const void *data)
{
    int error = output_file_start(file);
    if (error)
        return error;
    g_autoptr(GString) text = g_string_new(NULL);
    struct printer printer = {.text = text, .file = file};
    sigset_t saved;
    write_signals_hold(&saved);
    print(&printer, data);
    write_out(&printer);
    write_signals_release(&saved);
    return file->failed;
}

struct viewed {
    const struct view *view;
    const struct summary *summary;
};

static void print_view(struct printer *printer, const void *data)
{
    const struct viewed *viewed = data;
    if (viewed->view->format == FORMAT_JSON)
        print_json(printer, viewed->summary, false);
    else if (viewed->view->format == FORMAT_HTML)
        print_html(printer, viewed->view, viewed->summary);
    else
        print_text(printer, viewed->view, viewed->summary);
}

int view_write(const struct view *view, const struct summary *summary, struct output_file *file)
{
    return print_into_file(file, print_view, &(struct viewed){view, summary});
}

struct digits digits_of(long double number)
{
    struct digits digits = {"-"};
    long double size = fabsl(number);
    if (isnan(number))
        return digits;
    if (size >= 1e19L || (size < 1000 && size != floorl(size))) {
        g_ascii_formatd(digits.text, sizeof digits.text, size < 1 ? "%.3g" : "%.4g", (double)number);
        return digits;
    }
    char plain[24], *out = digits.text + (number < 0);
    int length = snprintf(plain, sizeof plain, "%llu", (unsigned long long)roundl(size));
    for (int i = 0; i < length; i++) {
        if (i && (length - i) % 3 == 0)
            *out++ = ',';
        *out++ = plain[i];
    }
    return digits;
}

struct digits percent_of(double part, double whole)
{
    struct digits digits = {"-"};
    if (whole > 0) {
        double percent = 100 * part / whole;
        g_ascii_formatd(digits.text, sizeof digits.text, fabs(percent) < 1e6 ? "%.1f" : "%.2g", percent);
        g_strlcat(digits.text, "%", sizeof digits.text);
    }
    return digits;
}
