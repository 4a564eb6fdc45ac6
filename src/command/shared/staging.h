/* Outputs are written in a hidden folder beside their place, and moved there only once all went well. */
#ifndef COMMAND_SHARED_STAGING_H
#define COMMAND_SHARED_STAGING_H

#include <glib.h>
#include <stdbool.h>

struct staging {
    const char *const *input_paths;
    GHashTable *folders; /* an output's folder to the hidden one in it */
    GPtrArray *outputs;
    char *made_folder; /* which goes again unless there is a commit; or NULL */
};

/* Fails if `output` is one of `input_paths` by any path or link. */
bool command_check_output(const char *output, const char *const *input_paths, GError **error);

void staging_init(struct staging *staging, const char *const *input_paths);
/* For outputs that go in a folder of their own: makes it, if it is not there. */
bool staging_make_folder(struct staging *staging, const char *path, GError **error);
/* The path to write in place of an output's own, or NULL on an error. The caller frees it. */
char *staging_redirect(struct staging *staging, const char *path, GError **error);
/* The first file that a commit would replace or remove, or NULL. The caller frees it. */
char *staging_first_victim(const struct staging *staging);
bool staging_commit(struct staging *staging, GError **error);
/* Removes whatever was not committed, and the hidden folders' names from `error`, which may be NULL. */
void staging_clear(struct staging *staging, GError *error);

#endif
