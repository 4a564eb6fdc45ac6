#include "command/shared/student.h"

#include <glib.h>
#include <math.h>

/* Welford's way, in which equal values have exactly their own mean and no spread. */
struct moments moments_of(const long double *values, size_t count)
{
    struct moments moments = {0};
    for (size_t i = 0; i < count; i++) {
        if (isnan(values[i]))
            continue;
        long double distance = values[i] - moments.mean;
        moments.mean += distance / (long double)++moments.count;
        moments.squares += distance * (values[i] - moments.mean);
    }
    if (!moments.count)
        moments.mean = NAN;
    return moments;
}

/* The chance that |t| is below sqrt(freedom) * tan(angle). For a whole `freedom` the series is finite. */
static double chance_within(double angle, size_t freedom)
{
    double cosine = cos(angle), term = freedom % 2 ? cosine : 1, sum = 0;
    for (size_t power = freedom % 2; power + 2 <= freedom; power += 2) {
        sum += term;
        term *= cosine * cosine * (double)(power + 1) / (double)(power + 2);
    }
    return freedom % 2 ? (angle + sin(angle) * sum) / G_PI_2 : sin(angle) * sum;
}

double student_limit(double chance, size_t freedom)
{
    double low = 0, high = G_PI_2;
    for (int step = 0; step < 52; step++) {
        double middle = (low + high) / 2;
        if (1 - chance_within(middle, freedom) > chance)
            low = middle;
        else
            high = middle;
    }
    return sqrt((double)freedom) * tan(high);
}

double margin_of_mean(struct moments moments)
{
    if (moments.count < 2)
        return NAN;
    size_t freedom = moments.count - 1;
    return student_limit(0.05, freedom) * sqrt((double)moments.squares / (double)(freedom * moments.count));
}
