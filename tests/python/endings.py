"""Runs that end at tick 30, in the middle of a copy that began at 10."""

import os
import signal

from simtrack import Tracker

from cases import play

clock = [0]


def open_tracker():
    return Tracker("--perfetto", now=lambda: clock[0])


def copy(tracker, then):
    clock[0] = 10
    dma = tracker.root.at("dma")
    with dma.new_object("block") as block, dma.enter(block), dma.new_lane("work").begin("copy"):
        clock[0] = 30
        then()


def divide():
    return 1 / 0


def by_an_exception():
    with open_tracker() as tracker:
        copy(tracker, divide)


def by_an_exception_with_no_close():
    copy(open_tracker(), divide)


def with_no_close():
    copy(open_tracker(), lambda: None)


def by_ctrl_c():
    # A test in the background may have inherited an ignored SIGINT.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with open_tracker() as tracker:
        copy(tracker, lambda: signal.raise_signal(signal.SIGINT))


def by_a_refused_time():
    def go_on():
        tracker.root.info("good")
        clock[0] = 30.5
        tracker.root.info("refused")

    with open_tracker() as tracker:
        copy(tracker, go_on)


def after_a_child_has_exited():
    def fork():
        if not os.fork():
            raise SystemExit
        assert os.wait()[1] == 0

    copy(open_tracker(), fork)


if __name__ == "__main__":
    play()
