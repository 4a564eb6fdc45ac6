"""cocotb tests that share a tracker which they never close. One cancels a task, and one fails."""

import sys

import cocotb
from cocotb.simtime import get_sim_time
from cocotb.triggers import Timer
from cocotb_tools.runner import get_results, get_runner
from simtrack import Tracker

if cocotb.is_simulation:
    tracker = Tracker("--perfetto --strict --time-unit 1ns", now=lambda: get_sim_time("us"), unit="1us")
    lane = tracker.root.lane_at("bench::tasks")


async def work(name, nanoseconds):
    with lane.begin(name):
        await Timer(nanoseconds, "ns")


@cocotb.test()
async def cancels(dut):
    endless = cocotb.start_soon(work("cancelled", 1000))
    await work("short", 30)
    endless.cancel()
    await Timer(10, "ns")


@cocotb.test()
async def fails(dut):
    with lane.begin("failing"):
        await work("inner", 20)
        raise AssertionError("planted")


if __name__ == "__main__":
    icarus = get_runner("icarus")
    icarus.build(sources=[sys.argv[1]], hdl_toplevel="fifo", timescale=("1ns", "1ns"))
    assert get_results(icarus.test(test_module="tasks", hdl_toplevel="fifo")) == (2, 1)
