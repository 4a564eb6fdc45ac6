#include "command/compare/columns.h"

#include <string.h>

#include "base/errors.h"

#define DEFAULT_FIGURES "^(ticks|kinds\\.(dropped|throughput|lifetime\\.(mean|p99)))$"
#define TIME_FIGURES "^(from|until)$|ticks$|(residence|lifetime|duration)\\.(?!count)"
#define FIGURES_IN_OWN_UNIT "^monitors\\.(samples\\.)?(min|max|mean|last|increase|p50|p99)$"

static const struct {
    const char *key, *title;
} plain_titles[] = {
    {LATENCY_KEY, "mean latency"},  {"kinds.lifetime.p99", "p99 latency"},
    {THROUGHPUT_KEY, "throughput"}, {"kinds.dropped", "dropped"},
    {"ticks", "run length"},
};

/* One run's figures, on their way into the columns. */
struct intake {
    struct columns *columns;
    const struct run *run;
    guint place;
};

static void free_column(gpointer data)
{
    struct column *column = data;
    g_free(column->title);
    g_free(column->path);
    g_free(column->key);
    g_free(column->unit);
    g_free(column->values);
    g_free(column);
}

bool columns_init(struct columns *columns, size_t run_count, const char *filter, const char *figure,
                  GError **error)
{
    *columns =
        (struct columns){.list = g_ptr_array_new(),
                         .by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_column),
                         .weights = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                         .is_default = !filter && !figure,
                         .run_count = run_count};
    return selection_init(&columns->selection, filter, columns->is_default ? DEFAULT_FIGURES : figure, error);
}

void columns_clear(struct columns *columns)
{
    g_ptr_array_unref(columns->list);
    g_hash_table_unref(columns->by_name);
    g_hash_table_unref(columns->weights);
    selection_clear(&columns->selection);
}

/* Past the end for a key that has no plain title. */
static size_t rank_of(const char *key)
{
    size_t rank = 0;
    while (rank < G_N_ELEMENTS(plain_titles) && strcmp(plain_titles[rank].key, key) != 0)
        rank++;
    return rank;
}

static char *title_of(const struct figure *figure)
{
    size_t rank = rank_of(figure->key);
    bool is_plain = rank < G_N_ELEMENTS(plain_titles);
    const char *path = figure->path + (is_plain && *figure->path ? strlen(KIND_PREFIX) : 0);
    return g_strconcat(path, *path ? " " : "", is_plain ? plain_titles[rank].title : figure->key,
                       figure->name ? " " : NULL, figure->name, NULL);
}

static struct column *column_new(const struct columns *columns, const struct figure *figure)
{
    const char *key = figure->key;
    struct column *column = g_new(struct column, 1);
    *column = (struct column){
        .title = title_of(figure),
        .path = g_strdup(figure->path),
        .key = g_strdup(key),
        .unit = g_strdup(*figure->unit && g_regex_match_simple(FIGURES_IN_OWN_UNIT, key, 0, 0) ? figure->unit
                                                                                               : ""),
        .dimension = g_str_has_suffix(key, "throughput")             ? DIMENSION_RATE
                     : g_regex_match_simple(TIME_FIGURES, key, 0, 0) ? DIMENSION_TIME
                                                                     : DIMENSION_NONE,
        .is_tally = figure_is_tally(figure),
        .arrival = g_hash_table_size(columns->by_name),
        .values = g_new(long double, columns->run_count)};
    for (size_t i = 0; i < columns->run_count; i++)
        column->values[i] = NAN;
    return column;
}

static void take_value(const struct intake *intake, const struct figure *figure, long double value)
{
    g_autofree char *name =
        g_strdup_printf("%zu %zu %s%s%s %s", strlen(figure->path), strlen(figure->unit), figure->path,
                        figure->unit, figure->key, figure->name ? figure->name : "");
    struct column *column = g_hash_table_lookup(intake->columns->by_name, name);
    if (!column) {
        column = column_new(intake->columns, figure);
        g_hash_table_insert(intake->columns->by_name, g_steal_pointer(&name), column);
    }
    double nanoseconds = intake->run->tick_nanoseconds;
    if (nanoseconds > 0 && column->dimension != DIMENSION_NONE)
        value *= column->dimension == DIMENSION_TIME ? nanoseconds : 1e9 / nanoseconds;
    column->values[intake->place] = value;
}

static void take_figure(const struct figure *figure, void *intake)
{
    if (figure->field && figure->field->type != FIELD_TEXT)
        take_value(intake, figure, figure->values[0]);
}

static void take_kind(const struct intake *intake, const struct kind_row *kind, uint64_t ticks)
{
    g_autofree char *path = g_strconcat(KIND_PREFIX, *kind->name ? kind->name : "\"\"", NULL);
    /* One that began before the window has no lifetime, but it did finish in it. */
    long double finished = (long double)kind->figures.lifetime.count + (long double)kind->figures.incomplete;
    if (selection_takes(&intake->columns->selection, path, THROUGHPUT_KEY))
        take_value(intake, &(struct figure){.path = path, .key = THROUGHPUT_KEY, .unit = ""},
                   ticks ? finished / (long double)ticks : NAN);
    double *weight = g_hash_table_lookup(intake->columns->weights, path);
    if (!weight) {
        weight = g_new0(double, 1);
        g_hash_table_insert(intake->columns->weights, g_steal_pointer(&path), weight);
    }
    *weight += (double)kind->figures.lifetime.total;
}

void columns_add_run(struct columns *columns, const struct summary *summary, const struct run *run,
                     guint place)
{
    struct intake intake = {columns, run, place};
    g_autoptr(GStringChunk) strings = g_string_chunk_new(4096);
    walk_figures(&summary, 1, &columns->selection, strings, take_figure, &intake);
    FOR_EACH_ITEM (const struct kind_row, kind, summary->kinds)
        take_kind(&intake, kind, summary->ticks);
}

static bool says_something(const struct columns *columns, const struct column *column)
{
    for (size_t i = 0; i < columns->run_count; i++)
        if (!isnan(column->values[i]) && (column->values[i] != 0 || !columns->is_default || !*column->path))
            return true;
    return false;
}

static int weightiest_first(gconstpointer a, gconstpointer b)
{
    const struct column *first = *(const struct column *const *)a, *second = *(const struct column *const *)b;
    if (first->weight != second->weight)
        return first->weight < second->weight ? 1 : -1;
    int order = compare_names(first->path, second->path);
    order = order ? order : compare_counts(rank_of(first->key), rank_of(second->key));
    return order ? order : compare_counts(first->arrival, second->arrival);
}

bool columns_finish(struct columns *columns, GError **error)
{
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, columns->by_name);
    for (gpointer value; g_hash_table_iter_next(&iterator, NULL, &value);) {
        struct column *column = value;
        const double *weight = g_hash_table_lookup(columns->weights, column->path);
        column->weight = weight ? *weight : 0;
        if (says_something(columns, column))
            g_ptr_array_add(columns->list, column);
    }
    g_ptr_array_sort(columns->list, weightiest_first);
    return columns->list->len || fail(error, "--filter and --figure match no figure of any run");
}
