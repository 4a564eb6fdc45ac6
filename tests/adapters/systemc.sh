#!/bin/sh
# <simtrack/systemc.hpp>, on models of our own. A tick is a picosecond unless a test says otherwise.
. "${TOP_SRCDIR:?run this with make check}/tests/adapters/staging.sh"

# model STATUS CASE FLAG...
model() {
  require_systemc
  build systemc "$here/systemc.cpp"
  wanted=$1
  shift
  run "$wanted" "$work/systemc" "$@"
}

# What the last run printed, less ASan's warning about SystemC's stacks, which holds addresses.
printed() {
  cat stdout stderr | grep -v 'WARNING: ASan is ignoring requested __asan_handle_no_return'
}

# As model, and its status and output are those of a run with no tracker.
model_is_undisturbed() {
  export UNTRACKED=yes
  model "$1" "$2"
  unset UNTRACKED
  printed >untracked
  model "$@"
  printed | diff -u untracked -
}

MESSAGES="SELECT path, ts, lower(extract_arg(arg_set_id, 'debug.level')), name FROM timeline
  WHERE path LIKE '%log' ORDER BY ts, id"

modules_are_mirrored_and_stamped_with_the_kernels_time() {
  model 0 hierarchy --perfetto --stats-file stats.json
  assert_perfetto trace.pftrace \
    "SELECT path, name, ts, dur FROM timeline WHERE path LIKE 'top::core_1%' ORDER BY ts" \
    'top::core_1::work,load,3000,5000
top::core_1::loader::log,through a C call,7000,0
top::core_1::work,ahead,13000,2000' \
    "SELECT group_concat(path, ' ') FROM (SELECT path FROM tracks WHERE path GLOB '*er' OR depth = 2 ORDER BY path)" \
    'top::core_0 top::core_0::decoder top::core_0::loader top::core_1 top::core_1::decoder top::core_1::loader top::power'
}

the_tick_is_the_kernels_resolution() {
  load="SELECT DISTINCT ts, dur FROM timeline WHERE name = 'load'"
  export RESOLUTION_FS=10000
  model 0 hierarchy --perfetto
  assert_perfetto trace.pftrace "$load" 300,500 \
    "SELECT count(*) FROM track WHERE parent_id IS NULL AND name LIKE '%10%ps%'" 1
  model 0 hierarchy --perfetto --time-unit 1ps
  assert_perfetto trace.pftrace "$load" 3000,5000
}

reports_reach_their_modules_and_act_as_before() {
  model_is_undisturbed 0 reports --perfetto
  assert_contains stdout 'caught thrown'
  assert_contains stdout 'by 10 ns'
  assert_perfetto trace.pftrace "$MESSAGES" 'top::log,0,info,build: constructed
top::log,0,info,build: starting
top::busy::log,5000,warn,cache: 50% full
top::idle::log,5000,info,by name
top::busy::log,5000,debug,cache: detail
top::busy::log,5000,error,cache: thrown
top::busy::log,10000,warn,last: stops
log,10000,info,/OSCI/SystemC: Simulation stopped by user.
log,10000,info,main: done'
}

a_models_own_handler_still_runs_and_nothing_is_recorded_twice() {
  model_is_undisturbed 0 own_handler --perfetto
  assert_contains stdout 'own handler: kept'
  assert_perfetto trace.pftrace "$MESSAGES" 'top::log,0,info,model: kept
top::log,0,warn,model: passed on'
}

the_report_that_ends_a_run_is_in_the_trace() {
  model_is_undisturbed 1 uncaught_error --perfetto
  assert_perfetto trace.pftrace "$MESSAGES" 'top::log,5000,error,model: the end'
  model 134 fatal --perfetto-file fatal.pftrace
  assert_contains stdout 'Fatal: model: the end'
  assert_perfetto fatal.pftrace "$MESSAGES LIMIT 1" 'top::log,5000,error,model: the end'
}

a_second_tracker_is_refused() {
  model 1 second_tracker
  assert_contains stdout 'only one simtrack::systemc::tracker'
}

a_signal_becomes_a_monitor() {
  model_is_undisturbed 0 signals --perfetto
  assert_perfetto trace.pftrace \
    "SELECT path, group_concat(value || '@' || ts, ' ') FROM (SELECT * FROM samples ORDER BY id) GROUP BY path" \
    'top::bus,-1.0@0 10.0@2000
top::clock,0.0@0 1.0@0 0.0@5000 1.0@10000
top::count,0.0@0 -3.0@2000 7.0@12000
top::input,0.0@0 1.5@2000
top::wire,-1.0@0 1.0@2000
top::word,0.0@0 4.0@2000'
}

blame() {
  jq -r '.blame[] | "\(.path) \(.ticks)"' "$1"
}

a_fifo_shows_its_capacity_and_who_waits_for_whom() {
  model 0 back_pressure --perfetto --stats-file stats.json --text-level trace
  assert_contains stdout 'top::queue capacity 2 objects'
  assert_perfetto trace.pftrace 'SELECT path, name, ts, dur FROM timeline WHERE dur != 0 ORDER BY ts' \
    'top::source::blocked,queue full,0,10000
top::source::blocked,queue full,10000,10000
top::sink::starved,queue empty,50000,-1'
  assert_equal "$(blame stats.json | sort)" 'top::sink 20000'
  assert_equal "$(jq -r '.starved[] | "\(.path) \(.ticks)"' stats.json)" 'top::source 20000'
}

a_deadlock_over_fifos_is_found() {
  model 0 deadlock --stats-file stats.json
  assert_equal "$(jq -c '[.cycles[0].members[] | [.path, .reason, .starved]]' stats.json)" \
    '[["client","requests full",false],["server","go empty",true]]'
}

servers_that_idle_in_a_ring_are_no_deadlock() {
  model 0 idle --stats-file stats.json
  assert_equal "$(jq -c '[.deadlock, .blame]' stats.json)" '[[],[]]'
  # No port says who will write the first reply, so the wait for it is charged to the FIFO.
  assert_equal "$(jq -r '.starved[] | "\(.path) \(.ticks)"' stats.json)" 'replies 10000'
}

a_killed_process_waits_no_longer() {
  model 0 killed_reader --perfetto
  assert_perfetto trace.pftrace 'SELECT path, name, ts, dur FROM timeline' 'reader::starved,queue empty,0,10000'
}

a_fifo_behaves_as_sc_fifo_and_records_every_change() {
  model_is_undisturbed 0 random_fifo --perfetto
  [ "$(wc -l <stdout)" -gt 300 ]
  assert_perfetto trace.pftrace \
    "SELECT ts, value FROM samples WHERE path = 'queue::occupancy' AND (ts > 0 OR value > 0 OR id > 0) ORDER BY id" \
    "$(cut -d ' ' -f 1 stdout)"
}

stays_in() {
  echo "SELECT extract_arg(arg_set_id, 'debug.address') AS address, extract_arg(arg_set_id, 'debug.command'),
      extract_arg(arg_set_id, 'debug.length'), extract_arg(arg_set_id, 'debug.response'), ts, ts + dur,
      coalesce(story, 'none')
    FROM timeline LEFT JOIN (
      SELECT object AS about, group_concat(name || '@' || ts || '-' || (ts + dur), ' ') AS story
      FROM (SELECT * FROM timeline WHERE path = '$1::phases' ORDER BY name) GROUP BY object) ON about = object
    WHERE path = '$1::objects' ORDER BY address"
}

every_path_through_the_protocol_is_one_journey() {
  model_is_undisturbed 0 random_transactions --perfetto
  planned=$(sort -n stdout)
  assert_equal "$(wc -l <stdout)" 600
  assert_perfetto trace.pftrace "$(stays_in near)" "$planned" "$(stays_in far)" "$planned" \
    "SELECT count(DISTINCT object) FROM timeline WHERE path LIKE '%::objects'" 600 \
    "SELECT count(*), sum(from_object = to_object) FROM arrows
     WHERE from_path LIKE '%::objects' AND to_path LIKE '%::objects'" 600,600
}

dmi_and_debug_pass_through() {
  model_is_undisturbed 0 side_channels --perfetto
  assert_equal "$(grep '^[a-z]' stdout)" 'dmi 1 1
dmi 0 1
debug 1 42
invalidated 16 23'
  assert_perfetto trace.pftrace \
    "SELECT path, name, extract_arg(arg_set_id, 'debug.last') FROM timeline WHERE path NOT LIKE 'far%' ORDER BY id" \
    'near::dmi,granted,31
near::dmi,refused,31
ram::log,model: peeked,[NULL]
script::log,model: back,[NULL]
near::dmi,invalidated,23'
}

an_extended_phase_is_marked() {
  model 0 extended_phase --perfetto
  assert_perfetto trace.pftrace "SELECT name, ts, dur FROM timeline WHERE path = 'near::phases' ORDER BY ts" \
    'request,0,2000
SNOOPED,2000,0'
}

a_transaction_with_no_response_joins_no_other() {
  model_is_undisturbed 0 broken_transactions --perfetto
  assert_perfetto trace.pftrace \
    "SELECT extract_arg(arg_set_id, 'debug.address'), min(ts), max(ts + dur), count(*) FROM timeline
     WHERE path LIKE '%::objects' GROUP BY object ORDER BY 1" '1,0,2000,2
2,5000,8000,2
3,8000,8000,2'
}

the_example_shows_the_driver_waiting_for_the_engine() {
  require_systemc
  build dma "$TOP_SRCDIR/examples/systemc/dma.cpp"
  run 0 "$work/dma" --perfetto-time real --stats-file stats.json --strict
  assert_contains stdout '12 copies in 980 ns'
  assert_perfetto trace.pftrace \
    "SELECT path, name, count(*), sum(dur) FROM timeline WHERE path GLOB '*[sk]' GROUP BY 1, 2" \
    'soc::bus::objects,read,12,600
soc::bus::objects,write,12,360
soc::dma::work,copy,12,960'
  assert_equal "$(jq -r '.blame[0].path' stats.json)" soc::dma
}

# shellcheck disable=SC2086 # lists of flags
a_disabled_model_compiles_with_clang() {
  require_systemc
  require_program clang++
  clang++ -std=c++17 -DSIMTRACK_DISABLE $STRICT -I"$includedir" -c "$TOP_SRCDIR/examples/systemc/dma.cpp"
  clang++ dma.o -lsystemc -o dma
  run 0 ./dma
  assert_contains stdout '12 copies in 980 ns'
}

run_tests modules_are_mirrored_and_stamped_with_the_kernels_time the_tick_is_the_kernels_resolution \
  reports_reach_their_modules_and_act_as_before a_models_own_handler_still_runs_and_nothing_is_recorded_twice \
  the_report_that_ends_a_run_is_in_the_trace a_second_tracker_is_refused a_signal_becomes_a_monitor \
  a_fifo_shows_its_capacity_and_who_waits_for_whom servers_that_idle_in_a_ring_are_no_deadlock \
  a_deadlock_over_fifos_is_found \
  a_killed_process_waits_no_longer a_fifo_behaves_as_sc_fifo_and_records_every_change \
  every_path_through_the_protocol_is_one_journey dmi_and_debug_pass_through an_extended_phase_is_marked \
  a_transaction_with_no_response_joins_no_other the_example_shows_the_driver_waiting_for_the_engine \
  a_disabled_model_compiles_with_clang
