/* The sockets by which `simtrack attach` reaches a run, and the messages that cross them.
 *
 * They lie in a folder that only the user can enter, and are named by process: 4711, and 4711.2 for a second
 * tracker. A message is a list of KEY=VALUE words, each of which ends in a NUL, and then one more NUL. */
#ifndef BASE_SOCKETS_H
#define BASE_SOCKETS_H

#include <glib.h>
#include <stdbool.h>

#define MAX_MESSAGE_SIZE 16384

/* The caller frees it. */
char *sockets_folder(void);
/* Fails with G_FILE_ERROR_NOENT if it is not there. */
bool sockets_folder_is_private(const char *folder, GError **error);
/* Makes the folder if need be, and listens under this process's first free name. The caller frees *path. -1
 * on an error. */
int socket_listen(const char *folder, char **path, GError **error);
/* These two give a descriptor that does not block; or -1, with errno set. A peer of another user's is EACCES.
 */
int socket_connect(const char *path);
int socket_accept(int listener);

struct message {
    GByteArray *bytes; /* or NULL */
    int file;          /* a descriptor that goes with it, or -1 */
};

#define MESSAGE_INIT ((struct message){NULL, -1})

/* Does nothing if `value` is NULL. */
void message_add(struct message *message, const char *key, const char *value);
/* NULL if it has no such key. */
const char *message_get(const struct message *message, const char *key);
void message_clear(struct message *message);
/* Never waits. False, with errno set, unless all of it went. */
bool message_send(const struct message *message, int socket);

enum arrival { ARRIVAL_PART, ARRIVAL_WHOLE, ARRIVAL_TOO_LONG, ARRIVAL_CUT };

/* Adds what has come, and never waits. A descriptor is refused unless it `takes_file`. */
enum arrival message_receive(struct message *message, int socket, bool takes_file);

#endif
