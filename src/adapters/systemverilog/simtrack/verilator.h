/* For the C or C++ side of a Verilator model that uses simtrack_pkg. */
#ifndef SIMTRACK_VERILATOR_H
#define SIMTRACK_VERILATOR_H

#include <simtrack.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The package's tracker, set to the simulator's time; NULL once it has closed. Do not close it yourself.
 * Call it after the model is constructed, while its VerilatedContext lives. */
simtrack_tracker *simtrack_verilator_tracker(void);

#ifdef __cplusplus
}
#endif

#endif
