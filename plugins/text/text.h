/* Text logs: their backend, and readers of our own format and of gwr-track's two. */
#ifndef TEXT_TEXT_H
#define TEXT_TEXT_H

#include "import/recording.h"

extern const simtrack_backend text_backend;

/* Warnings and errors on standard error, for runs with no text backend. It takes no options. */
extern const simtrack_backend stderr_backend;
extern const struct reader text_reader, gwr_binary_reader;

#endif
