/* Reads the lines of gwr-track's text tracker. */
#ifndef TEXT_GWR_LINES_H
#define TEXT_GWR_LINES_H

#include "text/read/gwr_record.h"

extern const struct gwr_form gwr_lines_form;

/* Whether the line is meant as a record, be it right or wrong. */
bool gwr_claims_line(const char *line);

#endif
