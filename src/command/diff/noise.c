/* A t-test for each figure, which shares one small chance of a false alarm with all the others. A few runs
 * often agree by luck in a figure that takes few values, so their own scatter is never all that is asked. */
#include "command/diff/noise.h"

#include <string.h>

#include "command/shared/student.h"

#define ROUNDING 1e-12
/* Half of the step of a whole number, and of the histogram that percentiles come from. */
#define HALF_STEP 0.5
#define HALF_BIN 0.01
#define FALSE_ALARM_CHANCE 0.02
/* The share of that chance for TEST_BASELINE, which is only for gross changes. */
#define BASELINE_SHARE 0.05

/* Whose scatter a change is held against. */
enum test {
    TEST_POOLED,   /* both sides' */
    TEST_PAIRED,   /* that of the differences, seed by seed */
    TEST_BASELINE, /* A's alone, so that a B which has become erratic cannot hide in its own */
    TEST_COUNT
};
enum tier { TIER_HEADLINE, TIER_DETAIL, TIER_COUNT };

/* The same figure, at all the nodes where it has about the same size. */
struct peers {
    double variances[TEST_COUNT];
    size_t counts[TEST_COUNT];
};

struct scatter {
    double variances[TEST_COUNT]; /* of one run's value */
    size_t freedom[TEST_COUNT];   /* 0 if that test cannot be made */
    size_t counts[2];
    double least_deviation;
    const struct peers *peers; /* or NULL */
    enum tier tier;
    bool is_declared;
};

struct noise {
    const struct sides *sides;
    bool is_one_sided;
    GPtrArray *scatters;
    GHashTable *peers;
    size_t tier_sizes[TIER_COUNT];
    double *limits; /* of t, by freedom, tier and test; 0 until needed */
    long double *differences;
};

struct noise *noise_new(const struct sides *sides, bool is_one_sided)
{
    struct noise *noise = g_new(struct noise, 1);
    size_t total = sides_total(sides);
    *noise = (struct noise){.sides = sides,
                            .is_one_sided = is_one_sided,
                            .scatters = g_ptr_array_new_with_free_func(g_free),
                            .peers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                            .limits = g_new0(double, total *TIER_COUNT *TEST_COUNT),
                            .differences = g_new(long double, total)};
    return noise;
}

void noise_free(struct noise *noise)
{
    g_ptr_array_unref(noise->scatters);
    g_hash_table_unref(noise->peers);
    g_free(noise->limits);
    g_free(noise->differences);
    g_free(noise);
}

bool is_headline(const char *key)
{
    static const char *const headlines[] = {
        "ticks", "error_count", "kinds.count", "kinds.dropped", "kinds.lifetime.mean", "kinds.lifetime.p99",
        NULL};
    return g_strv_contains(headlines, key);
}

/* A mean of durations or samples. If many events give the same one in every run, that is no luck. */
static bool is_mean_of_events(const struct figure *figure)
{
    return (figure->field->flags & FIELD_IF_COUNTED) && !strcmp(figure->field->key, "mean");
}

static double fewest_events(const struct noise *noise, const struct figure *figure)
{
    uint64_t fewest = UINT64_MAX;
    for (size_t i = 0; i < sides_total(noise->sides); i++)
        if (!isnan(figure->values[i]))
            fewest = MIN(fewest, *(const uint64_t *)figure->holders[i]);
    return (double)fewest;
}

/* What the model declares, rather than what befell it: a node, a kind or a capacity. */
static bool is_declared(const struct figure *figure)
{
    return figure->field ? figure->field->type == FIELD_AMOUNT : !figure->name;
}

static bool is_whole(const struct noise *noise, const struct figure *figure)
{
    for (size_t i = 0; i < sides_total(noise->sides); i++)
        if (isgreater(figure->values[i], floorl(figure->values[i])))
            return false;
    return true;
}

/* How far one event could have moved the figure. */
static double least_deviation(const struct noise *noise, const struct figure *figure, double size,
                              bool is_presence)
{
    if (is_declared(figure) || (is_headline(figure->key) && (is_presence || figure_is_tally(figure))))
        return 0;
    if (is_presence)
        return HALF_STEP;
    double step = is_whole(noise, figure) ? HALF_STEP : 0;
    if (!(figure->field->flags & FIELD_IF_COUNTED))
        return step;
    double one_event = size / fewest_events(noise, figure);
    return is_mean_of_events(figure) ? one_event : fmax(one_event, fmax(step, size * HALF_BIN));
}

static const struct peers *join_peers(struct noise *noise, const struct figure *figure, double size,
                                      bool is_presence, const struct scatter *scatter)
{
    if (!is_presence && (scatter->tier == TIER_HEADLINE || is_mean_of_events(figure)))
        return NULL;
    g_autofree char *name = g_strdup_printf("%s %d %d %s", figure->key, is_presence, ilogb(size),
                                            is_presence ? "" : figure->family);
    struct peers *peers = g_hash_table_lookup(noise->peers, name);
    if (!peers) {
        peers = g_new0(struct peers, 1);
        g_hash_table_insert(noise->peers, g_steal_pointer(&name), peers);
    }
    for (enum test test = 0; test < TEST_COUNT; test++) {
        peers->variances[test] += scatter->variances[test];
        peers->counts[test] += scatter->freedom[test] > 0;
    }
    return peers;
}

/* Whether every value of one side lies beyond every value of the other. */
static bool are_apart(const struct sides *sides, const long double *values)
{
    long double least[2] = {INFINITY, INFINITY}, most[2] = {-INFINITY, -INFINITY};
    for (size_t i = 0; i < sides_total(sides); i++) {
        size_t side = i >= sides->counts[0];
        least[side] = fminl(least[side], values[i]);
        most[side] = fmaxl(most[side], values[i]);
    }
    return most[0] < least[1] || most[1] < least[0];
}

static void measure_sides(const struct sides *sides, const long double *values, struct scatter *scatter)
{
    struct moments a = moments_of(values, sides->counts[0]);
    struct moments b = moments_of(values + sides->counts[0], sides->counts[1]);
    scatter->counts[0] = a.count;
    scatter->counts[1] = b.count;
    if (!a.count || !b.count || a.count + b.count < 3)
        return;
    scatter->freedom[TEST_POOLED] = a.count + b.count - 2;
    scatter->variances[TEST_POOLED] = (double)(a.squares + b.squares) / (double)(a.count + b.count - 2);
    /* A rare event in one run of B would exceed any scatter of A. */
    if (a.count < FEWEST_RUNS_FOR_DETAILS || !are_apart(sides, values))
        return;
    scatter->freedom[TEST_BASELINE] = a.count - 1;
    scatter->variances[TEST_BASELINE] = (double)a.squares / (double)(a.count - 1);
}

static void measure_paired(struct noise *noise, const long double *values, struct scatter *scatter)
{
    size_t pairs = noise->sides->counts[0];
    for (size_t i = 0; i < pairs; i++)
        noise->differences[i] = values[pairs + i] - values[i];
    struct moments differences = moments_of(noise->differences, pairs);
    if (differences.count < pairs)
        return;
    scatter->freedom[TEST_PAIRED] = pairs - 1;
    scatter->variances[TEST_PAIRED] = (double)differences.squares / (double)(2 * (pairs - 1));
}

const struct scatter *noise_measure(struct noise *noise, const struct figure *figure,
                                    const long double *values, bool is_presence)
{
    size_t total = sides_total(noise->sides);
    if (moments_of(values, total).squares == 0)
        return NULL;
    double size = 0;
    for (size_t i = 0; i < total; i++)
        size = fmax(size, fabs((double)values[i]));
    struct scatter *scatter = g_new0(struct scatter, 1);
    g_ptr_array_add(noise->scatters, scatter);
    scatter->tier = is_headline(figure->key) ? TIER_HEADLINE : TIER_DETAIL;
    scatter->is_declared = is_declared(figure);
    noise->tier_sizes[scatter->tier]++;
    measure_sides(noise->sides, values, scatter);
    if (noise->sides->is_paired)
        measure_paired(noise, values, scatter);
    scatter->least_deviation = fmax(least_deviation(noise, figure, size, is_presence), size * ROUNDING);
    scatter->peers = join_peers(noise, figure, size, is_presence, scatter);
    return scatter;
}

/* The tiers have equal shares, so that thousands of details do not blunt the test of a few headlines. */
static double limit_of(struct noise *noise, enum tier tier, enum test test, size_t freedom)
{
    double *limit = &noise->limits[(freedom * TIER_COUNT + tier) * TEST_COUNT + test];
    if (*limit == 0) {
        size_t tiers = noise->tier_sizes[TIER_HEADLINE] && noise->tier_sizes[TIER_DETAIL] ? 2 : 1;
        double chance = FALSE_ALARM_CHANCE / (double)(tiers * noise->tier_sizes[tier]);
        chance *=
            test == TEST_BASELINE ? BASELINE_SHARE : (1 - BASELINE_SHARE) / (noise->sides->is_paired ? 2 : 1);
        *limit = student_limit(noise->is_one_sided ? 2 * chance : chance, freedom);
    }
    return *limit;
}

double noise_margin(struct noise *noise, const struct scatter *scatter)
{
    double margin = INFINITY;
    /* Among thousands of details, some rare event always befalls a run or two. */
    bool is_one_of_many =
        scatter->tier == TIER_DETAIL && !scatter->is_declared && noise->tier_sizes[TIER_HEADLINE];
    if (is_one_of_many && MIN(scatter->counts[0], scatter->counts[1]) < FEWEST_RUNS_FOR_DETAILS)
        return margin;
    for (enum test test = 0; test < TEST_COUNT; test++) {
        if (!scatter->freedom[test] || (test == TEST_BASELINE && is_one_of_many))
            continue;
        double variance = fmax(scatter->variances[test], scatter->least_deviation * scatter->least_deviation);
        enum test like = test == TEST_PAIRED ? TEST_PAIRED : TEST_POOLED;
        if (scatter->peers)
            variance = fmax(variance, scatter->peers->variances[like] / (double)scatter->peers->counts[like]);
        double error = sqrt(variance / (double)scatter->counts[0] + variance / (double)scatter->counts[1]);
        margin = fmin(margin, limit_of(noise, scatter->tier, test, scatter->freedom[test]) * error);
    }
    return margin;
}
