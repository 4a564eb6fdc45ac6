#include "text/write/transcript.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/errors.h"
#include "text/format.h"

struct transcript *transcript_new(void)
{
    struct transcript *transcript = g_new0(struct transcript, 1);
    int cause = output_file_temporary(&transcript->file);
    if (cause) {
        g_free(transcript);
        errno = cause;
        return NULL;
    }
    transcript->lines = g_string_new(NULL);
    return transcript;
}

void transcript_free(struct transcript *transcript)
{
    output_file_close(&transcript->file);
    g_string_free(transcript->lines, TRUE);
    g_free(transcript);
}

const char *transcript_take(struct transcript *transcript, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    char piece[4096];
    ssize_t size;
    while ((size = pread(transcript->file.fd, piece, sizeof piece, transcript->taken + (off_t)text->len)) > 0)
        g_string_append_len(text, piece, size);
    int cause = size < 0 ? errno : atomic_load(&transcript->file.failed);
    if (cause) {
        fail(error, "cannot keep the events in a file in %s: %s", g_get_tmp_dir(), g_strerror(cause));
        return NULL;
    }
    g_string_truncate(transcript->lines, 0);
    /* Another partition's last line may be half written. */
    for (const char *line = text->str, *end; (end = strchr(line, '\n')); line = end + 1) {
        if (strncmp(line, TEXT_DIRECTIVE, strlen(TEXT_DIRECTIVE)) != 0)
            g_string_append_len(transcript->lines, line, end + 1 - line);
        transcript->taken += end + 1 - line;
    }
    return transcript->lines->str;
}
