#include "command/shared/staging.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/errors.h"
#include "base/file.h"
#include "base/text.h"
#include "library/library.h"

#define MAX_LINKS 40

/* `stream` is the descriptor that the path stands for, or -1. */
static bool identify(const char *path, int stream, struct stat *status)
{
    return !(stream < 0 ? stat(path, status) : fstat(stream, status));
}

bool command_check_output(const char *output, const char *const *input_paths, GError **error)
{
    struct stat target, source;
    if (!identify(output, output_standard_stream(output), &target) || !S_ISREG(target.st_mode))
        return true;
    for (; *input_paths; input_paths++)
        if (identify(*input_paths, path_is_standard_input(*input_paths) ? STDIN_FILENO : -1, &source) &&
            source.st_dev == target.st_dev && source.st_ino == target.st_ino)
            return fail(error, "the output '%s' is also the input '%s'", output, *input_paths);
    return true;
}

static bool cannot_write(const char *path, int cause, GError **error)
{
    return fail(error, "cannot write '%s': %s", path, output_error_text(cause));
}

static bool may_replace(const struct staging *staging, const char *path, GError **error)
{
    if (!command_check_output(path, staging->input_paths, error))
        return false;
    if (access(path, W_OK) && errno != ENOENT)
        return cannot_write(path, errno, error);
    return !output_path_is_locked(path) || cannot_write(path, EWOULDBLOCK, error);
}

/* A rename would replace a link, and not what it points to. */
static char *follow_links(const char *start)
{
    char *path = g_strdup(start);
    for (int i = 0; i < MAX_LINKS; i++) {
        g_autofree char *target = g_file_read_link(path, NULL);
        if (!target)
            break;
        g_autofree char *folder = g_path_get_dirname(path);
        g_free(path);
        path = g_path_is_absolute(target) ? g_strdup(target) : g_build_filename(folder, target, NULL);
    }
    return path;
}

void staging_init(struct staging *staging, const char *const *input_paths)
{
    *staging = (struct staging){.input_paths = input_paths,
                                .folders = g_hash_table_new_full(g_str_hash, g_str_equal, free, g_free),
                                .outputs = g_ptr_array_new_with_free_func(g_free)};
}

bool staging_make_folder(struct staging *staging, const char *path, GError **error)
{
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return true;
    if (mkdir(path, ACCESSPERMS))
        return fail(error, "cannot make the folder '%s': %s", path, g_strerror(errno));
    staging->made_folder = g_strdup(path);
    return true;
}

static const char *hidden_folder_for(struct staging *staging, const char *path)
{
    g_autofree char *given = g_path_get_dirname(path);
    char *folder = realpath(given, NULL);
    if (!folder)
        return NULL;
    char *hidden = g_hash_table_lookup(staging->folders, folder);
    if (hidden) {
        free(folder);
        return hidden;
    }
    hidden = g_build_filename(folder, ".simtrack-XXXXXX", NULL);
    if (g_mkdtemp(hidden)) {
        g_hash_table_insert(staging->folders, folder, hidden);
        return hidden;
    }
    g_free(hidden);
    free(folder);
    return NULL;
}

char *staging_redirect(struct staging *staging, const char *path, GError **error)
{
    if (output_path_is_stream(path))
        return command_check_output(path, staging->input_paths, error) ? g_strdup(path) : NULL;
    if (!may_replace(staging, path, error))
        return NULL;
    g_autofree char *target = follow_links(path);
    const char *hidden = hidden_folder_for(staging, target);
    if (!hidden) {
        cannot_write(path, errno, error);
        return NULL;
    }
    g_autofree char *name = g_path_get_basename(target);
    char *staged = g_build_filename(hidden, name, NULL);
    g_ptr_array_add(staging->outputs, g_strdup(staged));
    return staged;
}

/* Full paths, for a backend may have written more files than it named. */
static GPtrArray *list_staged(const struct staging *staging)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    GHashTableIter folders;
    gpointer hidden;
    for (g_hash_table_iter_init(&folders, staging->folders);
         g_hash_table_iter_next(&folders, NULL, &hidden);) {
        g_autoptr(GDir) listing = g_dir_open(hidden, 0, NULL);
        for (const char *name; listing && (name = g_dir_read_name(listing));)
            g_ptr_array_add(paths, g_build_filename(hidden, name, NULL));
    }
    return paths;
}

static char *place_of(const char *staged)
{
    g_autofree char *hidden = g_path_get_dirname(staged);
    g_autofree char *folder = g_path_get_dirname(hidden);
    return g_build_filename(folder, staged + strlen(hidden), NULL);
}

/* Adds the parts that an earlier run left where this one's will go, as a live run would remove them. */
static void find_stale_parts(const char *staged, GPtrArray *stale)
{
    g_autofree char *place = place_of(staged);
    g_autoptr(GPtrArray) ours = library_numbered_traces(staged);
    g_autoptr(GPtrArray) theirs = ours->len ? library_numbered_traces(place) : NULL;
    for (guint i = 0; theirs && i < theirs->len; i++)
        g_ptr_array_add(stale, g_strdup(theirs->pdata[i]));
}

/* Where each staged file goes, and then the stale parts. */
static GPtrArray *list_places(const struct staging *staging, const GPtrArray *staged)
{
    GPtrArray *places = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < staged->len; i++)
        g_ptr_array_add(places, place_of(staged->pdata[i]));
    for (guint i = 0; i < staging->outputs->len; i++)
        find_stale_parts(staging->outputs->pdata[i], places);
    return places;
}

char *staging_first_victim(const struct staging *staging)
{
    g_autoptr(GPtrArray) staged = list_staged(staging);
    g_autoptr(GPtrArray) places = list_places(staging, staged);
    for (guint i = 0; i < places->len; i++)
        if (!access(places->pdata[i], F_OK))
            return g_strdup(places->pdata[i]);
    return NULL;
}

bool staging_commit(struct staging *staging, GError **error)
{
    g_autoptr(GPtrArray) staged = list_staged(staging);
    g_autoptr(GPtrArray) places = list_places(staging, staged);
    for (guint i = 0; i < places->len; i++)
        if (!may_replace(staging, places->pdata[i], error))
            return false;
    for (guint i = staged->len; i < places->len; i++)
        unlink(places->pdata[i]);
    for (guint i = 0; i < staged->len; i++) {
        struct stat old;
        if (!stat(places->pdata[i], &old))
            chmod(staged->pdata[i], old.st_mode & ACCESSPERMS);
        if (rename(staged->pdata[i], places->pdata[i]))
            return cannot_write(places->pdata[i], errno, error);
    }
    g_clear_pointer(&staging->made_folder, g_free);
    return true;
}

static void remove_folder(gpointer folder, gpointer hidden, gpointer data)
{
    GError *error = data;
    rmdir(hidden);
    if (!error)
        return;
    g_autofree char *message = error->message;
    error->message = text_replace(message, hidden, folder);
}

void staging_clear(struct staging *staging, GError *error)
{
    g_autoptr(GPtrArray) staged = list_staged(staging);
    for (guint i = 0; i < staged->len; i++)
        unlink(staged->pdata[i]);
    g_hash_table_foreach(staging->folders, remove_folder, error);
    if (staging->made_folder)
        rmdir(staging->made_folder);
    g_free(staging->made_folder);
    g_hash_table_unref(staging->folders);
    g_ptr_array_unref(staging->outputs);
}
