/* Reads the file that gwr-track's --binary writes: a Cap'n Proto message for each record. */
#ifndef TEXT_GWR_BINARY_H
#define TEXT_GWR_BINARY_H

#include "text/read/gwr_record.h"

extern const struct gwr_form gwr_binary_form;

bool gwr_is_binary(const struct input *input);

#endif
