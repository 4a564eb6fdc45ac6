/* Our own spelling of numbers, against the C library's. */
#include "support/support.h"
#include "text/spell.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static void check_number(uint64_t number)
{
    char ours[2 * SPELL_SLACK], theirs[32];
    *spell_number(ours, number) = '\0';
    snprintf(theirs, sizeof theirs, "%" PRIu64, number);
    assert_string_equal(ours, theirs);
}

static void whole_numbers_are_as_printf_gives_them(UNUSED void **state)
{
    struct rng rng = {1};
    for (uint64_t power = 1, digits = 1; digits <= 20; digits++, power *= 10) {
        check_number(power - 1);
        check_number(power);
    }
    check_number(UINT64_MAX);
    for (int i = 0; i < 200000; i++)
        check_number(rng_next(&rng) >> i % 64);
}

static int significant_digits(const char *text)
{
    int count = 0;
    for (text += strspn(text, "-0."); *text && *text != 'e'; text++)
        count += *text != '.';
    return count;
}

static void check_double(double value)
{
    char ours[2 * SPELL_SLACK], shorter[400];
    *spell_double(ours, value) = '\0';
    if (strtod(ours, NULL) != value)
        fail_msg("%a is spelt %s", value, ours);
    if (value == floor(value) || fabs(value) < 0x1p-49 || significant_digits(ours) < 2)
        return;
    snprintf(shorter, sizeof shorter, "%.*g", significant_digits(ours) - 1, value);
    if (strtod(shorter, NULL) == value)
        fail_msg("%s is longer than %s", ours, shorter);
}

static void doubles_read_back_exactly_from_the_fewest_digits(UNUSED void **state)
{
    struct rng rng = {2};
    for (int exponent = -1074; exponent < 1024; exponent++) {
        check_double(ldexp(1, exponent));
        check_double(nextafter(ldexp(1, exponent), 0));
    }
    for (int i = 0; i < 100000; i++) {
        check_double(ldexp((double)(rng_next(&rng) >> 11), i % 130 - 120));
        check_double((double)i * -0.01);
        check_double((double)i / 1000);
    }
}

static void doubles_look_as_people_write_them(UNUSED void **state)
{
    static const struct {
        double value;
        const char *text;
    } cases[] = {{0, "0"},
                 {-0.0, "-0"},
                 {42, "42"},
                 {-2.5, "-2.5"},
                 {0.001, "0.001"},
                 {1.5e-7, "1.5e-7"},
                 {1e300, "1e+300"},
                 {NAN, "nan"},
                 {-INFINITY, "-inf"},
                 {0.1 + 0.2, "0.30000000000000004"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        char text[2 * SPELL_SLACK];
        *spell_double(text, cases[i].value) = '\0';
        assert_string_equal(text, cases[i].text);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(whole_numbers_are_as_printf_gives_them),
        TEST(doubles_read_back_exactly_from_the_fewest_digits),
        TEST(doubles_look_as_people_write_them),
    };
    return RUN_TESTS(tests);
}
