/* usage: rude SOCKET
 * Is every kind of bad client to a run, and prints the replies. Some of its connections then stall: it makes
 * the file `stalling`, and keeps them until there is one called `stop`. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

enum { STALLERS = 40, FLOOD_SIZE = 100000 };

static struct sockaddr_un address = {.sun_family = AF_UNIX};

static int say(const char *bytes, size_t size)
{
    int fd = socket(AF_UNIX, SOCK_STREAM, 0);
    if (connect(fd, (const struct sockaddr *)&address, sizeof address)) {
        perror(address.sun_path);
        exit(1);
    }
    send(fd, bytes, size, MSG_NOSIGNAL);
    return fd;
}

static void print_reply(int fd)
{
    char reply[256] = "";
    recv(fd, reply, sizeof reply - 1, 0);
    puts(reply);
    close(fd);
}

int main(int argc, char **argv)
{
    static char flood[FLOOD_SIZE];
    static const char rubbish[] = "\xff\x01=\0", no_filter[] = "command=filter\0",
                      report[] = "command=report\0";
    (void)snprintf(address.sun_path, sizeof address.sun_path, "%s", argc > 1 ? argv[1] : "");
    memset(flood, 'x', sizeof flood);
    print_reply(say(flood, sizeof flood));
    print_reply(say(rubbish, sizeof rubbish));
    print_reply(say("\0", 2));
    print_reply(say(no_filter, sizeof no_filter));
    close(say("command=pause", sizeof "command=pause"));
    close(say(report, sizeof report));
    say(report, sizeof report);
    for (int i = 0; i < STALLERS; i++)
        say("command=", (size_t)(i % 2) * 8);
    FILE *file = fopen("stalling", "w");
    if (fflush(stdout) || !file || fclose(file))
        return 1;
    while (access("stop", F_OK) && !access("stalling", F_OK))
        usleep(1000);
    return 0;
}
