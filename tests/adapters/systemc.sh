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

# What the last run printed, less ASan's warning about SystemC's stacks, which holds addresses, and our advice.
printed() {
  cat stdout stderr | grep -v -e 'WARNING: ASan is ignoring requested __asan_handle_no_return' -e '^simtrack: no event' -e '^simtrack: .* grew'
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

VALUES="SELECT path, group_concat(value || '@' || ts, ' ') FROM (SELECT * FROM samples ORDER BY id) GROUP BY path"

a_signal_becomes_a_monitor() {
  model_is_undisturbed 0 signals --perfetto
  assert_perfetto trace.pftrace "$VALUES" 'top::bus,-1.0@0 10.0@2000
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
  # Each request that lasts is a wait of the same times. The last few lie beyond the kernel's time.
  early="AND dur != 0 AND ts < (SELECT max(ts) - 100000 FROM timeline) ORDER BY ts, dur"
  assert_perfetto trace.pftrace "SELECT ts, dur FROM timeline WHERE path GLOB '*::blocked' $early" \
    "$(perfetto_query trace.pftrace "SELECT ts, dur FROM timeline WHERE path = 'near::phases' AND name = 'request' $early")" \
    "SELECT count(*) > 300 FROM timeline WHERE path = 'cpu::blocked'" 1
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
soc::dma::work,copy,12,960
soc::jobs::objects,job,12,2820'
  assert_equal "$(jq -r '.blame[0].path' stats.json)" soc::dma
}

# both_ways CHECK CASE FLAG...: runs the case with the tracked classes, and with the kernel's under the option.
# The summary is stats.json.
both_ways() {
  check=$1
  shift
  model_is_undisturbed 0 "$@" --stats-file stats.json
  "$check"
  export PLAIN=yes
  model_is_undisturbed 0 "$@" --stats-file stats.json --simtrack-watch .
  unset PLAIN
  "$check"
}

# summary FILTER ROWS
summary() {
  assert_equal "$(jq -r "$1" stats.json)" "$2"
}

WAITS="SELECT path, name, ts, dur, extract_arg(arg_set_id, 'debug.on') FROM timeline
  WHERE (path GLOB '*::blocked' OR path GLOB '*::starved') AND dur != 0 ORDER BY path, ts"

waits_are_as_the_processes_timed_them() {
  assert_equal "$(wc -l <stdout)" 8
  while read -r fifo stalled starved; do
    least=$(awk -v fifo="$fifo" '$2 == fifo && $3 == "grew" { doubt += $15 } END { print 200 - doubt }' stderr)
    summary ".entities | INDEX(.path) | [(.$fifo | .entered == .exited and .entered >= $least and .entered <= 200),
      .${fifo}_writer.blocked_ticks, .${fifo}_reader.starved_ticks] | @csv" "true,$stalled,$starved"
  done <stdout
  jq -c '[.entities[] | [.path, .capacity, .mean_occupancy, .full_ticks]] | sort' stats.json >>occupancies
}

every_fifo_has_its_true_counts_and_waits() {
  both_ways waits_are_as_the_processes_timed_them random_waits
  assert_equal "$(uniq occupancies | wc -l)" 1
}

a_port_names_the_reader() {
  assert_equal "$(blame stats.json)" 'sink 30000'
  summary '.entities[] | select(.path == "queue") | "\(.capacity) \(.entered)"' '2 2'
}

a_tlm_fifo_knows_its_ports_and_may_grow() {
  both_ways a_port_names_the_reader tlm_fifo_ports
}

each_owner_has_its_share() {
  assert_equal "$(blame stats.json | sort)" "$(cat stdout)"
}

a_wait_for_a_mutex_is_charged_to_its_owner() {
  both_ways each_owner_has_its_share random_mutex
}

each_needs_the_others_mutex() {
  summary '.cycles[0].members | map("\(.path): \(.reason)") | sort[]' 'one: right locked
two: left locked'
  summary '.deadlock | length' 2
}

a_deadlock_over_mutexes_is_found() {
  both_ways each_needs_the_others_mutex mutex_deadlock
}

the_chain_goes_through_the_owner_while_it_waits() {
  assert_equal "$(blame stats.json)" 'drain 40000
owner::holding lock 14000'
}

an_owner_that_is_stalled_passes_the_blame_on() {
  both_ways the_chain_goes_through_the_owner_while_it_waits stalled_owner
}

a_semaphore_is_a_pool_or_credits_or_a_signal() {
  model_is_undisturbed 0 semaphores --perfetto
  assert_perfetto trace.pftrace "$WAITS" 'late::blocked,pool taken,4000,16000,first::holding pool or second::holding pool
porter::starved,bell not posted,0,7000,bell
porter::starved,bell not posted,7000,7000,guest
porter::starved,bell not posted,14000,7000,guest
sender::blocked,credits taken,0,10000,credits
sender::blocked,credits taken,10000,10000,receiver
sender::blocked,credits taken,20000,10000,receiver' \
    "SELECT group_concat(value, ' ') FROM (SELECT value FROM samples WHERE path = 'pool::occupancy' ORDER BY id)" \
    '1.0 2.0 1.0 2.0 1.0 0.0'
  export PLAIN=yes
  model_is_undisturbed 0 semaphores --stats-file stats.json --simtrack-watch 'pool|credits|bell'
  summary '.blame[], .starved[] | "\(.path) \(.ticks)"' 'credits 30000
pool 16000
bell 21000'
}

# It is stalled from 2 to 10.5 ns in each ten, and the run ends at 100.
a_failed_write_is_a_wait_until_there_is_room() {
  model 0 failed_writes --stats-file stats.json
  assert_equal "$(blame stats.json)" "consumer $((9 * 8500 + 8000))"
  summary '.monitors[] | "\(.path) \(.increase)"' "queue::failed writes $(cat stdout)"
}

a_failed_try_ends_when_its_process_moves_on() {
  model 0 tries --perfetto
  assert_perfetto trace.pftrace "$WAITS" 'arbiter::starved,"left empty, right empty",0,25000,left or right
blocks::blocked,full full,0,10000,full
blocks::blocked,lock locked,10000,15000,owner::holding lock
ends::blocked,full full,0,10000,full
knocks::blocked,lock locked,20000,5000,owner::holding lock
moves_on::blocked,full full,0,10000,full'
}

a_try_makes_a_deadlock_only_if_it_fails_again_or_is_the_last() {
  for stuck in polling_deadlock last_try; do
    model 0 "$stuck" --stats-file stats.json
    summary '.deadlock | @csv' '"east","west"'
  done
  model 0 single_try --stats-file stats.json
  summary '[(.deadlock | length), .cycle_ticks] | @csv' 0,198000
}

spawned_processes_take_turns_in_an_entity() {
  for watch in '' --simtrack-watch=host; do
    # shellcheck disable=SC2086 # it may be no word
    model 0 spawns --stats-file stats.json $watch
    assert_lacks stdout Warning
    summary '[.entities[].path | select(startswith("host::"))] | sort | join(" ")' \
      'host::job host::job_0 host::port_0 host::port_1 host::same host::semaphore host::spawned'
    summary '.blame[0] | "\(.path) \(.ticks)"' "sink $((898 * 10000))"
  done
}

a_spawned_process_may_wait_for_its_sibling() {
  model 0 siblings --stats-file stats.json
  summary '.deadlock | length' 0
  assert_equal "$(blame stats.json)" 'host::spawned::holding lock 100000'
}

items_keep_their_journeys_by_order() {
  model 0 items_in_order --perfetto --stats-file stats.json
  assert_perfetto trace.pftrace \
    "SELECT min(ts), max(ts + dur) FROM timeline WHERE path GLOB '*::objects' GROUP BY object
     HAVING count(*) = 5 ORDER BY object" "$(cat stdout)" \
    "SELECT from_path, to_path, count(*) FROM arrows WHERE to_path GLOB '*::objects' GROUP BY 1, 2 ORDER BY 1" \
    'filter::objects,middle::objects,90
in::objects,filter::objects,100
middle::objects,stage::first::objects,90
stage::first::objects,out::objects,90'
  summary '.kinds[] | [.name, .count, .dropped, .lifetime.count] | @csv' '"parcel",100,10,90'
}

items_keep_their_journeys_by_key() {
  model 0 items_by_key --perfetto
  assert_equal "$(wc -l <stdout)" 100
  assert_perfetto trace.pftrace \
    "SELECT extract_arg(first.arg_set_id, 'debug.key'), last.path, first.ts, last.ts + last.dur
     FROM timeline first JOIN timeline last USING (object)
     WHERE first.path = 'in::objects' AND last.path IN ('even::objects', 'odd::objects') ORDER BY 1" \
    "$(sort -n stdout)"
}

a_fifo_holds_one_kind_of_item() {
  model 1 items_followed_twice
  assert_contains stdout "followed as 'flit' by order, and again as 'packet'"
}

an_initiator_waits_on_the_target_for_end_req() {
  model_is_undisturbed 0 slow_target --perfetto --stats-file stats.json
  assert_perfetto trace.pftrace "$WAITS" 'cpu::blocked,END_REQ,5000,30000,ram
cpu::blocked,END_REQ,55000,-1,ram'
  assert_equal "$(blame stats.json)" 'ram 75000'
}

the_option_watches_signals_of_any_type() {
  model_is_undisturbed 0 any_signal --perfetto --simtrack-watch .
  assert_perfetto trace.pftrace "$VALUES" 'top::bits,0.0@0 10.0@2000
top::by_hand,0.0@0 0.5@2000
top::count,0.0@0 -7.0@2000
top::fixed,0.0@0 -0.375@2000
top::flag,0.0@0 1.0@2000
top::narrow,0.0@0 -200.0@2000
top::wires,-1.0@0 2.0@2000' \
    "SELECT name, ts FROM timeline WHERE path = 'top::word' ORDER BY ts" '(empty),0
two lines,2000'
}

the_option_takes_only_what_matches_from_any_source() {
  export SIMTRACK='--simtrack-watch ^top::gauge' OWN_OPTIONS='--simtrack-watch narrow'
  model 0 any_signal --stats-file stats.json --simtrack-watch '^top\.flag$' --simtrack-watch nowhere
  summary '[.monitors[].path, .lanes[].path] | sort | join(" ")' 'top::by_hand top::flag top::gauge::input top::narrow'
  assert_equal "$(grep simtrack stderr)" \
    "simtrack: warning: the --simtrack-watch filter 'nowhere' never matched a path"
  model 1 any_signal --simtrack-watch 'top('
  assert_contains stdout "--simtrack-watch: 'top(' is not a regular expression"
  model 0 help
  assert_contains stdout '--simtrack-watch REGEX'
}

wide_values_are_exact() {
  at() { echo "(SELECT name FROM timeline WHERE path = '$1.exact' AND ts <= tick ORDER BY ts DESC, id DESC LIMIT 1)"; }
  for watch in '' --simtrack-watch=.; do
    # shellcheck disable=SC2086 # it may be no word
    model 0 wide_values --perfetto $watch
    assert_equal "$(wc -l <stdout)" 40
    assert_perfetto trace.pftrace \
      "SELECT $(at native), $(at address), $(at offset), $(at big), $(at line)
       FROM (SELECT DISTINCT ts AS tick FROM samples WHERE path = 'native' ORDER BY ts)" "$(cat stdout)" \
      "SELECT name FROM timeline WHERE path = 'fixed.exact'" 9007199254740993.0625 \
      "SELECT group_concat(name, '') FROM (SELECT name FROM timeline WHERE path GLOB 'page.exact*' ORDER BY path)" \
      "$(printf '0x8%01023d' 1)"
    export PLAIN=yes
  done
}

a_process_shows_what_it_waits_for() {
  model_is_undisturbed 0 process_states --perfetto --simtrack-watch 'count|serve|edge'
  assert_perfetto trace.pftrace 'SELECT path, name, ts, dur FROM timeline ORDER BY path, ts, dur' \
    'top::count::process,triggered,0,0
top::count::process,triggered,10000,0
top::count::process,triggered,20000,0
top::serve::process,waits for top.go,0,10000
top::serve::process,delay,10000,2000
top::serve::process,delay,12000,2000
top::serve::process,waits for top.clock to fall,14000,1000
top::serve::process,waits for any of several events,15000,5000
top::serve::process,ended,20000,0'
}

a_run_that_recorded_nothing_says_what_to_add() {
  model 0 reports --perfetto
  assert_contains stderr "no event was recorded but the model's reports. Add --simtrack-watch ."
  model 0 process_states --simtrack-watch .
  assert_contains stderr 'Add --perfetto or --stats'
  for quiet in reports 'reports --text' 'hierarchy --perfetto' 'process_states --perfetto --simtrack-watch clock'; do
    # shellcheck disable=SC2086 # a case and its flags
    model 0 $quiet
    assert_lacks stderr simtrack:
  done
}

# The encoder takes 30 ns a line from 15 ns on.
the_plain_example_names_its_slow_stage() {
  require_systemc
  build plain "$TOP_SRCDIR/examples/systemc/plain.cpp"
  run 0 "$work/plain" --simtrack-watch . --perfetto --perfetto-time real --stats-file stats.json --strict
  assert_contains stdout '16 lines in 495 ns'
  summary '.blame[].path' video::codec
  assert_perfetto trace.pftrace \
    "SELECT path, count(*), sum(dur) FROM timeline WHERE name = 'delay' GROUP BY path" \
    'video::codec::process,16,480
video::resize::process,16,80
video::sensor::process,16,160' \
    "SELECT path, name, dur FROM timeline WHERE ts = 495 ORDER BY path" \
    'video::codec::process,waits for an item in video.scaled,0
video::codec::starved,scaled empty,-1' \
    "SELECT name FROM timeline WHERE path = 'video::codec::address.exact' ORDER BY ts DESC LIMIT 1" 0xffff8000000003c0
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
  every_fifo_has_its_true_counts_and_waits a_tlm_fifo_knows_its_ports_and_may_grow \
  a_wait_for_a_mutex_is_charged_to_its_owner a_deadlock_over_mutexes_is_found \
  a_semaphore_is_a_pool_or_credits_or_a_signal a_failed_write_is_a_wait_until_there_is_room \
  a_failed_try_ends_when_its_process_moves_on a_try_makes_a_deadlock_only_if_it_fails_again_or_is_the_last \
  spawned_processes_take_turns_in_an_entity a_spawned_process_may_wait_for_its_sibling \
  items_keep_their_journeys_by_order items_keep_their_journeys_by_key a_fifo_holds_one_kind_of_item \
  an_initiator_waits_on_the_target_for_end_req the_option_watches_signals_of_any_type \
  the_option_takes_only_what_matches_from_any_source wide_values_are_exact a_process_shows_what_it_waits_for \
  a_run_that_recorded_nothing_says_what_to_add the_plain_example_names_its_slow_stage \
  \
  an_owner_that_is_stalled_passes_the_blame_on a_disabled_model_compiles_with_clang
