#!/bin/sh
# simtrack_pkg and its monitors, on Verilator.
. "${TOP_SRCDIR:?run this with make check}/tests/adapters/verilating.sh"

# The status with which Verilator stops a run.
: "${STOPPED:=134}"

# cases STATUS ARGUMENT...
cases() {
  verilate cases cases --cc "$here/cases.sv" "$here/harness.cpp"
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
     AND path NOT GLOB '*::handshake'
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
  assert_equal "$(grep -c 'cases::miswired.*far more than its depth' stderr)" 1
}

every_ending_leaves_every_event() {
  for ending in finish:0 twice:0 fatal:$STOPPED stop:$STOPPED immediate:$STOPPED concurrent:$STOPPED; do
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
  cases "$STOPPED" +ending=fatal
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
  verilate pipeline bench --cc --main "$TOP_SRCDIR"/examples/verilog/*.sv
  run 0 "$work/pipeline/Vbench" '+simtrack=--perfetto --strict'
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
  assert_equal "$(jq -c '[.kinds[] | [.name, .count]]' stdout)" "[[\"beat\",$1]]"
}

row() {
  verilate row row --cc --main "$here/row.sv"
  run 0 "$work/row/Vrow" '+simtrack=--perfetto --strict'
}

# stays PATTERN [ARGUMENT...]: a query for the stays in the entities of row.sv that match, with their arguments.
stays() {
  pattern=$1 columns=
  shift
  for name; do
    columns="$columns, extract_arg(arg_set_id, 'debug.$name')"
  done
  echo "SELECT substr(path, 6, length(path) - 14), name, ts, dur$columns FROM timeline
        WHERE path GLOB 'row::$pattern::objects' ORDER BY object, ts, path"
}

items_keep_their_journeys_by_order_or_by_key() {
  row
  assert_perfetto trace.pftrace \
    "$(stays '[abq]*' data)" 'a,beat,5,0,0
queue,beat,5,100,0
b,beat,85,20,0
a,beat,15,0,1
queue,beat,15,100,1
b,beat,115,0,1
a,beat,25,0,2
queue,beat,25,100,2
b,beat,125,0,2' \
    "SELECT count(*) FROM arrows WHERE from_path = 'row::queue::objects' AND to_path = 'row::b::objects'
     AND from_object = to_object" 3 \
    "$(stays swap data)" 'swap,beat,15,80,16
swap,beat,25,40,32' \
    "$(stays d data)" 'd,beat,95,0,16
d,beat,65,0,32' \
    "SELECT max(extract_arg(arg_set_id, 'debug.bits')) FROM timeline WHERE path = 'row::a::objects'" \
    0xab00000000000000000000000000000002
}

a_fifo_may_have_two_clocks_and_pass_its_depth() {
  row
  assert_lacks stderr depth
  run 0 "$simtrack" report --json trace.pftrace
  assert_equal "$(jq -c '.entities[] | select(.path | test("crossing|queue")) |
    [.capacity, .max_occupancy, .residence.count, .residence.mean]' stdout)" '[16,10,10,250]
[2,3,3,100]'
}

streams_give_packets_and_axi_lite_transactions() {
  row
  assert_perfetto trace.pftrace \
    "$(stays s id dest beats length)" 's,packet,15,40,0,1,2,5
s,packet,25,20,1,1,2,8' \
    "$(stays 'l::*' address bytes)" 'l::ar,read,25,0,128,4
l::reads,read,25,40,128,4
l::r,read,55,10,128,4
l::aw,write,35,10,64,4
l::writes,write,45,30,64,4' \
    "$(stays 'l::*s' response strobed)" 'l::reads,read,25,40,SLVERR,[NULL]
l::writes,write,45,30,OKAY,2' \
    "SELECT path, name, ts, dur FROM timeline WHERE path GLOB 'row::[cu][pa]*' ORDER BY ts, path, name" \
    'row::cpu::starved,l awaits r,25,30
row::cpu::blocked,l aw not ready,35,10
row::cpu::starved,l awaits b,35,40
row::uart::responses::blocked,l r not ready,55,10'
}

the_dump_of_a_run_equals_its_monitors() {
  require_program iverilog
  row
  iverilog -g2012 -o row "$here/row.sv"
  run 0 vvp -n row
  cat >row.map <<'END'
channel row.a to=queue before=queue
fifo row.queue push=a_valid pop=b_valid&b_ready data=a_data depth=2
channel row.b from=queue after=queue data=cycle
channel row.c to=swap key=7:4
channel row.d from=swap after=c key=3:0
fifo row.crossing push=push pop=pop data=cycle pop_clock=slow_clk depth=16
axi row.l from=cpu to=uart
END
  run 0 "$simtrack" diff --figure . --map row.map row.vcd trace.pftrace
}

# assert_cause CAUSE PLUSARG...: by binds and from the dump, with the bench's own counts and latencies.
assert_cause() {
  cause=$1
  shift
  run 0 vvp -n bench "$@"
  run 0 "$work/axi/Vbench" "$@" '+simtrack=--perfetto --strict'
  # shellcheck disable=SC2046 # four numbers
  set -- $(grep 'reads took' stdout | tr -c 0-9 ' ')
  run 0 "$simtrack" diff bench.vcd trace.pftrace
  run 0 "$simtrack" report --json bench.vcd
  assert_equal "$(jq -c '[.entities[] | select(.path | test("bridge::s_axi::(reads|writes)")) | .residence |
    .count, .total / 10]' stdout)" "[$1,$2,$3,$4]"
  assert_equal "$(jq -c '[.blame[0].path, .blame[0].ticks / ([.blame[].ticks] | add) > 0.8, .cycle_ticks]' stdout)" \
    "[\"$cause\",true,0]"
  assert_equal "$(jq -c '[.kinds[] | [.count, .bytes]]' stdout)" '[[100,1000],[100,1000],[100,1000],[100,1000]]'
}

the_axi_example_blames_whichever_part_is_slowed() {
  require_program iverilog
  example=$TOP_SRCDIR/examples/axi
  verilate axi bench --cc --main "$example"/*.sv
  iverilog -g2012 -o bench "$example/system.sv" "$example/bench.sv"
  assert_cause bench::cpu::responses +latency=0 +take=4
  assert_cause bench::cpu::write_data +latency=0 +give=4
  assert_cause bench::ram
  assert_perfetto trace.pftrace \
    "SELECT count(DISTINCT child.object) FROM timeline child JOIN timeline parent
     ON extract_arg(child.arg_set_id, 'debug.parent') = parent.object AND child.name = 'forwarded ' || parent.name
     AND extract_arg(child.arg_set_id, 'debug.address') = extract_arg(parent.arg_set_id, 'debug.address')" 200
}

a_harness_that_never_moves_time_gets_cycles() {
  verilate bare bare --cc "$here/bare.sv" "$here/bare_harness.cpp"
  run 0 "$work/bare/Vbare" '+simtrack=--stats --strict'
  assert_contains stdout '100 cycles recorded'
  assert_contains stdout '24.0%    72.0%     4.0%     0.0%         24  bare::link'
  assert_contains stdout 'bare::sink causes 100.0%'
  run 0 "$work/bare/Vbare" +timed '+simtrack=--stats-file timed.json --strict'
  assert_equal "$(jq -c '[.time_unit, .until, .blame[0].ticks]' timed.json)" '["1ps",1000,720]'
}

rtl_in_a_systemc_platform_shares_its_trace() {
  require_systemc
  SYSTEMC_INCLUDE=$(pkg-config --variable=includedir systemc) SYSTEMC_LIBDIR=$(pkg-config --variable=libarchdir systemc)
  export SYSTEMC_INCLUDE SYSTEMC_LIBDIR
  verilate platform bare --sc "$here/bare.sv" "$here/bare_harness.cpp"
  run 0 "$work/platform/Vbare" --perfetto --strict
  assert_lacks stderr simtrack
  assert_equal "$(echo ./*.pftrace)" ./trace.pftrace
  assert_perfetto trace.pftrace \
    "SELECT count(*), min(ts), sum(dur) FROM timeline WHERE path = 'top::rtl::bare::link::objects'" 24,45000,720000 \
    "SELECT max(ts) FROM samples WHERE path = 'top::queue::occupancy'" 42000
}

run_tests each_function_records_at_its_path_and_the_simulators_time bound_monitors_agree_with_random_traffic \
  a_sender_waits_on_each_of_its_stalled_channels a_miswired_fifo_is_reported_once every_ending_leaves_every_event \
  options_come_from_the_environment_and_then_the_plusarg a_design_can_steer_the_recording \
  a_run_with_no_options_records_nothing a_failed_recording_fails_the_run the_report_explains_the_examples_stall \
  items_keep_their_journeys_by_order_or_by_key a_fifo_may_have_two_clocks_and_pass_its_depth \
  streams_give_packets_and_axi_lite_transactions the_dump_of_a_run_equals_its_monitors \
  the_axi_example_blames_whichever_part_is_slowed a_harness_that_never_moves_time_gets_cycles \
  rtl_in_a_systemc_platform_shares_its_trace
