#!/bin/sh
# The Python module, with no simulator.
. "${TOP_SRCDIR:?run this with make check}/tests/python/common.sh"

as_text() {
  "$TOP_BUILDDIR/simtrack" convert "$1" --text-level trace | sed -e 1d -e '/ entity$/d' -e '/ lane$/d'
}

every_call_reaches_the_library() {
  play 0 every_call every_call
  sed 's/token=0x.*/token=T/' stdout | diff "$here/every_call.log" -
}

a_run_can_be_steered() {
  play 0 every_call steer
  assert_perfetto trace.000001.pftrace "SELECT name, ts FROM timeline WHERE path = 'core::work'" 'before,0
after,20'
}

text_stays_text() {
  play 0 every_call odd_text
  assert_perfetto trace.pftrace 'SELECT path, name FROM timeline ORDER BY path' 'cœur::log,100%s %n␀after \udc80
cœur::線,a␀b' "SELECT string_value FROM args WHERE key GLOB 'debug.gr*'" '5 µm␀!'
}

an_object_outlives_its_entity() {
  play 0 every_call outlive_an_entity
  assert_summary trace.pftrace '.kinds[] | [.unfinished, .lifetime.total]' '[0,5]'
}

failures_are_raised() {
  play 0 misuse fail_to_open_or_write
  play 0 misuse mix_trackers
}

bad_values_are_raised_and_record_nothing() {
  play 0 misuse give_bad_values
  assert_equal "$(grep -v '^#' stdout)" '0 TRACE queue entity
5 TRACE (root) time'
}

stale_handles_crash_nothing() {
  for misuse in use_after_close close_under_a_call use_after_destroy; do
    play 0 misuse "$misuse"
  done
}

# assert_ending STATUS CASE LINES: what follows the start of the copy.
assert_ending() {
  play "$1" endings "$2"
  assert_equal "$(as_text trace.pftrace | sed '1,/begin copy/d')" "$3"
  run 0 "$TOP_BUILDDIR/simtrack" verify trace.pftrace
}

an_exception_ends_its_blocks_and_is_recorded() {
  for ending in by_an_exception by_an_exception_with_no_close; do
    assert_ending 1 "$ending" '30 TRACE dma::work end copy exception="ZeroDivisionError"
30 TRACE dma exit #1 block occupancy=0
30 TRACE dma drop #1
30 ERROR (root): the run ended with ZeroDivisionError: division by zero
# simtrack end mistakes=0'
  done
}

a_tracker_is_closed_at_exit() {
  for ending in with_no_close after_a_child_has_exited; do
    assert_ending 0 "$ending" '30 TRACE dma::work end copy
30 TRACE dma exit #1 block occupancy=0
30 TRACE dma finish #1
# simtrack end mistakes=0'
  done
}

ctrl_c_leaves_open_what_was_open() {
  assert_ending 130 by_ctrl_c '30 WARN (root): the run ended with KeyboardInterrupt
# simtrack end mistakes=0 open-activities=1'
  assert_perfetto trace.pftrace "SELECT name, ts, dur FROM timeline WHERE path = 'dma::work'" copy,10,-1
}

a_refused_time_keeps_what_came_before() {
  play 1 endings by_a_refused_time
  assert_equal "$(grep -c '^simtrack.TimeError' stderr)" 1
  as_text trace.pftrace >text
  assert_contains text '30 INFO (root): good'
  assert_contains text '30 ERROR (root): the run ended with TimeError: the time is 30.5'
  assert_lacks text refused
}

the_module_and_the_text_reader_take_times_alike() {
  for property in sums_are_exact fractions_are_refused the_edges_hold; do
    play 0 times "$property"
  done
}

the_module_goes_where_python_looks() {
  require_program python3
  python3 -m venv --without-pip own
  folder=$(own/bin/python3 "$TOP_SRCDIR/tools/python-site.py" "$PWD/own")
  cp -RL "$PYTHONPATH/simtrack" "own/$folder"
  PATH=$PWD/own/bin:$PATH
  run 0 python -B -I -c 'import simtrack; print(simtrack.__file__)'
  assert_contains stdout "/own/$folder/simtrack"
  assert_equal "$(python3 "$TOP_SRCDIR/tools/python-site.py" "$PWD/other")" ""

  rm "own/$folder/simtrack/libsimtrack.so.0"
  run 1 python -B -I -c 'import simtrack'
  assert_contains stderr "ImportError: simtrack's library does not load"
}

run_tests every_call_reaches_the_library a_run_can_be_steered text_stays_text an_object_outlives_its_entity \
  failures_are_raised bad_values_are_raised_and_record_nothing stale_handles_crash_nothing \
  an_exception_ends_its_blocks_and_is_recorded a_tracker_is_closed_at_exit ctrl_c_leaves_open_what_was_open \
  a_refused_time_keeps_what_came_before the_module_and_the_text_reader_take_times_alike \
  the_module_goes_where_python_looks
