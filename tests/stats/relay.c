/* The stats backend gives the same figures on its own thread as on the model's, whenever they are asked for.
 */
#include <sched.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "stats/collect.h"
#include "stats/travellers.h"

/* Enough for the relay to use each of its buffers again. */
enum { STEPS = 30000, MANY_QUESTIONS = 1000, MANY_NAMES = 40000, ENTERS = 100000 };

static struct stats_stream *stream_of(simtrack_tracker *tracker)
{
    return simtrack_backend_stream(tracker, "stats");
}

static bool is_relayed(simtrack_tracker *tracker)
{
    return relay_is_open(&stream_of(tracker)->relay);
}

static size_t core_count = 2;

/* Stands in for the C library's, so that both ways are tested on any machine. */
/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
REPLACES_LIBC int sched_getaffinity(UNUSED pid_t process, size_t size, cpu_set_t *cores)
{
    CPU_ZERO_S(size, cores);
    for (size_t i = 0; i < core_count; i++)
        CPU_SET_S(i, size, cores);
    return 0;
}

static struct travels start_on_one_core(unsigned seed, const char *options)
{
    core_count = 1;
    struct travels run = travels_start(seed, options);
    core_count = 2;
    return run;
}

/* The calls that the travellers lack. Texts come from one buffer, so any that is not copied shows. */
static void add_variety(struct travels *run, simtrack_monitor *const *monitors)
{
    static char text[32];
    const struct traveller *traveller = &run->travellers[rng_below(&run->rng, LIVE)];
    unsigned place = (unsigned)rng_below(&run->rng, PLACES), number = (unsigned)rng_below(&run->rng, 9);
    simtrack_entity *entity = run->places[place];
    simtrack_object object = traveller->is_alive ? traveller->object : SIMTRACK_NO_OBJECT;
    uint64_t now = simtrack_now(run->tracker);
    g_snprintf(text, sizeof text, "%.*s", (int)number + 1, "abcdefghi");
    switch (rng_below(&run->rng, 10)) {
    case 0:
        simtrack_object_arg(entity, object, simtrack_arg_string("class", text));
        break;
    case 1:
        simtrack_object_arg(entity, object, simtrack_arg_uint(text, now));
        break;
    case 2:
        simtrack_stay(run->link, object, now - MIN(now, number + 1), now);
        break;
    case 3:
        simtrack_stay(run->link, SIMTRACK_NO_OBJECT, now, now + number);
        break;
    case 4:
        simtrack_value(monitors[0], number);
        break;
    case 5:
        simtrack_add(monitors[1], number);
        break;
    case 6:
        simtrack_sample(monitors[2], number);
        break;
    case 7:
        simtrack_instant_with(run->lanes[place], text, &(simtrack_details){.object = object});
        break;
    case 8:
        simtrack_capacity(entity, number + 1, "objects");
        break;
    default:
        simtrack_connect(entity, run->places[number % PLACES]);
    }
}

/* Each of these has to wait for the thread. A question's answer goes into the summary. */
static void disturb(struct travels *run)
{
    simtrack_entity *entity = run->places[rng_below(&run->rng, PLACES)];
    simtrack_entity_stats figures;
    simtrack_wait_stats waits;
    switch (rng_below(&run->rng, 6)) {
    case 0:
        simtrack_pause(run->tracker);
        break;
    case 1:
        assert_true(simtrack_filter(run->tracker, NULL,
                                    rng_one_in(&run->rng, 2) ? "place3=off" : "place3=trace", NULL));
        break;
    case 2:
        simtrack_log(entity, SIMTRACK_LEVEL_ERROR, "a planted error");
        break;
    default:
        simtrack_resume(run->tracker);
        simtrack_stats_entity(entity, &figures, sizeof figures);
        simtrack_stats_waits(run->tracker, entity, &waits, sizeof waits);
        simtrack_metadata(run->tracker, textf("at %u", (unsigned)simtrack_now(run->tracker)),
                          textf("%u %u", (unsigned)figures.exited, (unsigned)waits.blame));
    }
}

enum turn { NO_TURN, SPLITS, ASKS_OFTEN, RUNS_OUT_OF_LABELS, TURNS };

static void take_turn(struct travels *run, enum turn turn)
{
    simtrack_kind_stats figures;
    if (turn == SPLITS)
        simtrack_partition_new(run->idle);
    for (unsigned i = 0; turn == ASKS_OFTEN && i < MANY_QUESTIONS; i++) {
        travels_step(run);
        simtrack_stats_kind(run->tracker, "read", &figures, sizeof figures);
    }
    for (unsigned i = 0; turn == RUNS_OUT_OF_LABELS && i < MANY_NAMES; i++) {
        char name[32];
        g_snprintf(name, sizeof name, "name %u", i);
        simtrack_instant(run->lanes[0], name);
    }
}

/* Returns whether it was still relayed at its end. */
static bool play(struct travels run, bool is_disturbed, enum turn turn)
{
    simtrack_monitor *monitors[3];
    for (size_t i = 0; i < G_N_ELEMENTS(monitors); i++)
        monitors[i] = simtrack_monitor_new(run.link, textf("monitor%zu", i), "");
    for (unsigned i = 0; i < STEPS; i++) {
        travels_step(&run);
        add_variety(&run, monitors);
        if (is_disturbed && rng_one_in(&run.rng, 500))
            disturb(&run);
        if (i == STEPS * 2 / 3) {
            simtrack_resume(run.tracker);
            take_turn(&run, turn);
        }
    }
    bool was_relayed = is_relayed(run.tracker);
    travels_finish(&run);
    return was_relayed;
}

static void the_thread_changes_no_figure(UNUSED void **state)
{
    static const char *const options[] = {"", "--stats-by class --stats-interval 50",
                                          "--stats-from 300 --stats-until 7000 --stats-follow"};
    for (unsigned seed = 0; seed < 2 * TURNS * G_N_ELEMENTS(options); seed++) {
        const char *chosen = options[seed / TURNS % G_N_ELEMENTS(options)];
        const char *common = textf("--stats-slowest 100 %s", chosen);
        bool is_disturbed = seed >= TURNS * G_N_ELEMENTS(options);
        enum turn turn = seed % TURNS;
        assert_false(
            play(start_on_one_core(seed, textf("%s --stats-file one.json", common)), is_disturbed, turn));
        assert_int_equal(
            play(travels_start(seed, textf("%s --stats-file two.json", common)), is_disturbed, turn),
            turn == NO_TURN && !strstr(chosen, "follow"));
        assert_status(RUN("cmp", "one.json", "two.json"), 0);
    }
}

static simtrack_entity *fill(simtrack_tracker *tracker)
{
    simtrack_entity *fifo = entity_in(tracker, "fifo");
    for (unsigned i = 0; i < ENTERS; i++) {
        simtrack_set_time(tracker, i);
        simtrack_enter(fifo, SIMTRACK_NO_OBJECT);
    }
    assert_true(is_relayed(tracker));
    return fifo;
}

static void a_forked_child_is_told_the_figures_of_that_moment(UNUSED void **state)
{
    simtrack_tracker *tracker = open_tracker("--stats-file s.json");
    const simtrack_entity *fifo = fill(tracker);
    simtrack_entity_stats figures;
    pid_t child = fork();
    if (!child)
        _exit(!simtrack_stats_entity(fifo, &figures, sizeof figures) || figures.entered != ENTERS);
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
    close_tracker(tracker);
}

static void fill_and_be_killed(UNUSED void *argument)
{
    fill(open_tracker("--stats-file s.json"));
    (void)raise(SIGTERM);
}

static void a_signal_loses_no_call_that_was_kept(UNUSED void **state)
{
    assert_status(run_function(fill_and_be_killed, NULL), 128 + SIGTERM);
    const struct entity_row *row = row_of(load_summary("s.json")->entities, "fifo");
    assert_int_equal(row->figures.entered, ENTERS);
}

/* As GLib does when it cannot allocate. */
static void trap(UNUSED void *self, UNUSED void *argument)
{
    g_error("a planted failure");
}

static void fill_and_fail_on_the_thread(UNUSED void *argument)
{
    simtrack_tracker *tracker = open_tracker("--perfetto --stats-file s.json");
    fill(tracker);
    writer_sync(stream_of(tracker)->relay.writer, trap, NULL);
}

static void a_fault_on_the_thread_still_saves_the_trace(UNUSED void **state)
{
    struct outcome outcome = run_function(fill_and_fail_on_the_thread, NULL);
    assert_true(outcome.signal == SIGTRAP || outcome.signal == SIGABRT);
    assert_contains(outcome.err, "its statistics could not be saved");
    const struct entity_row *row = row_of(report_on("trace.pftrace")->entities, "fifo");
    assert_int_equal(row->figures.entered, ENTERS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_thread_changes_no_figure),
        TEST(a_forked_child_is_told_the_figures_of_that_moment),
        TEST(a_signal_loses_no_call_that_was_kept),
        TEST(a_fault_on_the_thread_still_saves_the_trace),
    };
    return RUN_TESTS(tests);
}
