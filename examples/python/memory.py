"""A SimPy model: a core sends loads through a queue to a DRAM that is too slow for it.

python3 memory.py --perfetto --stats
"""

import argparse
import sys

import simpy
import simtrack

ISSUE_TIME = 0.4  # ns
ACCESS_TIME = 1.1


class Memory:
    def __init__(self, env, soc):
        self.env = env
        self.slots = simpy.Container(env, capacity=4, init=4)
        self.port = simpy.Resource(env)
        self.queue, self.dram = soc.new_entity("queue"), soc.new_entity("dram")
        self.accesses = self.dram.new_lane("accesses")
        self.queue.capacity(4)
        self.queue.connect(self.dram)

    def serve(self, load):
        with load, self.port.request() as turn:
            with self.queue.enter(load), self.queue.wait(self.dram, reason="busy"):
                yield turn
            self.slots.put(1)
            with self.dram.enter(load), self.accesses.begin("read", object=load):
                yield self.env.timeout(ACCESS_TIME)


def run_core(env, core, memory, loads):
    core.connect(memory.queue)
    for number in range(loads):
        yield env.timeout(ISSUE_TIME)
        load = core.new_object("load", 64, address=simtrack.Hex(64 * number))
        with core.enter(load), core.wait(memory.queue, reason="queue full"):
            yield memory.slots.get(1)
        env.process(memory.serve(load))


def main():
    env = simpy.Environment()
    with simtrack.Tracker("--time-unit 100ps", now=lambda: env.now, unit="1ns", argv=sys.argv) as tracker:
        parser = argparse.ArgumentParser(description="It also takes simtrack's options.")
        parser.add_argument("--loads", type=int, default=20)
        loads = parser.parse_args().loads
        tracker.metadata("loads", loads)

        soc = tracker.root.new_entity("soc")
        env.process(run_core(env, soc.new_entity("core"), Memory(env, soc), loads))
        env.run()


if __name__ == "__main__":
    main()
