#include "perfetto/write/numbered.h"

#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "perfetto/frames.h"

static size_t stem_length(const char *path)
{
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path, *dot = strrchr(name, '.');
    return dot && dot != name ? (size_t)(dot - path) : strlen(path);
}

char *numbered_path(const char *path, uint64_t number)
{
    size_t stem = stem_length(path);
    return g_strdup_printf("%.*s.%06" PRIu64 "%s", (int)stem, path, number, path + stem);
}

/* 0 if `name` is not `base` with a number. */
static uint64_t number_in(const char *name, const char *base)
{
    size_t stem = stem_length(base);
    uint64_t number = strlen(name) > stem ? g_ascii_strtoull(name + stem + 1, NULL, 10) : 0;
    g_autofree char *expected = numbered_path(base, number);
    return strcmp(name, expected) ? 0 : number;
}

static bool is_our_trace(const char *path)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return false;
    uint8_t signature[NOTICE_AT];
    bool is_ours = pread(fd, signature, sizeof signature, 0) == NOTICE_AT &&
                   signature_is_ours(signature, sizeof signature);
    close(fd);
    return is_ours;
}

GPtrArray *numbered_traces(const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *base = g_path_get_basename(path);
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        uint64_t number = number_in(name, base);
        g_autofree char *numbered = number ? numbered_path(path, number) : NULL;
        if (numbered && is_our_trace(numbered))
            g_ptr_array_add(paths, g_steal_pointer(&numbered));
    }
    return paths;
}
