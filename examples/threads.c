/* Simulates two chips on two threads. Each is a partition, with a clock of its own and no lock per event.
 * Both write one trace, in which a packet's journey goes from one chip to the other. */
#include <pthread.h>
#include <simtrack.h>
#include <stdio.h>

enum { PACKETS = 100, INTERVAL = 10, SEND_TIME = 4, WIRE_TIME = 25, RECEIVE_TIME = 6 };

struct message {
    simtrack_object packet;
    uint64_t arrival;
};

/* An object passes between threads under the model's own synchronisation, like any other data. */
static struct {
    pthread_mutex_t lock;
    pthread_cond_t posted;
    struct message messages[PACKETS];
    int count;
} wire = {.lock = PTHREAD_MUTEX_INITIALIZER, .posted = PTHREAD_COND_INITIALIZER};

static void post(struct message message)
{
    pthread_mutex_lock(&wire.lock);
    wire.messages[wire.count++] = message;
    pthread_cond_signal(&wire.posted);
    pthread_mutex_unlock(&wire.lock);
}

static struct message wait_for(int number)
{
    pthread_mutex_lock(&wire.lock);
    while (wire.count <= number)
        pthread_cond_wait(&wire.posted, &wire.lock);
    struct message message = wire.messages[number];
    pthread_mutex_unlock(&wire.lock);
    return message;
}

static void *run_sender(void *partition)
{
    simtrack_entity *port = simtrack_entity_new(simtrack_root(partition), "port");
    for (uint64_t now = 0; now < PACKETS * INTERVAL; now += INTERVAL) {
        simtrack_set_time(partition, now);
        simtrack_object packet = simtrack_object_new(port, "packet", 64);
        simtrack_enter(port, packet);
        simtrack_set_time(partition, now + SEND_TIME);
        simtrack_exit(port, packet);
        post((struct message){packet, now + SEND_TIME + WIRE_TIME});
    }
    return NULL;
}

static void run_receiver(simtrack_tracker *partition)
{
    simtrack_entity *port = simtrack_entity_new(simtrack_root(partition), "port");
    for (int number = 0; number < PACKETS; number++) {
        struct message message = wait_for(number);
        simtrack_set_time(partition, message.arrival);
        simtrack_enter(port, message.packet);
        simtrack_set_time(partition, message.arrival + RECEIVE_TIME);
        simtrack_object_end(port, message.packet);
    }
}

static int fail(simtrack_error *error)
{
    fprintf(stderr, "%s\n", simtrack_error_message(error));
    simtrack_error_free(error);
    return 1;
}

int main(void)
{
    simtrack_error *error = NULL;
    simtrack_tracker *tracker = simtrack_open("--perfetto-file threads.pftrace", &error);
    if (!tracker)
        return fail(error);

    /* Make the partitions first, then hand each to its thread. */
    simtrack_tracker *sender = simtrack_partition_new(simtrack_entity_new(simtrack_root(tracker), "sender"));
    simtrack_tracker *receiver =
        simtrack_partition_new(simtrack_entity_new(simtrack_root(tracker), "receiver"));
    pthread_t thread;
    if (pthread_create(&thread, NULL, run_sender, sender) != 0) {
        fputs("cannot start a thread\n", stderr);
        return 1;
    }
    run_receiver(receiver);
    pthread_join(thread, NULL);

    /* Partitions close with their tracker, once their threads are done with them. */
    return simtrack_close(tracker, &error) ? 0 : fail(error);
}
