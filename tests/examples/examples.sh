#!/bin/sh
# Each C example does what it says.
. "${TOP_SRCDIR:?run this with make check}/tests/support/support.sh"

# example NAME ARGUMENT...: it must succeed, with no warning and no mistake in its calls.
example() {
  example_name=$1
  shift
  run 0 "$TOP_BUILDDIR/examples/$example_name" "$@"
  assert_equal "$(cat stderr)" ''
}

first_puts_a_packet_in_a_fifo() {
  example first
  assert_perfetto first.pftrace \
    'SELECT path, name, ts, dur FROM timeline' top::fifo::objects,packet,0,40 \
    'SELECT ts, value FROM samples ORDER BY ts' '0,1
40,0'
  SIMTRACK='--perfetto-file missing/first.pftrace' run 1 "$TOP_BUILDDIR/examples/first"
}

objects_has_journeys_children_and_waits() {
  example objects
  assert_perfetto objects.pftrace \
    "SELECT path, name, ts, dur, object, extract_arg(arg_set_id, 'debug.parent') FROM timeline
     WHERE path GLOB '*::objects' ORDER BY object, ts" 'core::objects,load,0,2,1,[NULL]
cache::objects,load,2,50,1,[NULL]
dram::objects,fill,5,40,2,1
bus::objects,fill,45,5,2,1
cache::objects,prefetch,5,1,3,1' \
    'SELECT from_path, to_path FROM arrows ORDER BY to_ts' 'core::objects,cache::objects
cache::objects,cache::log
dram::objects,bus::objects' \
    "SELECT DISTINCT extract_arg(arg_set_id, 'debug.address') FROM timeline WHERE object = 1" 8000 \
    "SELECT max(value) FROM samples WHERE path = 'bus::occupancy'" 64 \
    "SELECT path, name, ts, dur FROM timeline WHERE path GLOB '*::blocked' ORDER BY ts" 'core::blocked,load,2,50
cache::blocked,miss,5,45'
}

lanes_keeps_overlapping_activities_apart() {
  example lanes
  assert_perfetto lanes.pftrace \
    'SELECT path, name, ts, dur FROM timeline ORDER BY path, ts' 'dma::interrupts,done,350,0
dma::log,2 transfers done,400,0
dma::power,asleep,0,200
dma::power,awake,200,200
dma::transfers,copy,200,100
dma::transfers,fill,280,70
dma::transfers,write status,350,20' \
    "SELECT extract_arg(arg_set_id, 'debug.channel') FROM timeline WHERE name = 'copy'" 3 \
    'SELECT path, ts, value FROM samples ORDER BY ts' 'dma::moved,300,4096
dma::moved,350,5120'
}

argv_shares_the_command_line() {
  example argv --track-text-from 200 --stats-file own.txt --track-stats-file ours.json
  assert_lacks stdout 'interrupt 1'
  assert_contains stdout 'interrupt 2'
  assert_contains stdout 'own stats file: own.txt'
  assert_contains ours.json format_version
  example argv --help
  assert_contains stdout --track-perfetto
  run 2 "$TOP_BUILDDIR/examples/argv" --track-perfetto --perfetto
  assert_contains stderr "cannot use '--perfetto'"
  assert_equal "$(echo *)" 'ours.json stderr stdout'
}

# assert_recorded FILE LAST: the requests up to number LAST, with none missing and the early ones gone.
assert_recorded() {
  [ "$(wc -c <"$1")" -le 1100000 ] || fail "$1 is larger than the ring"
  assert_perfetto "$1" \
    "SELECT max(ts) / 10, count(*) BETWEEN 10000 AND 90000, count(*) - (max(ts) - min(ts)) / 10
     FROM timeline WHERE name = 'read' AND dur = 7" "$2,1,1" \
    "SELECT DISTINCT path, value FROM samples" soc::memory::frequency,800 \
    "SELECT group_concat(name) FROM timeline WHERE name != 'read' AND path GLOB 'soc::*'" "$3"
}

flight_recorder_keeps_the_end_of_the_run() {
  # shellcheck disable=SC3045 # dash and bash both have it
  ulimit -c 0
  run 134 "$TOP_BUILDDIR/examples/flight_recorder"
  assert_recorded flight.000001.pftrace 100000 '[NULL]'
  assert_recorded flight.000002.pftrace 200000 'bad parity in request 200000'
  assert_recorded flight.pftrace 300000 'the fatal one'
}

threads_joins_journeys_across_partitions() {
  example threads
  assert_perfetto threads.pftrace \
    'SELECT path, dur, count(*), min(ts), max(ts) FROM timeline GROUP BY 1, 2 ORDER BY 1' \
    'receiver::port::objects,6,100,29,1019
sender::port::objects,4,100,0,990' \
    'SELECT from_path, to_ts - from_ts, from_object = to_object, count(*) FROM arrows GROUP BY 1, 2, 3' \
    sender::port::objects,29,1,100
}

# With the public headers and nothing else of ours.
build_plugin() {
  cp -R "$TOP_SRCDIR/src/include" "$TOP_SRCDIR/examples/plugin.c" .
  # shellcheck disable=SC2086 # $CC may be several words
  $CC -shared -fPIC -Wl,--no-undefined -Iinclude plugin.c -o csv.so
}

plugin_is_built_outside_the_tree_and_loaded() {
  build_plugin
  SIMTRACK='--plugin ./csv.so --csv' example first
  assert_equal "$(cat occupancy.csv)" 'tick,path,occupancy
0,"top::fifo",1
40,"top::fifo",0'
  SIMTRACK='--plugin ./csv.so --csv-file - --csv-filter-regex cache --csv-from 3 --csv-until 10' example objects
  assert_equal "$(cat stdout)" 'tick,path,occupancy
3,"cache",1
5,"cache",2
6,"cache",1'
  SIMTRACK='--plugin ./csv.so --csv-min 3' example objects
  assert_equal "$(sed 1d occupancy.csv)" '45,"bus",64'
}

plugin_reports_its_errors() {
  build_plugin
  echo precious >occupancy.csv
  SIMTRACK='--plugin ./csv.so --csv-min few' run 1 "$TOP_BUILDDIR/examples/objects"
  assert_contains stderr --csv-min
  assert_equal "$(cat occupancy.csv)" precious
  SIMTRACK='--plugin ./csv.so --csv-file /dev/full' run 1 "$TOP_BUILDDIR/examples/objects"
  assert_contains stderr "cannot write '/dev/full'"
}

reader_feeds_its_own_backend() {
  example objects
  example reader 45 objects.pftrace
  assert_equal "$(cat stdout)" 'in time: 1
late: 1
dropped: 1'
  example reader 44 objects.pftrace
  assert_contains stdout 'late: 2'
  head -c $(($(wc -c <objects.pftrace) - 3)) objects.pftrace >cut.pftrace
  run 0 "$TOP_BUILDDIR/examples/reader" 45 cut.pftrace
  assert_contains stderr 'warning: '
  run 1 "$TOP_BUILDDIR/examples/reader" 45 missing.pftrace
  assert_contains stderr missing.pftrace
  run 2 "$TOP_BUILDDIR/examples/reader" soon objects.pftrace
}

unit_test_passes() {
  SIMTRACK=--off example unit_test
  assert_equal "$(cat stdout)" passed
}

gwr_has_one_run_in_two_forms() {
  cp "$TOP_SRCDIR"/examples/gwr/link.* .
  run 0 "$TOP_BUILDDIR/simtrack" diff link.log link.bin
  assert_equal "$(cat stdout stderr)" 'The runs are equal.'
  run 0 "$TOP_BUILDDIR/simtrack" report link.bin
  assert_contains stdout 'The mean Frame takes 8.5 ns (p99 13 ns); its largest part, 52.9%, is in top::fifo.'
  run 0 "$TOP_BUILDDIR/simtrack" convert link.bin --perfetto --time-unit 1ns --strict
  perfetto_allow_groups
  assert_perfetto trace.pftrace \
    "SELECT path, name, ts, dur FROM timeline WHERE object = 23 ORDER BY ts" 'top::fifo::objects,Frame,3,9
top::link::objects,Frame,12,4
top::sink::objects,Frame,16,0' \
    'SELECT from_path, to_path, count(*) FROM arrows GROUP BY 1, 2' 'top::fifo::objects,top::link::objects,4
top::link::objects,top::sink::objects,4' \
    "SELECT ts, round(value, 2) FROM samples WHERE path GLOB '*::bw_GiB/s' ORDER BY ts" '0,11.92
10,11.92'
}

the_index_lists_every_example() {
  for path in "$TOP_SRCDIR"/examples/*; do
    case ${path##*/} in
      README.md | files.mk) ;;
      *) assert_contains "$TOP_SRCDIR/examples/README.md" "(${path##*/}" ;;
    esac
  done
}

run_tests first_puts_a_packet_in_a_fifo objects_has_journeys_children_and_waits \
  lanes_keeps_overlapping_activities_apart argv_shares_the_command_line flight_recorder_keeps_the_end_of_the_run \
  threads_joins_journeys_across_partitions plugin_is_built_outside_the_tree_and_loaded plugin_reports_its_errors \
  reader_feeds_its_own_backend unit_test_passes gwr_has_one_run_in_two_forms the_index_lists_every_example
