"""A cocotb test of fifo.sv on Icarus, with a sink that takes a word in every third cycle.

SIMTRACK='--perfetto --stats' python3 fifo_bench.py
"""

import sys
from collections import deque
from pathlib import Path

import cocotb
import simtrack
from cocotb.clock import Clock
from cocotb.simtime import get_sim_time
from cocotb.triggers import RisingEdge
from cocotb_tools.runner import get_results, get_runner

WORDS = 16


async def send(dut, source, fifo, in_flight):
    dut.in_valid.value = 1
    for data in range(WORDS):
        word = source.new_object("word", 1, data=data)
        dut.in_data.value = data
        with source.enter(word):
            await RisingEdge(dut.clk)
            if not dut.in_ready.value:
                with source.wait(fifo, reason="not ready"):
                    while not dut.in_ready.value:
                        await RisingEdge(dut.clk)
        fifo.enter(word)
        in_flight.append(word)
    dut.in_valid.value = 0


async def receive(dut, sink, fifo, in_flight):
    work = sink.new_lane("work")
    for data in range(WORDS):
        dut.out_ready.value = 1
        await RisingEdge(dut.clk)
        while not dut.out_valid.value:
            await RisingEdge(dut.clk)
        assert dut.out_data.value == data
        dut.out_ready.value = 0
        word = in_flight.popleft()
        fifo.unblock()
        sink.move(word)
        with word, work.begin("check", object=word):
            for _ in range(2):
                await RisingEdge(dut.clk)
                if dut.out_valid.value:
                    fifo.block(sink, "not ready")


@cocotb.test()
async def words_keep_their_order(dut):
    with simtrack.Tracker("--time-unit 10ps", now=lambda: get_sim_time("ns"), unit="1ns") as tracker:
        source, fifo, sink = (tracker.root.at(f"bench::{name}") for name in ("source", "fifo", "sink"))
        fifo.capacity(4)
        in_flight = deque()
        Clock(dut.clk, 2.5, "ns").start(start_high=False)
        cocotb.start_soon(send(dut, source, fifo, in_flight))
        await receive(dut, sink, fifo, in_flight)


if __name__ == "__main__":
    icarus = get_runner("icarus")
    icarus.build(sources=[Path(__file__).with_name("fifo.sv")], hdl_toplevel="fifo", timescale=("1ns", "1ps"))
    results = icarus.test(test_module="fifo_bench", hdl_toplevel="fifo")
    sys.exit(get_results(results)[1])
