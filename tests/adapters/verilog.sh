#!/bin/sh
# simtrack_pkg and its monitors, on Verilator.
. "${TOP_SRCDIR:?run this with make check}/tests/adapters/staging.sh"

# verilate TOP ARGUMENT...: builds $work/TOP/VTOP with the installed simtrack.f, unless an earlier test has.
verilate() {
  top=$1
  shift
  [ ! -x "$work/$top/V$top" ] || return 0
  require_program verilator
  sed "/^\/\//!s|/|$work/root/|" "$(find "$work/root" -name simtrack.f)" >"$work/simtrack.f"
  verilator --cc --exe --timing --assert -Wall -Wno-DECLFILENAME -f "$work/simtrack.f" --top-module "$top" \
    --Mdir "$work/$top" "$@"
  # Verilator's run-time library takes longer to compile than our designs, and is the same for each.
  for object in "$work"/*/verilated*.o; do
    [ ! -f "$object" ] || [ -f "$work/$top/${object##*/}" ] || cp "$object" "$work/$top"
  done
  # The generated prototypes must agree with the functions in simtrack_dpi.cpp.
  run 0 env MAKEFLAGS= "$MAKE" -C "$work/$top" -f "V$top.mk" CXX="$CXX" LINK="$CXX" USER_LDFLAGS="$LDFLAGS" \
    CXXFLAGS="$QUICK" OPT_GLOBAL= OPT_FAST="-include V${top}__Dpi.h"
}

# cases STATUS ARGUMENT...
cases() {
  verilate cases "$here/cases.sv" "$here/harness.cpp"
  wanted=$1
  shift
  run "$wanted" "$work/cases/Vcases" "$@"
}

each_function_records_at_its_path_and_the_simulators_time() {
  cases 0 '+simtrack=--perfetto --strict'
  assert_contains stdout 'debug is on'
  assert_perfetto trace.pftrace \
    "SELECT path, name, ts, dur FROM timeline WHERE path GLOB 'cases::calls*' OR name IN ('odd', 'from C++')
     ORDER BY ts, name" 'cases::calls::log,100%s between edges,1500,0
cases::odd.name::x::inner::marks,odd,1500,0
cases::calls::blocked,full,15000,10000
cases::calls::queue::starved,idle,15000,10000
cases::calls::work,job,15000,10000
cases::calls::queue::objects,packet,15000,10000
cases::calls::work,idle,25000,10000
cases::calls::queue::log,reply dropped,25000,0
cases::calls::log,final,4005000,0
cases::log,from C++,4005000,0' \
    "SELECT extract_arg(arg_set_id, 'debug.offset'), extract_arg(arg_set_id, 'debug.address'),
       extract_arg(arg_set_id, 'debug.way') FROM timeline WHERE name = 'packet'" -4,2147483648,east \
    "SELECT group_concat(value, ' ') FROM (SELECT * FROM samples WHERE path GLOB 'cases::calls*' AND ts > 0 ORDER BY id)
     GROUP BY path" '1.5 2.5 9.0
1.0 0.0 3.0 2.0' \
    "SELECT count(*) FROM track WHERE parent_id IS NULL AND name LIKE '%1%ps%'" 1
}

bound_monitors_agree_with_random_traffic() {
  cases 0 '+simtrack=--perfetto --strict'
  for port in 0 1; do
    unit="cases::port[$port]::unit"
    # shellcheck disable=SC2046 # three numbers
    set -- $(sed -n "s/.*port\[$port\].unit sent \(.*\), stalled \(.*\), holds /\1 \2 /p" stdout)
    [ $(($1 > 100 && $2 > 20)) -eq 1 ] || fail "too little traffic: $*"
    assert_perfetto trace.pftrace \
      "SELECT max(value) FROM samples WHERE path = '$unit::offered::transfers'" "$1" \
      "SELECT sum(iif(dur < 0, 4015000 - ts, dur)) / 10000 FROM timeline WHERE path = '$unit::source::blocked'" "$2" \
      "SELECT value FROM samples WHERE path = '$unit::occupancy' ORDER BY id DESC LIMIT 1" "$3" \
      "SELECT count(*), count(DISTINCT extract_arg(arg_set_id, 'debug.data')), max(extract_arg(arg_set_id, 'debug.bytes'))
       FROM timeline WHERE path = '$unit::objects'" "$1,$1,9" \
      "SELECT count(*) FROM timeline early JOIN timeline late USING (path) WHERE path = '$unit::objects'
       AND early.ts < late.ts AND late.dur >= 0 AND late.ts + late.dur < early.ts + early.dur" 0
  done
}

a_sender_waits_on_each_of_its_stalled_channels() {
  cases 0 '+simtrack=--perfetto --stats-file stats.json'
  assert_perfetto trace.pftrace \
    "SELECT path, name, ts, dur FROM timeline WHERE path GLOB 'cases::fork*' OR path GLOB 'cases::to_*'
     ORDER BY ts, name" \
    'cases::to_left::objects,beat,105000,40000
cases::fork::blocked,to_left not ready,105000,40000
cases::to_right::objects,beat,125000,50000
cases::fork::blocked,to_right not ready,125000,50000
cases::to_right::log,beat dropped,175000,0' \
    "SELECT max(value) FROM samples WHERE path GLOB 'cases::to_*::transfers' GROUP BY path" '1
0'
  assert_equal "$(jq -r '.blame[] | select(.path | test("left|right")) | "\(.path) \(.ticks)"' stats.json)" \
    'cases::to_right 40000
cases::left 30000'
}

a_miswired_fifo_is_reported_once() {
  cases 0 +simtrack=--perfetto
  assert_equal "$(grep -c 'cases::miswired.*a pop while it is empty' stderr)" 1
  assert_equal "$(grep -c 'cases::miswired.*a push while it is full' stderr)" 1
}

every_ending_leaves_every_event() {
  for ending in finish:0 twice:0 fatal:134 stop:134 immediate:134 concurrent:134; do
    cases "${ending#*:}" "+ending=${ending%:*}" '+simtrack=--perfetto --signals off'
    errors=$((${ending#*:} != 0))
    # The bench prints the number of each call that it has made.
    edges=$(sed -n 's/^edge //p' stdout | tail -n 1)
    [ "$edges" -ge 400 ]
    assert_perfetto trace.pftrace \
      "SELECT count(*) FROM timeline WHERE name = 'edge'" "$edges" \
      "SELECT count(*), max(ts) FROM timeline WHERE path = 'cases::steady::objects'" 401,4005000 \
      "SELECT count(*) FROM timeline WHERE name GLOB 'stopped by*' AND ts = 4005000" "$errors"
    run 0 "$simtrack" verify trace.pftrace
  done
}

options_come_from_the_environment_and_then_the_plusarg() {
  export SIMTRACK="--text-file from-environment.txt --text-filter calls=off"
  cases 0
  assert_lacks from-environment.txt 'between edges'
  assert_contains from-environment.txt 'from C++'
  cases 0 "+simtrack= --text-file 'two words.txt'  --text-filter calls|nothing=info"
  assert_contains 'two words.txt' 'between edges'
}

a_run_with_no_options_records_nothing() {
  cases 0
  assert_equal "$(cat stderr; ls)" 'stderr
stdout'
  cases 134 +ending=fatal
  assert_contains stdout 'gave up'
}

a_design_can_steer_the_recording() {
  cases 0 +pause +simtrack=--perfetto
  assert_perfetto trace.pftrace "SELECT ts, dur FROM timeline WHERE name = 'not recorded'" 35000,10000
  cases 0 +dump '+simtrack=--perfetto-ring 4M'
  assert_perfetto trace.000001.pftrace "SELECT count(*) FROM timeline WHERE name = 'job'" 1
}

a_failed_recording_fails_the_run() {
  cases 1 +simtrack=--perfeto
  assert_contains stderr 'unknown option --perfeto'
  cases 1 +mistake '+simtrack=--perfetto --strict'
  assert_contains stderr 'exit without an enter'
  assert_contains stdout 'holds'
}

the_report_explains_the_examples_stall() {
  verilate bench --main "$TOP_SRCDIR"/examples/verilog/*.sv
  run 0 "$work/bench/Vbench" '+simtrack=--perfetto --strict'
  # shellcheck disable=SC2046 # four numbers
  set -- $(grep '^fetch' stdout | tr -c 0-9 ' ')
  assert_equal "$1 $2" '100 100'
  assert_perfetto trace.pftrace \
    "SELECT max(value) FROM samples WHERE path IN ('bench::core::to_queue::transfers', 'bench::retired') GROUP BY path" \
    "$1
$2" \
    "SELECT sum(dur) / 10 FROM timeline WHERE path = 'bench::core::fetch::blocked'" "$3" \
    "SELECT sum(dur) / 10 FROM timeline WHERE path = 'bench::core::decode::blocked'" "$4"
  run 0 "$simtrack" report --json trace.pftrace
  assert_equal "$(jq -c '[.blame[0].path, .deadlock]' stdout)" '["bench::core::execute",[]]'
  assert_equal "$(jq -c '.entities[] | select(.path == "bench::core::queue") | [.entered, .max_occupancy]' stdout)" \
    "[$1,4]"
}

run_tests each_function_records_at_its_path_and_the_simulators_time bound_monitors_agree_with_random_traffic \
  a_sender_waits_on_each_of_its_stalled_channels a_miswired_fifo_is_reported_once every_ending_leaves_every_event \
  options_come_from_the_environment_and_then_the_plusarg a_design_can_steer_the_recording \
  a_run_with_no_options_records_nothing a_failed_recording_fails_the_run the_report_explains_the_examples_stall
