/* Runs a program or a function in a child process, and collects its output and status. */
#include "support.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define HANG_SECONDS 300

static void become_child(int out, int err)
{
    dup2(out, STDOUT_FILENO);
    dup2(err, STDERR_FILENO);
    /* cmocka's handlers and failed assertions would jump back into its runner, in the child. */
    for (int number = 1; number <= SIGSYS; number++)
        signal(number, SIG_DFL);
    setenv("CMOCKA_TEST_ABORT", "1", 1);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    alarm(HANG_SECONDS);
}

static const char *collect(int descriptor, size_t *size)
{
    const char *text = file_read(textf("/proc/self/fd/%d", descriptor), size);
    close(descriptor);
    return text;
}

struct outcome run_function(void (*function)(void *argument), void *argument)
{
    int out = memfd_create("out", MFD_CLOEXEC), err = memfd_create("err", MFD_CLOEXEC);
    assert_true(out >= 0 && err >= 0);
    fflush(NULL);
    pid_t child = fork();
    assert_true(child >= 0);
    if (child == 0) {
        become_child(out, err);
        function(argument);
        exit(EXIT_SUCCESS);
    }

    int status = 0;
    while (waitpid(child, &status, 0) < 0)
        assert_int_equal(errno, EINTR);
    struct outcome outcome = {.signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0};
    outcome.status = outcome.signal ? 128 + outcome.signal : WEXITSTATUS(status);
    outcome.out = collect(out, &outcome.out_size);
    outcome.err = collect(err, NULL);
    return outcome;
}

static void execute(void *argument)
{
    char **argv = argument;
    execvp(argv[0], argv);
    perror(argv[0]);
    _exit(127);
}

struct outcome run_program(const char *const *argv)
{
    return run_function(execute, (void *)argv);
}

void check_status(struct outcome outcome, int status, const char *file, int line)
{
    if (outcome.status == status)
        return;
    fprintf(stderr, "exit status %d, expected %d\n%.4000s%s", outcome.status, status, outcome.out,
            outcome.err);
    _fail(file, line);
}
