/* A file or a pipe that is being read. Its first bytes can be looked at before a reader is chosen. */
#ifndef BASE_INPUT_H
#define BASE_INPUT_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

#include "base/parked_file.h"

struct input {
    const char *name; /* for messages; it points into the path that was given */
    int fd;
    uint8_t head[64]; /* already read from `fd` */
    size_t head_size;
    struct parked_file *parked; /* if not NULL it stands for `fd`, and has the same owner */
};

/* Whether the path is "-". */
bool path_is_standard_input(const char *path);
/* A failure is a G_FILE_ERROR, here and below. */
bool input_open(struct input *input, const char *path, GError **error);
/* Reads the whole input, head included, and closes it. NULL on an error, or if it is over `limit` bytes. */
GString *input_read_whole(struct input *input, size_t limit, GError **error);
/* Puts a temporary copy in the place of an input that is no regular file, so that it can be read at any
 * offset.
 */
bool input_make_regular(struct input *input, GError **error);
/* As read, but it waits through signals and for a descriptor that does not block. */
ssize_t input_read(int fd, void *bytes, size_t size);

/* ---- For the command. A stream, unlike a file, cannot be read again. */

bool input_path_is_stream(const char *path);
/* Ends every stream soon. Its writer, which may have had the same signal, gets time for its last lines.
 * Async-signal-safe. */
void input_end_streams(void);
/* Whether this is a stream, and that has been asked for. */
bool input_is_ended_early(int fd);

#endif
