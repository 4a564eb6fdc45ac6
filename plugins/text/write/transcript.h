/* A copy of the text backend's lines, for a unit test to look at. It is a temporary file, since the writer's
 * thread may not allocate. */
#ifndef TEXT_TRANSCRIPT_H
#define TEXT_TRANSCRIPT_H

#include <glib.h>

#include "base/file.h"

struct transcript {
    struct output_file file;
    off_t taken;    /* bytes of the file */
    GString *lines; /* that were taken last */
};

/* NULL, with errno set, if there is no file to be had. */
struct transcript *transcript_new(void);
void transcript_free(struct transcript *transcript);
/* The events since the last call. NULL if any were lost. */
const char *transcript_take(struct transcript *transcript, GError **error);

#endif
