#include "base/input.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/descriptors.h"
#include "base/errors.h"
#include "base/file.h"

#define GRACE_US G_USEC_PER_SEC
#define POLL_MS 100
/* After the grace, this much may still have been waiting in a pipe. */
#define LARGEST_PIPE (1 << 20)

static _Atomic int64_t streams_end_at, bytes_after_end;

void input_end_streams(void)
{
    streams_end_at = g_get_monotonic_time() + GRACE_US;
}

bool input_is_ended_early(int fd)
{
    return streams_end_at && fd >= 0 && !descriptor_is_regular(fd);
}

ssize_t input_read(int fd, void *bytes, size_t size)
{
    for (;;) {
        bool is_late = input_is_ended_early(fd) && g_get_monotonic_time() > streams_end_at;
        int ready = poll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, is_late ? 0 : POLL_MS);
        if (is_late && (!ready || bytes_after_end >= LARGEST_PIPE))
            return 0;
        if (!ready)
            continue;
        ssize_t count = ready < 0 ? -1 : read(fd, bytes, size);
        if (is_late && count > 0)
            bytes_after_end += count;
        if (count >= 0 || (errno != EINTR && errno != EAGAIN))
            return count;
    }
}

bool input_path_is_stream(const char *path)
{
    struct stat status;
    return !(path_is_standard_input(path) ? fstat(STDIN_FILENO, &status) : stat(path, &status)) &&
           !S_ISREG(status.st_mode);
}

static bool unreadable(const struct input *input, int cause, const char *why, GError **error)
{
    g_set_error(error, G_FILE_ERROR, g_file_error_from_errno(cause), "cannot read '%s': %s", input->name,
                why ? why : g_strerror(cause));
    return false;
}

/* Stops short of `size` only at the end. */
static bool read_up_to(const struct input *input, void *bytes, size_t size, size_t *done, GError **error)
{
    *done = 0;
    for (ssize_t count = 1; count && *done < size;) {
        count = input_read(input->fd, (char *)bytes + *done, size - *done);
        if (count < 0)
            return unreadable(input, errno, NULL, error);
        *done += (size_t)count;
    }
    return true;
}

bool path_is_standard_input(const char *path)
{
    return !strcmp(path, "-");
}

bool input_open(struct input *input, const char *path, GError **error)
{
    bool is_standard = path_is_standard_input(path);
    *input = (struct input){.name = is_standard ? "standard input" : path};
    input->fd = descriptor_set_apart(is_standard ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                                 : open(path, O_RDONLY | O_CLOEXEC));
    if (input->fd < 0)
        return unreadable(input, errno, NULL, error);
    if (read_up_to(input, input->head, sizeof input->head, &input->head_size, error))
        return true;
    close(input->fd);
    return false;
}

GString *input_read_whole(struct input *input, size_t limit, GError **error)
{
    g_autoptr(GString) text = g_string_new_len((const char *)input->head, (gssize)input->head_size);
    char piece[16384];
    bool is_read = true;
    for (size_t size = sizeof piece; is_read && size == sizeof piece && text->len <= limit;) {
        is_read = read_up_to(input, piece, sizeof piece, &size, error);
        g_string_append_len(text, piece, (gssize)size);
    }
    close(input->fd);
    if (is_read && text->len > limit) {
        g_autofree char *why = g_strdup_printf("it is over %zu MiB", limit >> 20);
        is_read = unreadable(input, EFBIG, why, error);
    }
    return is_read ? g_steal_pointer(&text) : NULL;
}

bool input_make_regular(struct input *input, GError **error)
{
    enum { PIECE_SIZE = 1 << 20 };
    if (input->parked || descriptor_is_regular(input->fd))
        return true;
    struct output_file copy;
    int cause = output_file_temporary(&copy);
    uint8_t *piece = g_malloc(PIECE_SIZE);
    memcpy(piece, input->head, input->head_size);
    for (ssize_t size = (ssize_t)input->head_size; size && !cause;
         size = input_read(input->fd, piece, PIECE_SIZE)) {
        if (size < 0)
            cause = errno;
        else if (!output_file_write(&copy, &(struct iovec){piece, (size_t)size}, 1))
            cause = copy.failed;
    }
    g_free(piece);
    close(input->fd);
    input->fd = copy.fd;
    return !cause || fail(error, "%s: cannot copy it to a file in %s: %s", input->name, g_get_tmp_dir(),
                          g_strerror(cause));
}
