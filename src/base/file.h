/* An output file that is locked against other runs, and that a failed write never leaves torn. */
#ifndef BASE_FILE_H
#define BASE_FILE_H

#include <limits.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/uio.h>

struct output_file {
    int fd; /* -1 when closed */
    bool is_regular, is_standard_stream;
    bool can_rewrite;  /* it is regular, or is standard output that was sent to a new file */
    bool created;      /* by the claim, and not started yet */
    int lock_error;    /* errno, where the file system has no locks */
    uint64_t size;     /* of the whole writes so far */
    atomic_int failed; /* errno of the first failed write */
    char path[PATH_MAX];
};

/* All but the last five are async-signal-safe. Those that return an int give 0 or an errno value. */

/* Which of standard output and error the path stands for, by any name. -1 for neither, and for NULL. */
int output_standard_stream(const char *path);
bool output_is_standard_output(const char *path);
/* Whether `path` is standard output, a pipe, a device or anything else but a regular file. */
bool output_path_is_stream(const char *path);
/* Whether both lead to one such stream, which no lock guards. Either may be NULL. */
bool output_paths_share_stream(const char *path, const char *other);
/* Whether a live run is writing it. */
bool output_path_is_locked(const char *path);
/* Opens and locks `path` without changing it. "-" is standard output. */
int output_file_claim(struct output_file *file, const char *path);
/* Empties a claimed file. */
int output_file_start(struct output_file *file);
/* Appends all of the pieces, or else none, and consumes them. After one failure it refuses the rest. */
bool output_file_write(struct output_file *file, struct iovec *pieces, int count);
bool output_file_patch(struct output_file *file, uint64_t offset, const void *bytes, size_t size);
int output_file_truncate(struct output_file *file, uint64_t size);
/* Also removes a file that the claim created, if it was never started. */
int output_file_close(struct output_file *file);
/* For a forked child: lets go of the descriptor and leaves the parent's lock alone. */
void output_file_abandon(struct output_file *file);

/* Opens a file with no name, which goes when it is closed. */
int output_file_temporary(struct output_file *file);
/* Appends all of a regular file. */
int output_file_append_file(struct output_file *file, int from);
void output_file_warn_if_unlocked(const struct output_file *file);
/* For a path that must outlast a change of the working folder. The caller frees it. */
char *absolute_path(const char *path);
/* As strerror, with our own words for a file that another run has locked. */
const char *output_error_text(int error);

#endif
