#include "stats/histogram.h"

#include <math.h>

enum { GROWTH = 32, DRAWN_BINS = 32 };

static uint64_t count_at(const struct histogram *histogram, unsigned place)
{
    uint64_t count = 0;
    for (unsigned plane = 0; plane < histogram->plane_count; plane++)
        count |= (uint64_t)histogram->planes[plane * histogram->length + place] << 8 * plane;
    return count;
}

static void reshape(struct histogram *histogram, unsigned first, unsigned end, unsigned plane_count)
{
    size_t length = end - first, old_length = histogram->length;
    uint8_t *planes = g_malloc0(length * plane_count), *old = histogram->planes;
    for (size_t plane = 0; plane < histogram->plane_count; plane++)
        memcpy(planes + plane * length + (histogram->first - first), old + plane * old_length, old_length);
    histogram->planes = planes;
    histogram->first = (uint16_t)first;
    histogram->length = (uint16_t)length;
    histogram->plane_count = (uint8_t)plane_count;
    g_free(old);
}

void histogram_add_to_bucket(struct histogram *histogram, unsigned bucket, uint64_t count)
{
    unsigned first = histogram->first, end = first + histogram->length, block = bucket - bucket % GROWTH;
    if (!histogram->length)
        reshape(histogram, block, block + GROWTH, 1);
    else if (bucket < first || bucket >= end)
        reshape(histogram, MIN(first, block), MAX(end, block + GROWTH), histogram->plane_count);

    unsigned place = bucket - histogram->first;
    count += count_at(histogram, place);
    unsigned needed = (g_bit_storage(count) + 7) / 8;
    if (needed > histogram->plane_count)
        reshape(histogram, histogram->first, (unsigned)histogram->first + histogram->length, needed);
    for (unsigned plane = 0; plane < needed; plane++)
        histogram->planes[plane * histogram->length + place] = (uint8_t)(count >> 8 * plane);
}

void histogram_merge(struct histogram *into, const struct histogram *from)
{
    into->count += from->count;
    into->sum += from->sum;
    into->max = MAX(into->max, from->max);
    into->inverted_min = MAX(into->inverted_min, from->inverted_min);
    for (unsigned place = 0; place < from->length; place++) {
        uint64_t count = count_at(from, place);
        if (count)
            histogram_add_to_bucket(into, from->first + place, count);
    }
}

void histogram_clear(struct histogram *histogram)
{
    g_free(histogram->planes);
    *histogram = (struct histogram){0};
}

/* The least value in this bucket or a later one, kept between the minimum and one past the maximum. */
static uint64_t bucket_start(const struct histogram *histogram, unsigned bucket)
{
    uint64_t low = ~histogram->inverted_min, high = histogram->max + 1;
    while (low < high) {
        uint64_t middle = low + (high - low) / 2;
        if (histogram_bucket(middle) < bucket)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static double percentile(const struct histogram *histogram, unsigned percent)
{
    uint64_t rank = (uint64_t)(((uint128)histogram->count * percent + 99) / 100), seen = 0;
    if (rank == 1)
        return (double)~histogram->inverted_min;
    for (unsigned place = 0; place < histogram->length && rank < histogram->count; place++) {
        seen += count_at(histogram, place);
        if (seen >= rank) {
            uint64_t from = bucket_start(histogram, histogram->first + place);
            uint64_t to = bucket_start(histogram, histogram->first + place + 1) - 1;
            return ((double)from + (double)to) / 2;
        }
    }
    return (double)histogram->max;
}

simtrack_durations histogram_durations(const struct histogram *histogram)
{
    if (!histogram->count)
        return (simtrack_durations){0};
    return (simtrack_durations){
        .count = histogram->count,
        .total = saturate(histogram->sum),
        .min = ~histogram->inverted_min,
        .max = histogram->max,
        .mean = (double)histogram->sum / (double)histogram->count,
        .p50 = percentile(histogram, 50),
        .p99 = percentile(histogram, 99),
    };
}

GArray *histogram_bins(const struct histogram *histogram)
{
    if (!histogram->count)
        return NULL;
    GArray *bins = g_array_new(false, false, sizeof(struct bin));
    uint64_t min = ~histogram->inverted_min;
    double ratio = pow(((double)histogram->max + 2) / ((double)min + 1), 1.0 / DRAWN_BINS);
    unsigned last = MIN(histogram_bucket(histogram->max) + 1, (unsigned)histogram->first + histogram->length);
    for (unsigned bucket = MAX(histogram_bucket(min), histogram->first); bucket < last;) {
        struct bin bin = {.from = bucket_start(histogram, bucket)};
        double next = MIN(((double)bin.from + 1) * ratio - 1, (double)histogram->max + 1);
        unsigned end = CLAMP(histogram_bucket((uint64_t)round(next)), bucket + 1, last);
        for (; bucket < end; bucket++)
            bin.count += count_at(histogram, bucket - histogram->first);
        bin.to = bucket_start(histogram, end) - 1;
        if (bin.count)
            g_array_append_val(bins, bin);
    }
    return bins;
}
