#include "stats/histogram.h"

#include <math.h>

/* A row is the buckets whose digits fill a word. */
enum { ROW = 16, GROWTH = 8 * ROW, DRAWN_BINS = 32 };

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

static void add_to_bucket(struct histogram *histogram, unsigned bucket, uint64_t count)
{
    for (struct plane **link = &histogram->lowest; count; link = &(*link)->higher, count >>= 4) {
        struct plane *old = *link;
        if (!old || bucket - old->first >= old->length) {
            *link = widen(old, bucket);
            g_free(old);
        }
        unsigned place = bucket - (*link)->first, shift = place % 2 * 4;
        uint8_t *digits = &(*link)->digits[place / 2];
        count += (unsigned)*digits >> shift & 15U;
        *digits = (uint8_t)((*digits & (0xf0U >> shift)) | (count & 15U) << shift);
    }
}

/* Puts durations that are all the same in their bucket. */
static void start_planes(struct histogram *histogram)
{
    if (!histogram->lowest)
        add_to_bucket(histogram, histogram_bucket(histogram->max), histogram->count);
}

/* A full digit shows that a bucket is busy. */
NEVER_INLINE void carry(struct histogram *histogram, unsigned bucket)
{
    if (bucket < EXACT_BUCKETS && !histogram->lowest->first)
        histogram->recent = g_malloc0(EXACT_BUCKETS);
    add_to_bucket(histogram, bucket, 1);
}

/* Its byte is full, or else 0. The new duration goes there, and what was there goes to the planes. */
NEVER_INLINE void restart_recent(struct histogram *histogram, unsigned bucket)
{
    uint64_t count = histogram->recent[bucket];
    histogram->recent[bucket] = 1;
    add_to_bucket(histogram, bucket, count);
}

static inline void add_value(struct histogram *histogram, uint64_t value)
{
    histogram->count++;
    histogram_add_to_sum(histogram, value);
    histogram->max = MAX(histogram->max, value);
    histogram->inverted_min = MAX(histogram->inverted_min, ~value);
}

NEVER_INLINE void add_without_planes(struct histogram *histogram, uint64_t value)
{
    start_planes(histogram);
    add_value(histogram, value);
    if (histogram->lowest)
        add_to_bucket(histogram, histogram_bucket(value), 1);
}

void histogram_add_slowly(struct histogram *histogram, uint64_t value)
{
    struct plane *plane = histogram->lowest;
    if (UNLIKELY(!plane)) {
        add_without_planes(histogram, value);
        return;
    }
    add_value(histogram, value);
    unsigned bucket = histogram_bucket(value), place = bucket - plane->first, shift = place % 2 * 4;
    if (histogram->recent && value < EXACT_BUCKETS)
        restart_recent(histogram, bucket);
    else if (LIKELY(place < plane->length && (plane->digits[place / 2] >> shift & 15) != 15))
        plane->digits[place / 2] = (uint8_t)(plane->digits[place / 2] + (1U << shift));
    else
        carry(histogram, bucket);
}

static void add_totals(struct histogram *into, const struct histogram *from)
{
    into->count += from->count;
    histogram_add_to_sum(into, from->low_sum);
    into->high_sum += from->high_sum;
    into->max = MAX(into->max, from->max);
    into->inverted_min = MAX(into->inverted_min, from->inverted_min);
}

/* Of one bucket, or of the row that starts there. */
ALWAYS_INLINE uint64_t count_in(const struct histogram *histogram, unsigned bucket, bool whole_row)
{
    const uint64_t low_digits = UINT64_C(0x0f0f0f0f0f0f0f0f), each_byte = UINT64_C(0x0101010101010101);
    uint64_t count = 0, weight = 1;
    if (!histogram->lowest)
        return histogram_bucket(histogram->max) - bucket < (whole_row ? ROW : 1) ? histogram->count : 0;
    if (histogram->recent && bucket < EXACT_BUCKETS)
        for (unsigned i = 0; i < (whole_row ? ROW : 1); i++)
            count += histogram->recent[bucket + i];
    for (const struct plane *plane = histogram->lowest; plane; plane = plane->higher, weight <<= 4) {
        unsigned place = bucket - plane->first;
        uint64_t row;
        if (place >= plane->length)
            continue;
        if (whole_row) {
            memcpy(&row, plane->digits + place / 2, sizeof row);
            count += weight * (((row & low_digits) + (row >> 4 & low_digits)) * each_byte >> 56);
        } else {
            count += weight * ((unsigned)plane->digits[place / 2] >> place % 2 * 4 & 15U);
        }
    }
    return count;
}

void histogram_merge(struct histogram *into, const struct histogram *from)
{
    start_planes(into);
    add_totals(into, from);
    for (unsigned bucket = 0; from->count && bucket <= histogram_bucket(from->max); bucket++)
        add_to_bucket(into, bucket, count_in(from, bucket, false));
}

void histogram_clear(struct histogram *histogram)
{
    for (struct plane *plane = histogram->lowest, *higher; plane; plane = higher) {
        higher = plane->higher;
        g_free(plane);
    }
    g_free(histogram->recent);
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

struct histograms {
    const struct histogram *const *parts;
    size_t count;
    struct histogram totals;
};

/* Goes down from `end`, past buckets or rows that hold no more than *spare durations in all. */
ALWAYS_INLINE unsigned pass_over(const struct histograms *all, unsigned end, bool rows, uint64_t *spare)
{
    for (unsigned width = rows ? ROW : 1; end > width; end -= width) {
        uint64_t count = 0;
        for (size_t i = 0; i < all->count; i++)
            count += count_in(all->parts[i], end - width, rows);
        if (count > *spare)
            break;
        *spare -= count;
    }
    return end;
}

static double percentile(const struct histograms *all, unsigned percent)
{
    const struct histogram *totals = &all->totals;
    uint64_t rank = totals->count / 100 * percent + (totals->count % 100 * percent + 99) / 100;
    uint64_t above = totals->count - rank;
    if (rank == 1 || totals->max == ~totals->inverted_min)
        return (double)~totals->inverted_min;
    if (!above)
        return (double)totals->max;
    unsigned end = pass_over(all, (histogram_bucket(totals->max) / ROW + 1) * ROW, true, &above);
    end = pass_over(all, end, false, &above);
    return ((double)bucket_start(totals, end - 1) + (double)(bucket_start(totals, end) - 1)) / 2;
}

simtrack_durations histograms_durations(const struct histogram *const *parts, size_t count)
{
    struct histograms all = {.parts = parts, .count = count};
    for (size_t i = 0; i < count; i++)
        add_totals(&all.totals, parts[i]);
    if (!all.totals.count)
        return (simtrack_durations){0};
    return (simtrack_durations){
        .count = all.totals.count,
        .total = saturate(histogram_sum(&all.totals)),
        .min = ~all.totals.inverted_min,
        .max = all.totals.max,
        .mean = (double)histogram_sum(&all.totals) / (double)all.totals.count,
        .p50 = percentile(&all, 50),
        .p99 = percentile(&all, 99),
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
    unsigned last = histogram_bucket(histogram->max) + 1;
    for (unsigned bucket = histogram_bucket(min); bucket < last;) {
        struct bin bin = {.from = bucket_start(histogram, bucket)};
        double next = MIN(((double)bin.from + 1) * ratio - 1, (double)histogram->max + 1);
        unsigned end = CLAMP(histogram_bucket((uint64_t)round(next)), bucket + 1, last);
        for (; bucket < end; bucket++)
            bin.count += count_in(histogram, bucket, false);
        bin.to = bucket_start(histogram, end) - 1;
        if (bin.count)
            g_array_append_val(bins, bin);
    }
    return bins;
}
