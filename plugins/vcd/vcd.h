/* The reader of value change dumps. */
#ifndef VCD_VCD_H
#define VCD_VCD_H

#include "import/recording.h"

extern const struct reader vcd_reader;

#endif
