/* How often the gate is right about the bundled models. Each trial draws its seeds from a pool of real runs,
 * which is read only once. */
#include <string.h>

#include "command/command.h"
#include "command/diff/replicates.h"
#include "summary/read_json.h"
#include "support/support.h"

enum { MOST_RUNS = 40, SIDE = 5 };

struct trial {
    const GPtrArray *pools[2];
    size_t counts[2];
    const char *threshold, *figure;
    bool shares_seeds;
};

static GPtrArray *run_seeds(unsigned count, const char *model, const char *flag)
{
    GPtrArray *pool = g_ptr_array_new_with_free_func((GDestroyNotify)summary_free);
    for (unsigned seed = 1; seed <= count; seed++) {
        assert_status(RUN(build_path(textf("models/%s", model)), textf("--seed=%u", seed),
                          "--stats-file=run.json", flag),
                      0);
        size_t size;
        const char *text = file_read("run.json", &size);
        g_ptr_array_add(pool, summary_parse(text, size, &summary_schema, NULL));
        assert_non_null(pool->pdata[seed - 1]);
    }
    return pool;
}

static int judge(const struct trial *trial, struct rng *rng, GString *text)
{
    guint seeds[MOST_RUNS] = {0}, pool_size = MIN(trial->pools[0]->len, trial->pools[1]->len);
    for (guint i = 0; i < pool_size; i++) {
        uint64_t other = rng_below(rng, i + 1);
        seeds[i] = seeds[other];
        seeds[other] = i;
    }
    const char *files[2 * SIDE];
    g_autoptr(GPtrArray) runs = g_ptr_array_new();
    for (size_t side = 0; side < 2; side++) {
        for (size_t i = 0; i < trial->counts[side]; i++) {
            files[runs->len] = "run.json";
            g_ptr_array_add(runs, trial->pools[side]->pdata[seeds[trial->shares_seeds ? i : runs->len]]);
        }
    }
    struct gate gate;
    assert_true(gate_set_threshold(&gate, trial->threshold, NULL));
    assert_true(selection_init(&gate.selection, NULL, trial->figure, NULL));
    int status = judge_replicates(&(struct printer){.text = text}, files, runs, trial->counts[0],
                                  &(struct key_flags){0}, &gate, NULL);
    selection_clear(&gate.selection);
    assert_int_not_equal(status, STATUS_ERROR);
    return status;
}

static int count_failures(int trials, struct trial trial)
{
    struct rng rng = {7};
    int failures = 0;
    for (int i = 0; i < trials; i++) {
        g_autoptr(GString) text = g_string_new(NULL);
        failures += judge(&trial, &rng, text) == STATUS_NEGATIVE;
    }
    print_message("%d of %d trials failed the gate\n", failures, trials);
    return failures;
}

/* With no threshold, which is the gate that is easiest to trip. */
static void assert_equal_sides_pass(const GPtrArray *pool, size_t in_a, size_t in_b)
{
    assert_in_range(count_failures(100, (struct trial){.pools = {pool, pool}, .counts = {in_a, in_b}}), 0, 5);
}

static void the_mesh_passes_against_itself_and_fails_with_a_memory_10_percent_slower(UNUSED void **state)
{
    g_autoptr(GPtrArray) usual = run_seeds(MOST_RUNS, "mesh", "--service=10");
    g_autoptr(GPtrArray) slower = run_seeds(15, "mesh", "--service=11");
    assert_equal_sides_pass(usual, SIDE, SIDE);
    struct trial planted = {.pools = {usual, slower}, .counts = {SIDE, SIDE}, .threshold = "5"};
    assert_int_equal(count_failures(10, planted), 10);
    planted.figure = "lifetime.mean";
    planted.shares_seeds = true;
    planted.threshold = "+5";
    assert_int_equal(count_failures(10, planted), 10);
    planted.threshold = "-5";
    assert_int_equal(count_failures(10, planted), 0);
}

static void scale_mean_lifetimes(GPtrArray *pool, double factor)
{
    for (guint i = 0; i < pool->len; i++)
        FOR_EACH_ITEM (struct kind_row, kind, ((struct summary *)pool->pdata[i])->kinds)
            kind->figures.lifetime.mean *= factor;
}

static void ten_percent_more_latency_is_found_among_thousands_of_unchanged_figures(UNUSED void **state)
{
    g_autoptr(GPtrArray) usual = run_seeds(12, "mesh", "--interval=48");
    g_autoptr(GPtrArray) slower = run_seeds(12, "mesh", "--interval=48");
    scale_mean_lifetimes(slower, 1.1);
    struct trial planted = {.pools = {usual, slower}, .counts = {SIDE, SIDE}, .threshold = "5"};
    assert_int_equal(count_failures(10, planted), 10);
}

static void the_cpu_and_the_ring_pass_against_themselves(UNUSED void **state)
{
    g_autoptr(GPtrArray) cpu = run_seeds(MOST_RUNS, "cpu", NULL);
    g_autoptr(GPtrArray) ring = run_seeds(MOST_RUNS, "ring", "--bubble");
    assert_equal_sides_pass(cpu, SIDE, SIDE);
    assert_equal_sides_pass(ring, SIDE, SIDE);
    assert_equal_sides_pass(ring, SIDE, 1);
}

/* The mean over the runs of a kind's mean lifetime. */
static double mean_lifetime(const GPtrArray *pool, const char *name)
{
    double sum = 0;
    for (guint i = 0; i < pool->len; i++)
        FOR_EACH_ITEM (const struct kind_row, kind, ((const struct summary *)pool->pdata[i])->kinds)
            sum += strcmp(kind->name, name) ? 0 : kind->figures.lifetime.mean;
    return sum / pool->len;
}

static void assert_parts_add_up(const char *text, const char *kind, double change)
{
    const char *heading = strstr(text, textf("Where the mean lifetime of %s changed", kind));
    assert_non_null(heading);
    g_auto(GStrv) lines = g_strsplit(heading, "\n", -1);
    double parts = 0;
    char **line = lines + 2;
    for (; !g_str_has_suffix(*line, "in all"); line++)
        parts += g_ascii_strtod(*line + 28, NULL);
    double total = g_ascii_strtod(*line + 28, NULL);
    assert_true(line > lines + 3);
    assert_true(fabs(parts - total) < 1e-9);
    assert_true(fabs(total - change) <= 0.005 * fabs(change));
}

static void the_parts_of_a_change_in_latency_add_up(UNUSED void **state)
{
    struct rng rng = {3};
    g_autoptr(GPtrArray) before = run_seeds(3, "mesh", "--interval=100");
    for (int i = 0; i < 4; i++) {
        const char *flag = textf("--%s=%d", i % 2 ? "latency" : "service", 15 + (int)rng_below(&rng, 30));
        g_autoptr(GPtrArray) after = run_seeds(3, "mesh", flag);
        g_autoptr(GString) text = g_string_new(NULL);
        judge(&(struct trial){{before, after}, {3, 3}, NULL, "lifetime.mean", true}, &rng, text);
        assert_parts_add_up(text->str, "read", mean_lifetime(after, "read") - mean_lifetime(before, "read"));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_mesh_passes_against_itself_and_fails_with_a_memory_10_percent_slower),
        TEST(ten_percent_more_latency_is_found_among_thousands_of_unchanged_figures),
        TEST(the_cpu_and_the_ring_pass_against_themselves),
        TEST(the_parts_of_a_change_in_latency_add_up),
    };
    return RUN_TESTS(tests);
}
