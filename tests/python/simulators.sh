#!/bin/sh
# The Python module in SimPy, and in cocotb on Icarus.
. "${TOP_SRCDIR:?run this with make check}/tests/python/common.sh"

examples=$TOP_SRCDIR/examples/python
# Perfetto's times are ticks here: 100 ps in one example, and 10 ps in the other.
STAYS="SELECT path, count(*), min(dur), max(dur) FROM timeline WHERE path GLOB '*::objects' GROUP BY path"
ARROWS="SELECT from_path, to_path, count(*) FROM arrows WHERE to_path GLOB '*::objects' GROUP BY 1, 2"

require_cocotb() {
  require_module cocotb
  require_program iverilog
  # Under AddressSanitizer, dlopen does not search its caller's own folder.
  LD_LIBRARY_PATH=$(python3 -m cocotb_tools.config --lib-dir)
  export LD_LIBRARY_PATH
}

the_simpy_example_blames_its_dram() {
  require_module simpy
  run 0 python "$examples/memory.py" --loads 2000 --perfetto --strict
  assert_equal "$(cat stderr)" ""
  # The DRAM is busy from the first load on, at 0.4 ns, and takes 1.1 ns for each.
  assert_perfetto trace.pftrace "$STAYS" 'soc::core::objects,2000,0,7
soc::dram::objects,2000,11,11
soc::queue::objects,2000,0,44' \
    "SELECT count(*), max(ts + dur) FROM timeline WHERE name = 'read' AND ts % 11 = 4" 2000,22004 \
    "$ARROWS" 'soc::core::objects,soc::queue::objects,2000
soc::queue::objects,soc::dram::objects,2000'
  assert_summary trace.pftrace '[.blame[].path]' '["soc::dram"]'

  run 1 python "$examples/memory.py" --time-unit 1ns
  assert_contains stderr 'the time is 0.4, which is no whole number of ticks of 1ns; give --time-unit 100ps'
}

simpy_processes_interleave_and_are_interrupted() {
  require_module simpy
  play 0 processes interleave
  assert_perfetto trace.pftrace \
    "SELECT name, ts, dur, extract_arg(arg_set_id, 'debug.exception') FROM timeline WHERE path = 'core::jobs'" \
    'first,100,200,[NULL]
second,200,400,[NULL]
third,250,450,Interrupt'
  assert_summary trace.pftrace '[.until, [.kinds[] | select(.dropped > 0).name]]' '[1000,["third"]]'
}

a_deadlock_outlasts_the_collection_of_its_processes() {
  require_module simpy
  play 0 processes deadlock
  run 0 "$TOP_BUILDDIR/simtrack" report trace.pftrace
  assert_contains stdout 'Deadlock since 5 ns: a and b wait for each other'
}

time_before_the_tracker_is_in_no_figure() {
  require_module simpy
  play 0 processes join_late
  assert_summary trace.pftrace '[.from, .ticks, .metadata[0].text]' '[900,100,"1"]'
  export SIMTRACK=--perfetto-paused
  play 0 processes join_late
  assert_contains stderr 'paused for the whole run'
}

the_cocotb_example_blames_its_sink() {
  require_cocotb
  export SIMTRACK='--perfetto --strict'
  run 0 python "$examples/fifo_bench.py"
  assert_contains stdout 'TESTS=1 PASS=1'
  # Edges are 2.5 ns apart from 1.25 ns. The sink takes its first word at the second, and then one at every third.
  assert_perfetto sim_build/trace.pftrace "$STAYS" 'bench::fifo::objects,16,250,2750
bench::sink::objects,16,500,500
bench::source::objects,16,125,750' \
    "SELECT count(*) FROM timeline WHERE name = 'check'
      AND ts = 375 + 750 * (SELECT extract_arg(arg_set_id, 'debug.data') FROM timeline AS stay
                              WHERE stay.object = timeline.object AND path = 'bench::sink::objects')" 16 \
    "$ARROWS" 'bench::fifo::objects,bench::sink::objects,16
bench::source::objects,bench::fifo::objects,16'
  assert_summary sim_build/trace.pftrace '.blame[0].path' '"bench::sink"'
}

cocotb_tests_may_cancel_fail_and_never_close() {
  require_cocotb
  run 0 python "$here/tasks.py" "$examples/fifo.sv"
  assert_perfetto sim_build/trace.pftrace \
    "SELECT name, dur, extract_arg(arg_set_id, 'debug.exception') FROM timeline ORDER BY name" \
    'cancelled,30,CancelledError
failing,20,AssertionError
inner,20,[NULL]
short,30,[NULL]'
  run 0 "$TOP_BUILDDIR/simtrack" verify sim_build/trace.pftrace
}

run_tests the_simpy_example_blames_its_dram simpy_processes_interleave_and_are_interrupted \
  a_deadlock_outlasts_the_collection_of_its_processes the_cocotb_example_blames_its_sink \
  time_before_the_tracker_is_in_no_figure cocotb_tests_may_cancel_fail_and_never_close
