/* The extremes and the time-weighted mean of each monitor, what was added to it, and its samples. */
#ifndef STATS_MONITORS_H
#define STATS_MONITORS_H

#include "stats/collect.h"

struct presence *monitor_new(void);
/* It may have lost its value while nothing was recorded. */
void monitor_doubt(struct monitor *monitor, uint64_t clock);
void monitor_lose_value(struct monitor *monitor, uint64_t clock);
void monitor_on_value(void *self, const simtrack_node *node, simtrack_data *data, uint64_t tick, double value,
                      uint64_t since);
void monitor_on_destroy(void *self, const simtrack_node *node, simtrack_data *data, uint64_t tick);
void monitor_on_add(void *self, const simtrack_node *node, simtrack_data *data, uint64_t tick, double value,
                    double amount);
void monitor_on_sample(void *self, const simtrack_node *node, simtrack_data *data, uint64_t tick,
                       double value);
void monitor_free(struct monitor *monitor);

enum { MONITOR_AREA, MONITOR_TICKS, MONITOR_INCREASE, MONITOR_SAMPLE_SUM, MONITOR_SAMPLES, MONITOR_SUMS };

void monitor_sums(const struct monitor *monitor, uint64_t clock, double sums[MONITOR_SUMS]);
simtrack_monitor_stats monitor_figures(const struct monitor *monitor, uint64_t clock);

#endif
