#include "kernel/program.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

SIMTRACK_PRINTF(2, 3) static bool refuse(const struct program *program, const char *format, ...)
{
    char reason[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    if (!program->quiet)
        fprintf(stderr, "%s: %s; see --help\n", program->name, reason);
    return false;
}

static void report(const struct program *program, simtrack_error *error)
{
    fprintf(stderr, "%s: %s\n", program->name, simtrack_error_message(error));
    simtrack_error_free(error);
}

static void print_help(const struct program *program, simtrack_options *options)
{
    printf("Usage: %s [OPTION]...\n%s\n\nModel options:\n", program->name, program->summary);
    for (const struct flag *flag = program->flags; flag->name; flag++) {
        char usage[64];
        snprintf(usage, sizeof usage, "--%s %s", flag->name, flag->placeholder ? flag->placeholder : "");
        printf("  %-22s %s", usage, flag->help);
        if (flag->placeholder)
            printf(" (default %" PRIu64 ")", *flag->value);
        putchar('\n');
    }
    printf("  %-22s %s\n\n%s", "--help", "print this text", simtrack_options_help(options));
}

static bool wants_help(char **argv)
{
    while (*++argv)
        if (strcmp(*argv, "--help") == 0 || strcmp(*argv, "-h") == 0)
            return true;
    return false;
}

static const struct flag *find_flag(const struct program *program, const char *word)
{
    if (strncmp(word, "--", 2) != 0)
        return NULL;
    size_t length = strcspn(word + 2, "=");
    for (const struct flag *flag = program->flags; flag->name; flag++)
        if (strlen(flag->name) == length && strncmp(word + 2, flag->name, length) == 0)
            return flag;
    return NULL;
}

static bool set_number(const struct program *program, const struct flag *flag, const char *text)
{
    if (!text)
        return refuse(program, "--%s needs a value", flag->name);
    char *end;
    errno = 0;
    *flag->value = strtoull(text, &end, 10);
    if (isdigit((unsigned char)*text) && !*end && errno == 0 && *flag->value >= flag->min &&
        *flag->value <= flag->max)
        return true;
    return refuse(program, "--%s takes a whole number from %" PRIu64 " to %" PRIu64 ", not '%s'", flag->name,
                  flag->min, flag->max, text);
}

static bool read_flags(const struct program *program, char **argv)
{
    while (*++argv) {
        const struct flag *flag = find_flag(program, *argv);
        const char *equals = strchr(*argv, '=');
        if (!flag)
            return refuse(program, "unknown option '%s'", *argv);
        if (!flag->placeholder && equals)
            return refuse(program, "--%s takes no value", flag->name);
        if (!flag->placeholder)
            *flag->value = 1;
        else if (!set_number(program, flag, equals ? equals + 1 : *++argv))
            return false;
    }
    const char *problem = program->check ? program->check() : NULL;
    return problem ? refuse(program, "%s", problem) : true;
}

/* With every flag in the recording, a trace that turns up months later says how to make it again. */
static void describe_run(const struct program *program, simtrack_tracker *tracker)
{
    simtrack_metadata(tracker, "model", program->name);
    for (const struct flag *flag = program->flags; flag->name; flag++) {
        char value[24];
        snprintf(value, sizeof value, "%" PRIu64, *flag->value);
        simtrack_metadata(tracker, flag->name, value);
    }
}

/* The model's flags are checked before the tracker opens, so that a typo leaves the last trace alone. */
simtrack_tracker *program_open(const struct program *program, int argc, char **argv, int *status)
{
    simtrack_options *options = simtrack_options_new();
    if (program->options)
        simtrack_options_add(options, program->options);
    simtrack_options_take_args(options, &argc, argv, NULL);
    argv[argc] = NULL;

    simtrack_tracker *tracker = NULL;
    *status = EXIT_USAGE;
    if (wants_help(argv)) {
        if (!program->quiet)
            print_help(program, options);
        *status = EXIT_SUCCESS;
    } else if (read_flags(program, argv)) {
        simtrack_error *error = NULL;
        tracker = simtrack_open_with(options, &error);
        if (tracker)
            describe_run(program, tracker);
        else
            report(program, error);
    }
    simtrack_options_free(options);
    return tracker;
}

int program_close(const struct program *program, simtrack_tracker *tracker)
{
    simtrack_error *error = NULL;
    if (simtrack_close(tracker, &error))
        return EXIT_SUCCESS;
    report(program, error);
    return EXIT_FAILURE;
}
