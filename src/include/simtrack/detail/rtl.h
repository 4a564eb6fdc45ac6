/* How the SystemVerilog monitors reach the library's decoders. Models do not call these themselves. */
#ifndef SIMTRACK_DETAIL_RTL_H
#define SIMTRACK_DETAIL_RTL_H

#include <simtrack.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Both last as long as the process. One thread at a time may use them. */
typedef struct simtrack_rtl simtrack_rtl;
typedef struct simtrack_rtl_probe simtrack_rtl_probe;

#ifdef SIMTRACK_DISABLE
#define simtrack_rtl_probe_new(rtl, protocol, name, signals, settings) nullptr
#define simtrack_rtl_sample(probe, words) static_cast<void>(0)
#define simtrack_rtl_settle(rtl, tracker) static_cast<void>(0)
#else

/** Adds the signals of one clock to the monitor at the path @p name, and makes *rtl if it is NULL. @p signals
 * lays out a sample from its lowest bit, as in "reset valid ready data:32"; "-" is a bit to pass over.
 * @p settings has keys and values in turn, and then NULL. A mistake is logged when the design next settles.
 */
SIMTRACK_API simtrack_rtl_probe *simtrack_rtl_probe_new(simtrack_rtl **rtl, const char *protocol,
                                                        const char *name, const char *signals,
                                                        const char *const *settings);
/** What stood just before an edge. It replaces a sample that has not settled. */
SIMTRACK_API void simtrack_rtl_sample(simtrack_rtl_probe *probe, const uint64_t *words);
/** Records what the samples mean, at the tracker's time. It is always the same tracker. */
SIMTRACK_API void simtrack_rtl_settle(simtrack_rtl *rtl, simtrack_tracker *tracker);

#endif

#ifdef __cplusplus
}
#endif

#endif
