/* Finds the user's runs that listen, and asks them things. A run's name is its socket's. */
#ifndef COMMAND_ATTACH_CLIENT_H
#define COMMAND_ATTACH_CLIENT_H

#include "base/sockets.h"

/* Whether the word is a process id, with or without the number of a second tracker. */
bool is_run_name(const char *word);
/* The names, in order. Sockets that a killed process has left are removed. NULL on an error. */
GPtrArray *list_runs(GError **error);
/* Fails if the run cannot be reached, takes longer than `seconds`, or replies with an error. */
bool ask_run(const char *name, const struct message *request, int seconds, struct message *reply,
             GError **error);

#endif
