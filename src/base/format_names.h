/* What a reader would expect of a file, from its name. */
#ifndef BASE_FORMAT_NAMES_H
#define BASE_FORMAT_NAMES_H

#define CSV_FORMAT_NAME "CSV"
#define SQLITE_FORMAT_NAME "SQLite"

/* Such as "CSV" or "JSON". NULL if the name's ending promises nothing that plain text would not keep. */
const char *format_suggested_by(const char *path);

#endif
