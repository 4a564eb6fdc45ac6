#ifndef BENCH_FAILURE_H
#define BENCH_FAILURE_H

#include <glib.h>
#include <stdbool.h>

/* Sets *error and is false. The library's own helper is hidden in the shared library. */
#define bench_fail(error, ...) (g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_FAILED, __VA_ARGS__), false)

#endif
