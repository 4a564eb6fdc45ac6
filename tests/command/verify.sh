#!/bin/sh
# What `simtrack verify` prints, and its exit statuses.
. "${TOP_SRCDIR:?run this with make check}/tests/support/support.sh"

simtrack=$TOP_BUILDDIR/simtrack
log=$TOP_SRCDIR/tests/data/text-version-1.log

a_whole_trace_is_described() {
  run 0 "$simtrack" convert "$log" --perfetto
  run 0 "$simtrack" verify trace.pftrace
  assert_equal "$(cat stdout stderr)" 'file: trace.pftrace
format: pftrace, version 2
time unit: 1ns
options: --time-unit 1ns --perfetto-level trace
metadata: seed = 7
events: 20
chunks: 3
time span: tick 10 to 40
run: finished
dropped: 0
mistakes: 0
open activities: 0
verdict: whole'
  run 0 "$simtrack" verify "$TOP_SRCDIR/tests/data/gwr-switch.log"
  assert_equal "$(sed -n 2p stdout)" 'format: gwr'
}

mistakes_and_open_activities_are_counted() {
  printf '%s\n' '1 TRACE a exit' '2 TRACE a exit' '3 TRACE a::lane begin x' >in.log
  run 0 "$simtrack" convert in.log --perfetto
  run 0 "$simtrack" verify trace.pftrace
  assert_contains stdout 'mistakes: 2'
  assert_contains stdout 'open activities: 1'
}

what_was_left_out_is_noted() {
  run 0 "$simtrack" convert "$log" --perfetto-from 12 --perfetto-until 26 --perfetto-objects 2 \
    --perfetto-filter heat=off
  run 0 "$simtrack" verify trace.pftrace
  assert_contains stdout 'time span: tick 12 to 26'
  assert_equal "$(grep -c '^note: ' stdout)" 3
}

a_cut_file_is_unfinished_and_its_rescue_is_whole() {
  run 0 "$simtrack" convert "$log" --perfetto
  truncate --size=-150 trace.pftrace
  run 1 "$simtrack" verify trace.pftrace
  assert_contains stdout "run: cut short: it stops at byte $(wc -c <trace.pftrace), inside a chunk"
  assert_contains stdout 'verdict: unfinished'
  run 0 "$simtrack" convert trace.pftrace --perfetto-file rescued.pftrace
  assert_contains stderr 'warning: trace.pftrace is unfinished'
  run 0 "$simtrack" verify rescued.pftrace
  assert_contains stdout 'run: cut short, and rescued into this file'
  perfetto_allow_groups
  assert_perfetto rescued.pftrace "SELECT ts, dur FROM timeline WHERE name = 'mul'" '10,15'
}

the_worst_file_decides_and_all_are_checked() {
  run 0 "$simtrack" convert "$log" --perfetto
  head -c -1 trace.pftrace >cut.pftrace
  echo 'shopping list' >notes.txt
  run 1 "$simtrack" verify cut.pftrace trace.pftrace
  assert_equal "$(grep verdict stdout)" 'verdict: unfinished
verdict: whole'
  run 2 "$simtrack" verify absent cut.pftrace trace.pftrace
  assert_contains stderr "cannot read 'absent': No such file"
  assert_contains stdout 'verdict: whole'
  run 2 "$simtrack" verify .
  run 1 "$simtrack" verify notes.txt
  assert_contains stderr 'not a simtrack recording'
}

each_part_verifies_alone() {
  seq 300 | sed 's/.*/& INFO a: message/' | "$simtrack" convert - --perfetto-rollover 2K
  run 0 "$simtrack" verify trace.*.pftrace
  assert_contains stdout 'part: 3'
  assert_equal "$(awk '$1 == "events:" { sum += $2 } END { print sum }' stdout)" 300
}

a_damaged_part_spoils_only_its_own_rest() {
  seq 300 | sed 's/.*/& INFO a: message/' | "$simtrack" convert - --perfetto-rollover 2K
  truncate --size=-400 trace.000002.pftrace
  for part in trace.*.pftrace; do
    "$simtrack" convert "$part" --text 2>/dev/null
  done >expected
  run 0 "$simtrack" convert trace.*.pftrace --text
  assert_contains stderr 'trace.000002.pftrace'
  assert_contains stdout '300 INFO a: message'
  cmp stdout expected
  run 0 "$simtrack" convert trace.*.pftrace --text-level trace
  assert_contains stdout 'started window'
}

users_text_cannot_steer_the_terminal() {
  printf '%s\n' '1 TRACE (root) metadata k "\x1b[2J\nverdict: fine"' | "$simtrack" convert - --perfetto
  run 0 "$simtrack" verify trace.pftrace
  assert_contains stdout 'metadata: k = \x1b[2J\x0averdict: fine'
}

run_tests a_whole_trace_is_described mistakes_and_open_activities_are_counted what_was_left_out_is_noted \
  a_cut_file_is_unfinished_and_its_rescue_is_whole the_worst_file_decides_and_all_are_checked \
  each_part_verifies_alone a_damaged_part_spoils_only_its_own_rest users_text_cannot_steer_the_terminal
