"""Wrong calls, each of which must raise or be counted."""

import threading

from simtrack import Error, TimeError, Tracker

from cases import play, raises


def fail_to_open_or_write():
    with raises(Error, "unknown option --perfeto"):
        Tracker("--perfeto")
    with raises(Error, "'parsec' is not a time unit"):
        Tracker(unit="parsec")
    with raises(Error, "needs a --time-unit with a length"):
        Tracker("--time-unit cycle", unit="1ns")
    with raises(Error, "holds a NUL"):
        Tracker("--perfetto-file a\0b")
    with raises(TypeError, "lambda: env.now"):
        Tracker(now=0)
    with raises(TimeError, "the time is 0.5"):
        Tracker("--text-file same.log", now=lambda: 0.5)
    Tracker("--text-file same.log").close()
    with raises(Error, "No space left"), Tracker("--text-file /dev/full") as tracker:
        tracker.root.info("lost")
    with Tracker("--null") as tracker, raises(Error, "loud"):
        tracker.filter("core=loud")


def give_bad_values():
    with Tracker("--text-level trace --strict") as tracker:
        queue = tracker.root.at("queue")
        for call in (queue.capacity, queue.enter_amount, queue.exit_amount, queue.set_occupancy):
            for amount in (-1, 2**64 + 1):
                with raises(ValueError, f"is {amount}; expected 0 to"):
                    call(amount)
            with raises(TypeError, "float"):
                call(1.5)
        with raises(ValueError, "bytes is -1"):
            queue.new_object("bad", -1)
        with raises(TypeError, "the argument data is b''"):
            queue.new_object("bad", data=b"")
        with raises(TypeError, "expected a str, not 7"):
            queue.new_object(7)
        with raises(TypeError, "expected a simtrack.Object, not 7"):
            queue.enter(7)
        with raises(TypeError, "expected a simtrack.Entity, not 'dram'"):
            queue.wait("dram")
        with raises(ValueError, "Level"):
            queue.log(2**32 + 1, "bad")
        for time in (-1, 2**63, 2**64 + 5, float("nan"), float("inf")):
            with raises(TimeError, f"the time is {time}"):
                tracker.set_time(time)
        tracker.set_time(5)
        with raises(TimeError, "time goes back from 5 to 4"):
            tracker.set_time(4)


def mix_trackers():
    with Tracker("--null-level trace") as first:
        stranger = first.root.at("stranger")
        packet = stranger.new_object("packet")
    with Tracker("--null-level trace --strict") as second:
        queue = second.root.at("queue")
        for call in (queue.connect, queue.wait, queue.block, queue.new_object("own").end):
            with raises(Error, "this Entity belongs to another tracker"):
                call(stranger)
        with raises(Error, "this Object belongs to another tracker"):
            queue.enter(packet)


def use_after_close():
    with Tracker("--perfetto") as tracker:
        queue = tracker.root.at("queue")
        lane, monitor, packet = queue.new_lane("lane"), queue.new_monitor("depth"), queue.new_object("packet")
        scopes = queue.enter(packet), queue.wait(), lane.begin("work"), packet
    for call in (
        queue.enter,
        queue.block,
        monitor.add,
        tracker.pause,
        tracker.flush,
        lambda: lane.begin("x"),
    ):
        with raises(Error, "the tracker is closed"):
            call()
    for scope in scopes:
        scope.end()
    for call in (queue.exit, queue.unblock, lane.destroy, monitor.destroy, queue.destroy, tracker.close):
        call()
    assert (queue.path, queue.on(), lane.on()) == ("queue", False, False)


def close_under_a_call():
    """The clock is asked between the check for a close and the call, where another thread could close too."""
    pending = []

    def now():
        while pending:
            thread = threading.Thread(target=pending.pop())
            thread.start()
            thread.join()
        return 0

    for call in ("enter", "wait", "block"):
        tracker = Tracker("--perfetto", now=now)
        queue = tracker.root.at("queue")
        pending.append(tracker.close)
        getattr(queue, call)()
        with raises(Error, "closed"):
            queue.enter()


def use_after_destroy():
    with raises(Error, "the model made 3 mistakes"), Tracker("--perfetto --strict") as tracker:
        queue = tracker.root.at("queue")
        lane = queue.new_lane("lane")
        queue.destroy()
        queue.enter()
        lane.instant("late")
        queue.destroy()


if __name__ == "__main__":
    play()
