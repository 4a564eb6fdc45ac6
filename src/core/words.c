#include "core/words.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "core/errors.h"

#define MAX_FILE_SIZE (16U << 20)

char **words_from_text(const char *text, GError **error)
{
    /* GLib sees a comment only after a space, and only if a line end follows. */
    g_autoptr(GString) line = g_string_new(text);
    g_string_replace(line, "\t#", " #", 0);
    if (strchr(text, '#'))
        g_string_append_c(line, '\n');
    g_autoptr(GError) problem = NULL;
    char **words = NULL;
    if (g_shell_parse_argv(line->str, NULL, &words, &problem))
        return words;
    if (problem->code == G_SHELL_ERROR_EMPTY_STRING)
        return g_strsplit("", " ", -1); /* an empty list */
    fail(error, "a quote or backslash is left open in: %s", text);
    return NULL;
}

static GString *read_all(const char *path, GError **error)
{
    FILE *file = fopen(path, "rbe");
    if (!file) {
        fail(error, "cannot read '%s': %s", path, g_strerror(errno));
        return NULL;
    }
    GString *text = g_string_new(NULL);
    char block[4096];
    for (size_t size; text->len <= MAX_FILE_SIZE && (size = fread(block, 1, sizeof block, file));)
        g_string_append_len(text, block, (gssize)size);
    const char *problem = ferror(file) ? g_strerror(errno) : NULL;
    (void)fclose(file);
    if (!problem && text->len <= MAX_FILE_SIZE)
        return text;
    fail(error, "cannot read '%s': %s", path, problem ? problem : "it is over 16 MiB");
    g_string_free(text, true);
    return NULL;
}

static bool normalise(GString *text)
{
    if (g_str_has_prefix(text->str, "\xff\xfe") || g_str_has_prefix(text->str, "\xfe\xff")) {
        g_autofree char *utf8 = g_convert(text->str, (gssize)text->len, "UTF-8", "UTF-16", NULL, NULL, NULL);
        if (!utf8)
            return false;
        g_string_assign(text, utf8);
    }
    if (strlen(text->str) != text->len)
        return false;
    if (g_str_has_prefix(text->str, "\xef\xbb\xbf"))
        g_string_erase(text, 0, 3);
    g_string_replace(text, "\r\n", "\n", 0);
    g_string_replace(text, "\r", "\n", 0);
    return true;
}

char **words_from_file(const char *path, GError **error)
{
    g_autoptr(GString) text = read_all(path, error);
    if (!text)
        return NULL;
    if (!normalise(text)) {
        fail(error, "'%s' is not a text file", path);
        return NULL;
    }
    g_autoptr(GStrvBuilder) all = g_strv_builder_new();
    g_auto(GStrv) lines = g_strsplit(text->str, "\n", -1);
    for (size_t i = 0; lines[i]; i++) {
        /* Lines run on anyway, so a shell's continuation mark adds nothing. */
        if (g_str_has_suffix(g_strstrip(lines[i]), " \\"))
            lines[i][strlen(lines[i]) - 1] = '\0';
        g_auto(GStrv) words = words_from_text(lines[i], error);
        if (!words) {
            g_prefix_error(error, "%s:%zu: ", path, i + 1);
            return NULL;
        }
        g_strv_builder_addv(all, (const char **)words);
    }
    return g_strv_builder_end(all);
}
