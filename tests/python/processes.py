"""SimPy processes that interleave, are interrupted, or never wake."""

import gc

import simpy
from simtrack import Tracker

from cases import play


def interleave():
    env = simpy.Environment()

    def job(name, delay, length):
        yield env.timeout(delay)
        try:
            with core.new_object(name) as item, core.enter(item), lane.begin(name):
                yield env.timeout(length)
        except simpy.Interrupt:
            pass

    def interrupt(victim):
        yield env.timeout(0.7)
        victim.interrupt()

    with Tracker("--perfetto --strict --time-unit 1ns", now=lambda: env.now, unit="1us") as tracker:
        core = tracker.root.at("core")
        lane = core.new_lane("jobs")
        env.process(job("first", 0.1, 0.2))
        env.process(job("second", 0.2, 0.4))
        env.process(interrupt(env.process(job("third", 0.25, 9))))
        env.run(until=1)


def deadlock():
    env = simpy.Environment()
    collected = []

    def starve(own, other):
        yield env.timeout(5)
        try:
            with own.wait(other, reason="lock"):
                yield env.event()
        finally:
            collected.append(own.path)

    with Tracker("--perfetto --strict", now=lambda: env.now, unit="1ns") as tracker:
        a, b = tracker.root.at("a"), tracker.root.at("b")
        env.process(starve(a, b))
        env.process(starve(b, a))
        env.run(until=50)
        gc.collect()
        assert sorted(collected) == ["a", "b"]
        env.run(until=100)


def join_late():
    env = simpy.Environment(initial_time=900)
    with Tracker("--perfetto --strict", now=lambda: env.now, unit="1ns") as tracker:
        tracker.metadata("seed", 1)
        with tracker.root.at("queue").enter():
            env.run(until=950)
        env.run(until=1000)


if __name__ == "__main__":
    play()
