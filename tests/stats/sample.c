/* usage: sample [wide | odd | late | hang | abort] [OPTION...]
 * A small run with something for every part of a summary. `wide` adds 100,000 entities, `odd` adds names that
 * could pass for markup, `late` makes one stay longer, `hang` runs on to an error, and `abort` ends it with
 * no close. */
#include <simtrack.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void add_wide(simtrack_entity *top)
{
    for (int i = 0; i < 100000; i++) {
        char path[64];
        snprintf(path, sizeof path, "farm::rack%d::slot%d", i / 1000, i);
        simtrack_entity *slot = simtrack_entity_at(top, path);
        simtrack_object job = simtrack_object_new(slot, "job", 8);
        simtrack_stay(slot, job, 0, i == 54321 ? 90 : (uint64_t)(1 + i % 50));
        simtrack_object_end(slot, job);
    }
}

static void add_odd(simtrack_tracker *tracker, simtrack_entity *top)
{
    const char *name = "</script><b id=\"bold\">a::b\\\x1b[31m\n\xff\xc3\xa9<!--";
    simtrack_entity *odd = simtrack_entity_new(top, name);
    simtrack_object object = simtrack_object_new(odd, name, 1);
    simtrack_stay(odd, object, 0, 99);
    simtrack_object_end(odd, object);
    simtrack_block(odd, odd, name);
    simtrack_span(simtrack_lane_new(odd, name), name, 0, 9);
    simtrack_value(simtrack_monitor_new(odd, "level", name), -1e-30);
    simtrack_metadata(tracker, "input", "/home/someone/workload.bin");
}

static void run(simtrack_tracker *tracker, simtrack_entity *top, bool is_late)
{
    simtrack_entity *source = simtrack_entity_at(top, "source"),
                    *queue = simtrack_entity_at(top, "memory::queue");
    simtrack_entity *bank = simtrack_entity_at(top, "memory::bank");
    simtrack_lane *lane = simtrack_lane_new(bank, "commands");
    simtrack_monitor *power = simtrack_monitor_new(bank, "power", "mW");
    simtrack_capacity(queue, 1, "objects");
    for (uint64_t i = 0; i < 10; i++) {
        uint64_t start = 20 * i, wait = is_late && i == 6 ? 9 : 2 + i % 3;
        simtrack_set_time(tracker, start);
        simtrack_object read = simtrack_object_new(source, "read", 64);
        simtrack_enter(queue, read);
        simtrack_block(source, queue, "full");
        simtrack_block(queue, bank, "busy");
        simtrack_set_time(tracker, start + wait);
        simtrack_unblock(source);
        simtrack_unblock(queue);
        simtrack_exit(queue, read);
        simtrack_stay(bank, read, start + wait + 1, start + wait + 6);
        simtrack_span(lane, i % 2 ? "hit" : "miss", start + wait, start + wait + 6);
        simtrack_value(power, 1.5 * (double)i);
        simtrack_object_end(bank, read);
    }
    simtrack_set_time(tracker, 200);
    simtrack_enter(queue, simtrack_object_new(source, "write", 64));
    simtrack_block(queue, bank, "busy");
    simtrack_block(bank, queue, "no room for the reply");
    simtrack_set_time(tracker, 210);
}

int main(int argc, char **argv)
{
    simtrack_error *error = NULL;
    simtrack_tracker *tracker = simtrack_open_args("--strict", &argc, argv, &error);
    const char *mode = argc > 1 ? argv[1] : "";
    simtrack_entity *top = simtrack_entity_new(simtrack_root(tracker), "top");
    simtrack_metadata(tracker, "seed", "42");
    if (!strcmp(mode, "wide"))
        add_wide(top);
    if (!strcmp(mode, "odd"))
        add_odd(tracker, top);
    run(tracker, top, !strcmp(mode, "late"));
    if (!strcmp(mode, "hang")) {
        simtrack_set_time(tracker, 9000);
        SIMTRACK_ERROR(top, "<b id=\"bold\">timed out</b>");
    }
    if (!strcmp(mode, "abort"))
        abort();
    if (tracker && simtrack_close(tracker, &error))
        return 0;
    fprintf(stderr, "sample: %s\n", simtrack_error_message(error));
    simtrack_error_free(error);
    return 1;
}
