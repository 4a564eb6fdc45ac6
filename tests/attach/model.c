/* usage: model HABIT THREADS [ROUNDS] [OPTION...]
 * In each thread's queue a request stays from tick 10 N to 10 N + 7. The threads meet after each round. It
 * makes the file `started`, runs until there is one called `stop`, and prints how many rounds that was.
 *
 *   busy       closes at the end
 *   hung       leaves a request in the first queue at tick 5,000, and calls nothing more until `go-on` is
 * there exiting    does not close forking    has a child that exits, before it starts leaving    ends with
 * pthread_exit twice      has a second tracker stranger   takes every peer for another user */
#include <pthread.h>
#include <simtrack.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_THREADS = 4, STEPS_PER_ROUND = 500 };

static const char *habit = "";
static uint64_t round_limit = UINT64_MAX, rounds;
static simtrack_entity *queues[MAX_THREADS];
static pthread_barrier_t meeting;

static bool is(const char *name)
{
    return !strcmp(habit, name);
}

__attribute__((visibility("default"))) int getsockopt(int fd, int level, int optname, void *optval,
                                                      socklen_t *optlen)
{
    int result = (int)syscall(SYS_getsockopt, fd, level, optname, optval, optlen);
    if (optname == SO_PEERCRED && is("stranger"))
        ((struct ucred *)optval)->uid++;
    return result;
}

static void touch(const char *path)
{
    FILE *file = fopen(path, "w");
    if (!file || fclose(file))
        abort();
}

static void end_round(simtrack_entity *queue)
{
    if (++rounds == 1 && is("hung")) {
        simtrack_set_time(simtrack_entity_tracker(queue), UINT64_C(10) * STEPS_PER_ROUND);
        simtrack_enter(queue, simtrack_object_new(queue, "lost", 0));
        simtrack_block(queue, NULL, "no answer");
    }
    if (rounds == 1)
        touch("started");
    while (is("hung") && access("go-on", F_OK))
        usleep(1000);
    if (!access("stop", F_OK))
        round_limit = rounds;
    if (getenv("SLOW"))
        usleep(5000);
}

static void *run(void *queue)
{
    simtrack_tracker *partition = simtrack_entity_tracker(queue);
    for (uint64_t step = 0; rounds < round_limit;) {
        do {
            simtrack_set_time(partition, 10 * step);
            simtrack_object request = simtrack_object_new(queue, "request", 64);
            simtrack_enter(queue, request);
            simtrack_set_time(partition, 10 * step + 7);
            simtrack_object_end(queue, request);
        } while (++step % STEPS_PER_ROUND);
        pthread_barrier_wait(&meeting);
        if (queue == queues[0])
            end_round(queue);
        pthread_barrier_wait(&meeting);
    }
    return NULL;
}

static void run_threads(simtrack_tracker *tracker, unsigned count)
{
    pthread_t threads[MAX_THREADS];
    pthread_barrier_init(&meeting, NULL, count);
    for (unsigned i = 0; i < count; i++) {
        char path[] = "top::q0";
        path[sizeof path - 2] = (char)('0' + i);
        queues[i] = simtrack_entity_at(simtrack_root(tracker), path);
        if (count > 1)
            simtrack_partition_new(queues[i]);
    }
    for (unsigned i = 1; i < count; i++)
        pthread_create(&threads[i], NULL, run, queues[i]);
    run(queues[0]);
    for (unsigned i = 1; i < count; i++)
        pthread_join(threads[i], NULL);
}

int main(int argc, char **argv)
{
    habit = argc > 1 ? argv[1] : "";
    simtrack_tracker *tracker = simtrack_open_args("--strict", &argc, argv, NULL);
    unsigned threads = argc > 2 ? (unsigned)strtoul(argv[2], NULL, 10) : 0;
    if (!tracker || !threads || threads > MAX_THREADS)
        return 2;
    if (argc > 3)
        round_limit = strtoull(argv[3], NULL, 10);
    simtrack_tracker *second = is("twice") ? simtrack_open("--simtrack-listen", NULL) : NULL;
    if (is("forking") && !fork())
        exit(!simtrack_close(tracker, NULL));
    wait(NULL);
    run_threads(tracker, threads);
    printf("%llu\n", (unsigned long long)rounds);
    if (is("leaving"))
        pthread_exit(NULL);
    return !is("exiting") && !(simtrack_close(second, NULL) && simtrack_close(tracker, NULL));
}
