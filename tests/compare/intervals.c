/* Means and Student's t, against printed tables, an integral and random samples. */
#include <math.h>

#include "command/shared/student.h"
#include "support/support.h"

static void assert_near(double found, double expected, double tolerance)
{
    if (!(fabs(found - expected) <= tolerance * fabs(expected)))
        fail_msg("found %.9g, expected %.9g", found, expected);
}

static void limits_match_the_tables(UNUSED void **state)
{
    static const struct {
        double chance;
        size_t freedom;
        double t;
    } table[] = {{0.05, 1, 12.706}, {0.05, 2, 4.303},  {0.05, 4, 2.776},   {0.05, 9, 2.262},
                 {0.01, 5, 4.032},  {0.001, 8, 5.041}, {0.05, 120, 1.980}, {0.001, 30, 3.646}};
    for (size_t i = 0; i < G_N_ELEMENTS(table); i++)
        assert_near(student_limit(table[i].chance, table[i].freedom), table[i].t, 3e-4);
}

/* Integrates the density over u = limit / t, which turns the tail into the stretch from 0 to 1. */
static double chance_beyond(double limit, double freedom)
{
    enum { STEPS = 20000 };
    double sum = 0;
    for (int i = 0; i < STEPS; i++) {
        double u = (i + 0.5) / STEPS, t = limit / u;
        sum += pow(1 + t * t / freedom, -(freedom + 1) / 2) * t / u / STEPS;
    }
    return 2 * sum * exp(lgamma((freedom + 1) / 2) - lgamma(freedom / 2)) / sqrt(freedom * G_PI);
}

static void limits_hold_far_out_in_the_tail(UNUSED void **state)
{
    struct rng rng = {1};
    for (int i = 0; i < 100; i++) {
        size_t freedom = 1 + rng_below(&rng, 60);
        double chance = pow(10, -1 - (double)rng_below(&rng, 900) / 100);
        assert_near(chance_beyond(student_limit(chance, freedom), (double)freedom), chance, 1e-3);
    }
}

static double normal(struct rng *rng)
{
    double radius = (double)(1 + rng_below(rng, 1 << 30)) / (1 << 30);
    return sqrt(-2 * log(radius)) * cos(2 * G_PI * (double)rng_below(rng, 1 << 30) / (1 << 30));
}

static void an_interval_holds_the_true_mean_19_times_in_20(UNUSED void **state)
{
    enum { TRIALS = 4000 };
    struct rng rng = {2};
    for (size_t count = 2; count <= 8; count += 3) {
        int held = 0;
        for (int trial = 0; trial < TRIALS; trial++) {
            long double values[8];
            for (size_t i = 0; i < count; i++)
                values[i] = 1e12 + 7 * normal(&rng);
            struct moments moments = moments_of(values, count);
            held += fabsl(moments.mean - 1e12) <= margin_of_mean(moments);
        }
        assert_near((double)held / TRIALS, 0.95, 0.012);
    }
}

static void missing_values_are_left_out(UNUSED void **state)
{
    struct moments moments = moments_of((const long double[]){NAN, 0.1L, 0.1L, NAN, 0.1L}, 5);
    assert_int_equal(moments.count, 3);
    assert_true(moments.mean == 0.1L && margin_of_mean(moments) == 0);
    assert_true(isnan(margin_of_mean(moments_of((const long double[]){4, NAN}, 2))));
    assert_true(isnan(moments_of((const long double[]){NAN}, 1).mean));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(limits_match_the_tables),
        TEST(limits_hold_far_out_in_the_tail),
        TEST(an_interval_holds_the_true_mean_19_times_in_20),
        TEST(missing_values_are_left_out),
    };
    return RUN_TESTS(tests);
}
