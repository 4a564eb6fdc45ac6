/* What a spreadsheet does to the fields of a CSV file as it opens one. */
#ifndef COMMAND_SHARED_SPREADSHEET_H
#define COMMAND_SHARED_SPREADSHEET_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* It keeps 15 digits of a number. */
#define SPREADSHEET_MAX_EXACT UINT64_C(999999999999999)

/* Appends UTF-8 text as a field that it keeps as text. */
void spreadsheet_append_text(GString *line, const char *text);

#endif
