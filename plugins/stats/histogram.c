#include "stats/histogram.h"

#include <math.h>

enum { GROWTH = 64, DRAWN_BINS = 32 };

static struct plane *widen(struct plane *old, unsigned bucket)
{
    unsigned block = bucket - bucket % GROWTH;
    unsigned first = old ? MIN(old->first, block) : block;
    unsigned end = MAX(old ? (unsigned)old->first + old->length : 0, block + GROWTH);
    struct plane *plane = g_malloc0(sizeof *plane + (end - first) / 2);
    plane->first = (uint16_t)first;
    plane->length = (uint16_t)(end - first);
    if (old) {
        plane->higher = old->higher;
        memcpy(plane->digits + (old->first - first) / 2, old->digits, old->length / 2);
    }
    return plane;
}

void histogram_add_to_bucket(struct histogram *histogram, unsigned bucket, uint64_t count)
{
    for (struct plane **link = &histogram->lowest; count; link = &(*link)->higher, count >>= 4) {
        struct plane *old = *link;
        if (!old || bucket - old->first >= old->length) {
            *link = widen(old, bucket);
            g_free(old);
        }
        unsigned place = bucket - (*link)->first, shift = place % 2 * 4;
        uint8_t *digits = &(*link)->digits[place / 2];
        count += *digits >> shift & 15U;
        *digits = (uint8_t)((*digits & (0xf0U >> shift)) | (count & 15U) << shift);
    }
}

static void add_totals(struct histogram *into, const struct histogram *from)
{
    into->count += from->count;
    into->sum += from->sum;
    into->max = MAX(into->max, from->max);
    into->inverted_min = MAX(into->inverted_min, from->inverted_min);
}

/* One past the last bucket that a plane can reach. */
static unsigned bucket_limit(const struct histogram *histogram)
{
    return (histogram_bucket(histogram->max) / GROWTH + 1) * GROWTH;
}

static void add_counts(uint64_t *counts, unsigned limit, const struct histogram *from)
{
    uint64_t weight = 1;
    for (const struct plane *plane = from->lowest; plane; plane = plane->higher, weight <<= 4) {
        const uint8_t *digits = plane->digits;
        size_t end = MIN(limit, (unsigned)plane->first + plane->length);
        for (size_t bucket = plane->first; bucket < end; bucket += 2, digits++) {
            counts[bucket] += (*digits & 15U) * weight;
            counts[bucket + 1] += (*digits >> 4) * weight;
        }
    }
}

/* By bucket, up to the limit. */
static uint64_t *counts_of(const struct histogram *histogram)
{
    uint64_t *counts = g_new0(uint64_t, bucket_limit(histogram));
    add_counts(counts, bucket_limit(histogram), histogram);
    return counts;
}

void histogram_merge(struct histogram *into, const struct histogram *from)
{
    add_totals(into, from);
    g_autofree uint64_t *counts = counts_of(from);
    for (unsigned bucket = 0; bucket < bucket_limit(from); bucket++)
        histogram_add_to_bucket(into, bucket, counts[bucket]);
}

void histogram_clear(struct histogram *histogram)
{
    for (struct plane *plane = histogram->lowest, *higher; plane; plane = higher) {
        higher = plane->higher;
        g_free(plane);
    }
    *histogram = (struct histogram){0};
}

/* The least value in this bucket or a later one, kept between the minimum and one past the maximum. */
static uint64_t bucket_start(const struct histogram *histogram, unsigned bucket)
{
    uint128 start = bucket;
    if (bucket > EXACT_BUCKETS) {
        unsigned octave = (bucket - EXACT_BUCKETS) / BUCKETS_PER_OCTAVE;
        unsigned step = (bucket - EXACT_BUCKETS) % BUCKETS_PER_OCTAVE;
        uint64_t m = (uint64_t)(65536 * (2 - sqrt(4 - 3.0 * step / BUCKETS_PER_OCTAVE)));
        while (histogram_step(m) < step)
            m++;
        start = (((uint128)(65536 + m) << (EXACT_BITS + octave)) + 65535) >> 16;
    }
    return (uint64_t)CLAMP(start, ~histogram->inverted_min, histogram->max + 1);
}

static double percentile(const struct histogram *totals, const uint64_t *counts, unsigned percent)
{
    uint64_t rank = (uint64_t)(((uint128)totals->count * percent + 99) / 100);
    if (rank == 1)
        return (double)~totals->inverted_min;
    if (rank == totals->count)
        return (double)totals->max;
    unsigned bucket = histogram_bucket(totals->max);
    for (uint64_t above = counts[bucket]; bucket && above <= totals->count - rank;)
        above += counts[--bucket];
    return ((double)bucket_start(totals, bucket) + (double)(bucket_start(totals, bucket + 1) - 1)) / 2;
}

simtrack_durations histograms_durations(const struct histogram *const *parts, size_t count)
{
    struct histogram totals = {0};
    for (size_t i = 0; i < count; i++)
        add_totals(&totals, parts[i]);
    if (!totals.count)
        return (simtrack_durations){0};
    g_autofree uint64_t *counts = counts_of(&totals);
    for (size_t i = 0; i < count; i++)
        add_counts(counts, bucket_limit(&totals), parts[i]);
    return (simtrack_durations){
        .count = totals.count,
        .total = saturate(totals.sum),
        .min = ~totals.inverted_min,
        .max = totals.max,
        .mean = (double)totals.sum / (double)totals.count,
        .p50 = percentile(&totals, counts, 50),
        .p99 = percentile(&totals, counts, 99),
    };
}

simtrack_durations histogram_durations(const struct histogram *histogram)
{
    return histograms_durations(&histogram, 1);
}

GArray *histogram_bins(const struct histogram *histogram)
{
    if (!histogram->count)
        return NULL;
    GArray *bins = g_array_new(false, false, sizeof(struct bin));
    uint64_t min = ~histogram->inverted_min;
    double ratio = pow(((double)histogram->max + 2) / ((double)min + 1), 1.0 / DRAWN_BINS);
    g_autofree uint64_t *counts = counts_of(histogram);
    unsigned last = histogram_bucket(histogram->max) + 1;
    for (unsigned bucket = histogram_bucket(min); bucket < last;) {
        struct bin bin = {.from = bucket_start(histogram, bucket)};
        double next = MIN(((double)bin.from + 1) * ratio - 1, (double)histogram->max + 1);
        unsigned end = CLAMP(histogram_bucket((uint64_t)round(next)), bucket + 1, last);
        for (; bucket < end; bucket++)
            bin.count += counts[bucket];
        bin.to = bucket_start(histogram, end) - 1;
        if (bin.count)
            g_array_append_val(bins, bin);
    }
    return bins;
}
