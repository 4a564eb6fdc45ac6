/* The three ways to show a summary: for a terminal, as JSON and as HTML. */
#ifndef SUMMARY_VIEW_H
#define SUMMARY_VIEW_H

#include "base/file.h"
#include "base/regex.h"
#include "summary/summary.h"

enum view_format { FORMAT_TEXT, FORMAT_JSON, FORMAT_HTML };

enum sort_key {
    SORT_AUTOMATIC,
    SORT_BLAME,
    SORT_BLOCKED,
    SORT_OCCUPANCY,
    SORT_ENTERED,
    SORT_BYTES,
    SORT_RESIDENCE,
    SORT_P99,
    SORT_FULL,
    SORT_BUSY,
    SORT_NAME,
};

#define SORT_KEY_NAMES "blame, blocked, occupancy, entered, bytes, residence, p99, full, busy or name"

/* All but the format shape only the terminal's view. */
struct view {
    enum view_format format;
    enum sort_key sort;
    uint64_t depth, limit;
    GRegex *filter; /* or NULL */
    struct regex_memory *filter_memory;
    bool is_shaped; /* any but the format has been set */
    /* The words that give `simtrack open` this run, quoted for a shell; or NULL if it was not recorded. */
    char *recording;
};

/* The defaults, with the format that the file's name asks for. */
struct view view_for_file(const char *path);
/* Prints a warning if the file's name suggests another format. */
void view_warn_of_name(enum view_format format, const char *path);
/* Whether it is "format", "also", "sort", "depth", "limit" or "match". */
bool view_has_option(const char *option);
/* Sets such an option from a user's text. NULL changes nothing. */
bool view_set(struct view *view, const char *option, const char *value, GError **error);
void view_clear(struct view *view);
/* For advice that is to be pasted. The list ends with NULL. The caller frees the result. */
char *words_for_shell(const char *const *words);
/* Replaces the contents of a claimed file. Returns 0 or an errno value. */
int view_write(const struct view *view, const struct summary *summary, struct output_file *file);

/* ---- For the views themselves, and for `simtrack diff` */

struct printer {
    GString *text; /* not yet written */
    struct output_file *file;
    long double tick_seconds; /* 0 if times are to be bare ticks */
    bool ticks_are_no_cycles; /* so bare ones must not be called so */
};

/* Empties a claimed file, and writes what `print` prints. Returns 0 or an errno value. */
int print_into_file(struct output_file *file, void (*print)(struct printer *printer, const void *data),
                    const void *data);
void print_to(struct printer *printer, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* With control characters escaped, so that a name cannot steer a terminal. */
void print_name(struct printer *printer, const char *name);
/* Writes the text out once there is enough of it, so that a large view takes little memory. */
void printer_drain(struct printer *printer);

struct digits {
    char text[48];
};

/* Whole numbers in full, with commas; others to about four digits; NaN as "-". The same in any locale. */
struct digits digits_of(long double number);
struct digits percent_of(double part, double whole);
#define NUMBER(number) (digits_of((long double)(number)).text)
#define PERCENT(part, whole) (percent_of((double)(part), (double)(whole)).text)

/* ---- For the terminal's view */

#define SCREEN_WIDTH 100

/* Makes the four below use the summary's time unit. */
void printer_use_unit(struct printer *printer, const char *time_unit);
/* A length of time. In a table it has no unit if a tick has no length. */
struct digits time_of(const struct printer *printer, long double ticks, bool in_table);
/* With the digits that tell it from the next tick. */
struct digits moment_of(const struct printer *printer, uint64_t tick);
/* Per second, or per tick if that has no length. */
struct digits rate_of(const struct printer *printer, double per_tick);
struct digits bandwidth_of(const struct printer *printer, double bytes_per_tick);
/* As digits_of, but with no exponent for one that is near 0. */
struct digits level_of(double level);
/* These use the `printer` that is in scope. */
#define TIME(ticks) (time_of(printer, (long double)(ticks), true).text)
#define DURATION(ticks) (time_of(printer, (long double)(ticks), false).text)
#define MOMENT(tick) (moment_of(printer, tick).text)

/* Escaped, and broken between words to fit the screen. Lines after the first are indented by `indent`. */
void print_wrapped(struct printer *printer, int indent, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* For the root, whose path is empty. */
const char *path_or_root(const char *path);
bool view_shows(const struct view *view, const char *path);
/* How many of `count` findings to list: `usual`, unless the view has no limit. */
guint view_listed(const struct view *view, guint count, guint usual);
/* The stay that an object which never ended entered last and is still in; or NULL. */
const struct hop_row *journey_holder(const struct journey_row *journey);
/* Those that have a breakdown, as pointers, with the most time in all first. */
GPtrArray *kinds_by_time(const struct summary *summary);

/* The stay with the most own time over what is usual there; or NULL. */
const struct hop_row *journey_worst_hop(const struct journey_row *journey);
/* The one to point at: the holder of an object that is still somewhere, or else its worst; or NULL. */
const struct hop_row *journey_marked_hop(const struct journey_row *journey);
/* `recording` is as in a view. The caller frees the result. */
char *journey_open_command(const struct journey_row *journey, const char *recording);
/* Appends " for A or B", or nothing. */
void describe_targets(GString *text, const struct member_row *member);

struct finding {
    const char *topic;
    char *text;
    GArray *parts; /* of char *: the text in pieces, of which every second is a path */
};

/* Of struct finding, the gravest first. */
GArray *list_findings(const struct printer *printer, const struct summary *summary);

typedef void view_part(struct printer *printer, const struct view *view, const struct summary *summary);
view_part print_text, print_findings, print_first_breakdown, print_other_breakdowns, print_classes,
    print_cycles, print_stuck, print_slowest, print_series, print_tree, print_tables;
/* `for_page` leaves out what is zero or empty, and is safe inside a script element. */
void print_json(struct printer *printer, const struct summary *summary, bool for_page);
/* The same, for a page, of any struct that has a schema. */
void print_page_data(struct printer *printer, const void *data, const struct schema *schema);
void print_html(struct printer *printer, const struct view *view, const struct summary *summary);

#endif
