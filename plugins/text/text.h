/* Text logs: their backend, and readers of our own format and of gwr-track's two. */
#ifndef TEXT_TEXT_H
#define TEXT_TEXT_H

#include "import/recording.h"

extern const simtrack_backend text_backend;
/* As the `user` of that backend, it has a copy of the lines kept for text_take_transcript. */
#define TEXT_KEEPS_TRANSCRIPT ((void *)&text_backend)
/* The events since the last call. `stream` is any of the backend's, or NULL, which is an error. */
const char *text_take_transcript(void *stream, GError **error);

/* Warnings and errors on standard error, for runs with no text backend. It takes no options. */
extern const simtrack_backend stderr_backend;
extern const struct reader text_reader, gwr_binary_reader;

#endif
