#include "base/sockets.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include "base/descriptors.h"
#include "base/errors.h"
#include "base/file.h"

#define MAX_TRACKERS 1000
#define BACKLOG 64
#define ADVICE "; $SIMTRACK_TMPDIR chooses another place"

/* Not $TMPDIR, which a batch system sets for the job and not for its owner's shell. */
char *sockets_folder(void)
{
    const char *chosen = g_getenv("SIMTRACK_TMPDIR");
    g_autofree char *base = absolute_path(chosen && *chosen ? chosen : "/tmp");
    return g_strdup_printf("%s/simtrack-%lu", base, (unsigned long)geteuid());
}

bool sockets_folder_is_private(const char *folder, GError **error)
{
    struct stat status;
    if (lstat(folder, &status)) {
        g_set_error(error, G_FILE_ERROR, (gint)g_file_error_from_errno(errno), "cannot use '%s': %s" ADVICE,
                    folder, g_strerror(errno));
        return false;
    }
    return (S_ISDIR(status.st_mode) && status.st_uid == geteuid() &&
            !(status.st_mode & (S_IRWXG | S_IRWXO))) ||
           fail(error, "'%s' is not a folder of yours that no other user can enter" ADVICE, folder);
}

/* Closes it, and leaves errno alone. */
static int give_up(int fd)
{
    int cause = errno;
    close(fd);
    errno = cause;
    return -1;
}

static int socket_at(const char *path, bool listens)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    if (g_strlcpy(address.sun_path, path, sizeof address.sun_path) >= sizeof address.sun_path) {
        errno = ENAMETOOLONG;
        return -1;
    }
    int fd = descriptor_set_apart(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
    const struct sockaddr *place = (const struct sockaddr *)&address;
    if (fd >= 0 && (listens ? bind(fd, place, sizeof address) || listen(fd, BACKLOG)
                            : connect(fd, place, sizeof address)))
        return give_up(fd);
    return fd;
}

static int if_same_user(int fd)
{
    struct ucred peer;
    if (fd < 0 ||
        (!getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer}) && peer.uid == geteuid()))
        return fd;
    errno = EACCES;
    return give_up(fd);
}

int socket_connect(const char *path)
{
    return if_same_user(socket_at(path, false));
}

int socket_accept(int listener)
{
    return if_same_user(descriptor_set_apart(accept4(listener, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK)));
}

/* As that of a killed process, whose number this one now has. */
static bool remove_if_stale(const char *path)
{
    int fd = socket_connect(path);
    if (fd >= 0)
        close(fd);
    return fd < 0 && errno == ECONNREFUSED && !unlink(path);
}

int socket_listen(const char *folder, char **path, GError **error)
{
    int cause = 0;
    for (unsigned number = 1, attempts = 0; attempts < MAX_TRACKERS; attempts++) {
        g_autoptr(GError) problem = NULL;
        if (mkdir(folder, S_IRWXU) && errno != EEXIST) {
            cause = errno;
            break;
        }
        /* Another run removes the folder as it ends, if it is empty. */
        if (!sockets_folder_is_private(folder, &problem) &&
            !g_error_matches(problem, G_FILE_ERROR, G_FILE_ERROR_NOENT)) {
            g_propagate_error(error, g_steal_pointer(&problem));
            return -1;
        }
        if (problem)
            continue;
        g_autofree char *name = number > 1 ? g_strdup_printf("%s/%ld.%u", folder, (long)getpid(), number)
                                           : g_strdup_printf("%s/%ld", folder, (long)getpid());
        int fd = socket_at(name, true);
        if (fd >= 0) {
            *path = g_steal_pointer(&name);
            return fd;
        }
        cause = errno;
        if (cause != EADDRINUSE && cause != ENOENT)
            break;
        number += cause == EADDRINUSE && !remove_if_stale(name);
    }
    rmdir(folder);
    fail(error, "cannot make a socket in '%s': %s" ADVICE, folder, g_strerror(cause));
    return -1;
}

/* ---- Messages */

static GByteArray *bytes_of(struct message *message)
{
    return message->bytes ? message->bytes : (message->bytes = g_byte_array_new());
}

void message_add(struct message *message, const char *key, const char *value)
{
    g_autofree char *word = value ? g_strconcat(key, "=", value, NULL) : NULL;
    if (word)
        g_byte_array_append(bytes_of(message), (const guint8 *)word, (guint)strlen(word) + 1);
}

const char *message_get(const struct message *message, const char *key)
{
    size_t length = strlen(key);
    for (size_t at = 0; message->bytes && at < message->bytes->len;) {
        const char *word = (const char *)message->bytes->data + at;
        if (!strncmp(word, key, length) && word[length] == '=')
            return word + length + 1;
        at += strlen(word) + 1;
    }
    return NULL;
}

void message_clear(struct message *message)
{
    g_clear_pointer(&message->bytes, g_byte_array_unref);
    if (message->file >= 0)
        close(message->file);
    message->file = -1;
}

union file_room {
    struct cmsghdr header;
    char bytes[CMSG_SPACE(sizeof(int))];
};

bool message_send(const struct message *message, int socket)
{
    struct iovec pieces[] = {{message->bytes->data, message->bytes->len}, {(void *)"", 1}};
    union file_room room = {.bytes = {0}};
    room.header = (struct cmsghdr){
        .cmsg_len = CMSG_LEN(sizeof(int)), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    memcpy(room.bytes + CMSG_LEN(0), &message->file, sizeof(int));
    struct msghdr header = {.msg_iov = pieces,
                            .msg_iovlen = G_N_ELEMENTS(pieces),
                            .msg_control = &room,
                            .msg_controllen = message->file >= 0 ? sizeof room : 0};
    errno = EMSGSIZE;
    return message->bytes->len < MAX_MESSAGE_SIZE &&
           sendmsg(socket, &header, MSG_NOSIGNAL) == (ssize_t)message->bytes->len + 1;
}

enum arrival message_receive(struct message *message, int socket, bool takes_file)
{
    GByteArray *bytes = bytes_of(message);
    guint8 piece[MAX_MESSAGE_SIZE];
    union file_room room;
    struct msghdr header = {.msg_iov = &(struct iovec){piece, sizeof piece - bytes->len},
                            .msg_iovlen = 1,
                            .msg_control = &room,
                            .msg_controllen = takes_file && message->file < 0 ? CMSG_LEN(sizeof(int)) : 0};
    ssize_t size = recvmsg(socket, &header, MSG_CMSG_CLOEXEC);
    if (size <= 0)
        return size && (errno == EAGAIN || errno == EINTR) ? ARRIVAL_PART : ARRIVAL_CUT;
    if (header.msg_controllen && room.header.cmsg_type == SCM_RIGHTS)
        memcpy(&message->file, room.bytes + CMSG_LEN(0), sizeof(int));
    g_byte_array_append(bytes, piece, (guint)size);
    const guint8 *end = memmem(bytes->data, bytes->len, "\0", 2);
    if (!end)
        return bytes->len < MAX_MESSAGE_SIZE ? ARRIVAL_PART : ARRIVAL_TOO_LONG;
    g_byte_array_set_size(bytes, (guint)(end - bytes->data) + 1);
    return ARRIVAL_WHOLE;
}
