#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <poll.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/console.h"
#include "base/descriptors.h"

#define ERROR_LOCKED EWOULDBLOCK

static int open_without_change(struct output_file *file)
{
    for (;;) {
        /* Readable too where that is harmless, since a mapping needs it. A FIFO would never see its reader
         * go. */
        struct stat status;
        bool exists = !stat(file->path, &status);
        int access = exists && !S_ISREG(status.st_mode) ? O_WRONLY : O_RDWR;
        file->fd = descriptor_set_apart(
            open(file->path, access | O_CLOEXEC | O_NOCTTY | (exists ? 0 : O_CREAT), 0666));
        if (file->fd >= 0) {
            file->created = !exists;
            return 0;
        }
        if (errno != EINTR)
            return errno;
    }
}

static bool identify(const char *path, int stream, struct stat *status)
{
    return !(stream < 0 ? stat(path, status) : fstat(stream, status));
}

/* Any number of writers can share a device such as /dev/null. */
static bool is_same_file(const struct stat *one, const struct stat *other)
{
    return one->st_dev == other->st_dev && one->st_ino == other->st_ino && !S_ISCHR(one->st_mode);
}

int output_standard_stream(const char *path)
{
    static const char *const names[][5] = {
        [STDOUT_FILENO] = {"-", "/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"},
        [STDERR_FILENO] = {"/dev/stderr", "/dev/fd/2", "/proc/self/fd/2"}};
    struct stat file, stream;
    for (int fd = STDOUT_FILENO; path && fd <= STDERR_FILENO; fd++)
        if (g_strv_contains(names[fd], path))
            return fd;
    for (int fd = STDOUT_FILENO; path && fd <= STDERR_FILENO; fd++)
        if (!stat(path, &file) && !fstat(fd, &stream) && is_same_file(&file, &stream))
            return fd;
    return -1;
}

bool output_paths_share_stream(const char *path, const char *other)
{
    if (!path || !other || !output_path_is_stream(path))
        return false;
    int stream = output_standard_stream(path), other_stream = output_standard_stream(other);
    struct stat status, other_status;
    return (stream >= 0 && stream == other_stream) ||
           (identify(path, stream, &status) && identify(other, other_stream, &other_status) &&
            is_same_file(&status, &other_status));
}

bool output_is_standard_output(const char *path)
{
    return output_standard_stream(path) == STDOUT_FILENO;
}

bool output_path_is_stream(const char *path)
{
    struct stat status;
    return output_standard_stream(path) >= 0 || (!stat(path, &status) && !S_ISREG(status.st_mode));
}

bool output_path_is_locked(const char *path)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return false;
    bool is_locked = flock(fd, LOCK_SH | LOCK_NB) && errno == EWOULDBLOCK;
    close(fd);
    return is_locked;
}

static bool is_new_file(int fd)
{
    struct stat status;
    return !fstat(fd, &status) && S_ISREG(status.st_mode) && !status.st_size && !lseek(fd, 0, SEEK_CUR) &&
           !(fcntl(fd, F_GETFL) & O_APPEND);
}

int output_file_claim(struct output_file *file, const char *path)
{
    *file = (struct output_file){.fd = -1};
    size_t length = strlen(path);
    if (length >= sizeof file->path)
        return ENAMETOOLONG;
    memcpy(file->path, path, length + 1);
    if (output_standard_stream(path) >= 0) {
        /* Shared with the model: opening it anew would empty a redirected log and lose its offset. */
        file->is_standard_stream = true;
        file->fd = output_standard_stream(path);
        file->can_rewrite = is_new_file(file->fd);
        return 0;
    }
    int error = open_without_change(file);
    if (error)
        return error;
    struct stat status;
    file->can_rewrite = file->is_regular = !fstat(file->fd, &status) && S_ISREG(status.st_mode);
    if (!file->is_regular || !flock(file->fd, LOCK_EX | LOCK_NB))
        return 0;
    /* Any other failure means a file system without locks, which is no reason to refuse. */
    if (errno != EWOULDBLOCK) {
        file->lock_error = errno;
        return 0;
    }
    output_file_abandon(file);
    return ERROR_LOCKED;
}

void output_file_warn_if_unlocked(const struct output_file *file)
{
    if (file->lock_error)
        console_report("warning: cannot lock '%s': %s; another run that is given this file would spoil it",
                       file->path, g_strerror(file->lock_error));
}

int output_file_truncate(struct output_file *file, uint64_t size)
{
    while (ftruncate(file->fd, (off_t)size))
        if (errno != EINTR)
            return errno;
    file->size = size;
    return lseek(file->fd, (off_t)size, SEEK_SET) < 0 ? errno : 0;
}

int output_file_start(struct output_file *file)
{
    struct stat status;
    file->created = false;
    /* ext4 answers a truncation with a blocking write-back at close, so spare a file that is empty. */
    if (!file->is_regular || (!fstat(file->fd, &status) && !status.st_size))
        return 0;
    return output_file_truncate(file, 0);
}

static int write_all(int fd, struct iovec *pieces, int count)
{
    while (count) {
        ssize_t written = writev(fd, pieces, count);
        if (written < 0 && errno == EAGAIN)
            poll(&(struct pollfd){.fd = fd, .events = POLLOUT}, 1, -1);
        else if (written < 0 && errno != EINTR)
            return errno;
        size_t done = written > 0 ? (size_t)written : 0;
        for (; count && done >= pieces->iov_len; pieces++, count--)
            done -= pieces->iov_len;
        if (count) {
            pieces->iov_base = (char *)pieces->iov_base + done;
            pieces->iov_len -= done;
        }
    }
    return 0;
}

bool output_file_write(struct output_file *file, struct iovec *pieces, int count)
{
    if (file->failed)
        return false;
    uint64_t size = 0;
    for (int i = 0; i < count; i++)
        size += pieces[i].iov_len;
    int error = write_all(file->fd, pieces, count);
    if (!error) {
        file->size += size;
        return true;
    }
    if (file->is_regular)
        output_file_truncate(file, file->size);
    file->failed = error;
    return false;
}

bool output_file_patch(struct output_file *file, uint64_t offset, const void *bytes, size_t size)
{
    while (size) {
        ssize_t written = pwrite(file->fd, bytes, size, (off_t)offset);
        if (written < 0 && errno == EINTR)
            continue;
        if (written <= 0) {
            int none = 0;
            atomic_compare_exchange_strong(&file->failed, &none, written ? errno : EIO);
            return false;
        }
        bytes = (const char *)bytes + written;
        offset += (uint64_t)written;
        size -= (size_t)written;
    }
    return true;
}

int output_file_close(struct output_file *file)
{
    int fd = file->fd;
    file->fd = -1;
    if (fd < 0 || file->is_standard_stream)
        return 0;
    if (file->created)
        unlink(file->path);
    /* A child that has forked and not yet run its handlers would keep the lock alive. */
    if (file->is_regular)
        flock(fd, LOCK_UN);
    return close(fd) && errno != EINTR ? errno : 0;
}

void output_file_abandon(struct output_file *file)
{
    if (file->fd >= 0 && !file->is_standard_stream)
        close(file->fd);
    file->fd = -1;
}

char *absolute_path(const char *path)
{
    if (g_path_is_absolute(path))
        return g_strdup(path);
    g_autofree char *folder = g_get_current_dir();
    return g_build_filename(folder, path + (g_str_has_prefix(path, "./") ? 2 : 0), NULL);
}

const char *output_error_text(int error)
{
    if (error == ERROR_LOCKED)
        return "another run or backend is writing it (%p or %r in the name gives each process its own)";
    return g_strerror(error);
}

int output_file_temporary(struct output_file *file)
{
    g_autofree char *path = g_build_filename(g_get_tmp_dir(), "simtrack-XXXXXX", NULL);
    *file = (struct output_file){.fd = descriptor_set_apart(g_mkstemp_full(path, O_RDWR | O_CLOEXEC, 0600))};
    if (file->fd < 0)
        return errno;
    unlink(path);
    return 0;
}

int output_file_append_file(struct output_file *file, int from)
{
    enum { PIECE_SIZE = 1 << 20 };
    g_autofree char *piece = g_malloc(PIECE_SIZE);
    ssize_t size;
    for (off_t at = 0; (size = pread(from, piece, PIECE_SIZE, at)) > 0; at += size)
        if (!output_file_write(file, &(struct iovec){piece, (size_t)size}, 1))
            return file->failed;
    return size ? errno : 0;
}
