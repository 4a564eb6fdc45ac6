/* What a spreadsheet does to the fields of a CSV file as it opens one. */
#ifndef COMMAND_EXPORT_SPREADSHEET_H
#define COMMAND_EXPORT_SPREADSHEET_H

#include <stdbool.h>
#include <stdint.h>

/* It keeps 15 digits of a number. */
#define SPREADSHEET_MAX_EXACT UINT64_C(999999999999999)

/* False for UTF-8 text that it may take for a formula, a number, a date or a truth value. */
bool spreadsheet_keeps_as_text(const char *text);

#endif
