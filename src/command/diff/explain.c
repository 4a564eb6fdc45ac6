#include "command/diff/explain.h"

#include <string.h>

#include "command/shared/run_keys.h"

enum { LISTED_PARTS = 6 };
/* An entity with this share of all the movement is not pooled with those that are named like it. */
#define NOTABLE_SHARE 0.15
/* A part with less than this share of the largest needs no row. */
#define NEGLIGIBLE_SHARE 0.01

struct part {
    const char *path, *pattern; /* of the first entity; of them all */
    guint entities;
    double ticks[2]; /* in each side's mean lifetime */
};

static double rise_of(const struct part *part)
{
    return part->ticks[1] - part->ticks[0];
}

static int largest_first(gconstpointer a, gconstpointer b)
{
    double first = fabs(rise_of(a)), second = fabs(rise_of(b));
    return first != second ? (first < second) - (first > second) : by_first_name(a, b);
}

static void absorb(struct part *whole, const struct part *part)
{
    whole->entities += part->entities;
    whole->ticks[0] += part->ticks[0];
    whole->ticks[1] += part->ticks[1];
}

/* `places` gives each pattern's index in `parts`, plus 1. The pointer lasts until the next call. */
static struct part *part_for(GArray *parts, GHashTable *places, const char *path, const char *pattern)
{
    guint place = GPOINTER_TO_UINT(g_hash_table_lookup(places, pattern));
    if (!place) {
        g_array_append_vals(parts, &(struct part){.path = path, .pattern = pattern}, 1);
        place = parts->len;
        g_hash_table_insert(places, (gpointer)pattern, GUINT_TO_POINTER(place));
    }
    return ITEM(parts, struct part, place - 1);
}

/* NULL unless some object of the kind has a lifetime. */
static const struct kind_row *find_kind(const struct summary *summary, const char *name)
{
    FOR_EACH_ITEM (const struct kind_row, kind, summary->kinds)
        if (!strcmp(kind->name, name) && kind->figures.lifetime.count)
            return kind;
    return NULL;
}

/* Each run weighs the same, as it does in the side's mean. */
static bool add_side(GArray *parts, GHashTable *places, const struct sides *sides, size_t side,
                     const char *name)
{
    const struct summary *const *runs = sides->runs + side_start(sides, side);
    double run_count = 0;
    for (size_t i = 0; i < sides->counts[side]; i++)
        run_count += find_kind(runs[i], name) != NULL;
    for (size_t i = 0; i < sides->counts[side]; i++) {
        const struct kind_row *kind = find_kind(runs[i], name);
        if (!kind)
            continue;
        if (!kind->breakdown && kind->figures.lifetime.total)
            return false;
        FOR_EACH_ITEM (const struct time_row, row, kind->breakdown) {
            struct part *part = part_for(parts, places, row->path, row->path);
            part->entities = 1;
            part->ticks[side] += (double)row->ticks / (double)kind->figures.lifetime.count / run_count;
        }
    }
    return run_count > 0;
}

/* Sixteen queues that each gain a little are one finding. */
static GArray *pool_namesakes(const GArray *parts, GStringChunk *strings)
{
    double movement = 0;
    FOR_EACH_ITEM (const struct part, part, parts)
        movement += fabs(rise_of(part));
    GArray *pools = g_array_new(false, false, sizeof(struct part));
    g_autoptr(GHashTable) places = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH_ITEM (const struct part, part, parts) {
        g_autofree char *masked = mask_numbers(part->path);
        bool is_notable = fabs(rise_of(part)) >= NOTABLE_SHARE * movement;
        const char *pattern = is_notable ? part->path : g_string_chunk_insert_const(strings, masked);
        absorb(part_for(pools, places, part->path, pattern), part);
    }
    return pools;
}

/* Rounds running sums rather than parts, so that the changes add up as they are printed. */
struct ledger {
    int decimals;
    struct part sum;
};

static double rounded(const struct ledger *ledger, double ticks)
{
    double scale = pow(10, ledger->decimals);
    return round(ticks * scale) / scale;
}

static void print_amounts(struct printer *printer, const struct ledger *ledger, double before, double after,
                          double rise)
{
    const double amounts[] = {before, after, rise};
    for (size_t i = 0; i < G_N_ELEMENTS(amounts); i++) {
        char format[8], text[G_ASCII_DTOSTR_BUF_SIZE];
        g_snprintf(format, sizeof format, "%%%s.%df", i == 2 ? "+" : "", ledger->decimals);
        print_to(printer, "%*s ", i == 2 ? 9 : 13,
                 g_ascii_formatd(text, sizeof text, format, amounts[i] + 0.0));
    }
    print_to(printer, " ");
}

static void print_part(struct printer *printer, struct ledger *ledger, const struct part *part)
{
    double earlier = rounded(ledger, rise_of(&ledger->sum));
    absorb(&ledger->sum, part);
    print_amounts(printer, ledger, part->ticks[0], part->ticks[1],
                  rounded(ledger, rise_of(&ledger->sum)) - earlier);
    const char *name = part->entities > 1 || !part->path ? part->pattern : part->path;
    print_name(printer, *name ? name : "in no entity");
    if (part->entities > 1)
        print_to(printer, " (%s places)", NUMBER(part->entities));
    print_to(printer, "\n");
}

static void print_parts(struct printer *printer, const GArray *parts, bool in_full)
{
    double largest = fabs(rise_of(ITEM(parts, struct part, 0)));
    struct ledger ledger = {.decimals = largest > 0 ? CLAMP(2 - (int)floor(log10(largest)), 0, 6) : 0};
    struct part rest = {.pattern = "elsewhere"};
    for (guint i = 0; i < parts->len; i++) {
        const struct part *part = ITEM(parts, struct part, i);
        double size = fabs(rise_of(part));
        if (in_full ? size > 0 : i < LISTED_PARTS && size > NEGLIGIBLE_SHARE * largest)
            print_part(printer, &ledger, part);
        else
            absorb(&rest, part);
    }
    if (rest.entities)
        print_part(printer, &ledger, &rest);
    print_amounts(printer, &ledger, ledger.sum.ticks[0], ledger.sum.ticks[1],
                  rounded(&ledger, rise_of(&ledger.sum)));
    print_to(printer, "in all\n");
}

void explain_lifetime(struct printer *printer, const struct sides *sides, const char *kind, bool in_full)
{
    g_autoptr(GArray) entities = g_array_new(false, false, sizeof(struct part));
    g_autoptr(GHashTable) places = g_hash_table_new(g_str_hash, g_str_equal);
    if (!add_side(entities, places, sides, 0, kind) || !add_side(entities, places, sides, 1, kind) ||
        !entities->len)
        return;
    g_autoptr(GStringChunk) strings = g_string_chunk_new(4096);
    g_autoptr(GArray) parts = in_full ? g_array_ref(entities) : pool_namesakes(entities, strings);
    g_array_sort(parts, largest_first);
    print_to(printer, "\nWhere the mean lifetime of ");
    print_name(printer, kind);
    print_to(printer, " changed, in ticks:\n%13s %13s %9s\n", "A", "B", "change");
    print_parts(printer, parts, in_full);
}
