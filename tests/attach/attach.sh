#!/bin/sh
# `simtrack attach`, on the model in model.c.
. "${TOP_SRCDIR:?run this with make check}/tests/support/support.sh"

simtrack=$TOP_BUILDDIR/simtrack
model=$TOP_BUILDDIR/${MODEL:-tests/attach/model}
sockets=simtrack-$(id -u)
export SIMTRACK_TMPDIR=.

# await COMMAND...: until it succeeds.
await() {
  for _ in $(seq 1200); do
    ! "$@" || return 0
    sleep 0.05
  done
  fail "gave up waiting for: $*
$(cat model.err)"
}

# launch ARGUMENT...: sets $pid.
launch() {
  rm -f started stop go-on
  "$model" "$@" >model.out 2>model.err &
  pid=$!
  trap 'kill -9 "$pid" 2>/dev/null || true' EXIT
}

start() {
  launch "$@" --simtrack-listen
  await test -e started
}

finish() {
  touch stop go-on
  wait "$pid" || fail "the model failed: $(cat model.err)"
  [ ! -e "$sockets" ] || fail "left behind: $(ls "$sockets")"
}

attach() {
  run 0 "$simtrack" attach "$pid" "$@"
}

tick_now() {
  "$simtrack" attach | awk -v pid="$pid" '$1 == pid { gsub(",", "", $3); print $3 }'
}

has_passed() {
  [ "$(tick_now)" -gt "$1" ]
}

# Until every thread has been through a whole round more.
let_run() {
  await has_passed $(($(tick_now) + 10000))
}

# assert_json FILE EXPRESSION
assert_json() {
  jq -e "$2" "$1" >/dev/null || fail "not true of $1: $2
$(head -c 3000 "$1")"
}

# The queues' first and last enters in a trace, and their number.
ENTERS="SELECT path, min(ts), max(ts), count(*) FROM timeline WHERE name = 'request' GROUP BY path"

reports_leave_the_final_figures_unchanged() {
  for threads in 1 4; do
    start busy "$threads" --stats-file watched.json
    for _ in 1 2 3 4 5; do
      attach report --json
      assert_json stdout '.caveats[0].name == "running" and (.caveats[0].text | test("moves [0-9,]+ ticks a second"))'
      assert_json stdout '[.caveats[].name] | index("unfinished") | not'
      assert_json stdout '.kinds[0] | .count >= 500 and .lifetime.min == 7 and .lifetime.max == 7'
      assert_json stdout "[.entities[] | select(.entered > 0 and .entered - .exited <= 2)] | length == $threads"
    done
    attach report --depth 1
    assert_contains stdout 'The mean request takes 7 ns'
    attach report -o page.html
    assert_contains page.html 'The run has not ended'
    attach report -o so-far.json
    jq '.caveats = []' so-far.json >as-if-ended.json
    run 1 "$simtrack" diff --threshold 1000 so-far.json as-if-ended.json
    finish
    rm stop
    run 0 "$model" busy "$threads" "$(cat model.out)" --stats-file alone.json
    cmp watched.json alone.json
  done
}

a_hung_model_gets_an_answer() {
  for threads in 1 4; do
    start hung "$threads" --stats-file final.json --perfetto-ring 1M
    attach report --json
    assert_json stdout '.caveats[0].text | test("clock has stood at tick 5,000 for [0-9.]+ s")'
    assert_json stdout '.stuck | length == 1 and .[0].kind == "lost" and .[0].hops[0].path == "top::q0"'
    assert_json stdout ".until == 5000 and (.kinds[] | select(.name == \"request\") | .count == 500 * $threads)"
    attach report
    grep -q '^Objects in flight: 1. The oldest, lost [0-9]*, is in top::q0' stdout
    assert_contains stdout 'top::q0  <- still there'
    assert_contains stdout 'no time passed while an entity was blocked'
    run 0 "$simtrack" attach
    grep -q "^$pid .*model .* 5,000  *0  has stood for" stdout || fail "$(cat stdout)"
    attach dump
    assert_perfetto "$(cat stdout)" "SELECT count(*) FROM timeline WHERE name = 'request'" $((500 * threads)) \
      "SELECT path, ts, dur FROM timeline WHERE name = 'lost'" 'top::q0::objects,5000,-1'
    attach pause
    assert_contains stdout 'takes effect when its clock next moves'
    touch go-on
    let_run
    finish
    assert_json final.json '.until == 5000'
  done
}

a_stretch_is_captured_from_outside_on_every_partition() {
  start busy 4 --perfetto --perfetto-paused --stats-file whole.json
  attach resume --for 1us
  from=$(sed 's/,//g; s/.*from tick \([0-9]*\) until.*/\1/' stdout)
  assert_contains stdout 'records from tick'
  await has_passed $((from + 20000))
  finish
  first=$(((from + 9) / 10 * 10))
  assert_perfetto trace.pftrace "SELECT count(*), min(n), max(n) FROM (SELECT count(*) AS n FROM timeline
    WHERE name = 'request' AND ts >= $first AND ts % 10 = 0 GROUP BY path)" 4,100,100 \
    "SELECT min(ts) >= $from AND max(ts + dur) <= $from + 1000 FROM timeline WHERE name = 'request'" 1
  assert_json whole.json ".kinds[0].count == 2000 * $(cat model.out) and .caveats == []"
}

a_run_can_wait_for_its_orders() {
  launch busy 4 --perfetto --simtrack-paused --simtrack-wait 600
  attach filter 'q[23]=off' --keep-waiting
  run 0 "$simtrack" attach
  grep -q "^$pid .* waits to start" stdout
  [ ! -e started ]
  attach resume --from 7us --for 500
  assert_equal "$(cat stdout)" 'tick 0: records from tick 7,000 until 7,500'
  await has_passed 20000
  run 2 "$simtrack" attach "$pid" resume --from 7us
  assert_contains stderr 'already'
  finish
  assert_perfetto trace.pftrace "$ENTERS" 'top::q0::objects,7000,7490,50
top::q1::objects,7000,7490,50'
  run 0 "$model" busy 1 2 --simtrack-wait 1 --stats
  assert_contains stderr 'so it starts now'
  run 0 "$model" busy 1 2 --perfetto-paused
  assert_contains stderr 'the perfetto backend was paused for the whole run'
}

pause_resume_and_filter_reach_every_partition() {
  export SLOW=1
  start busy 4 --perfetto --stats-file final.json
  attach pause
  let_run
  paused=$(tick_now)
  let_run
  still_paused=$(($(tick_now) - 5000))
  attach resume
  let_run
  attach report
  assert_lacks stdout 'Objects in flight'
  attach filter 'q[12]=off'
  assert_contains stdout 'nodes that match it so far: 2'
  let_run
  filtered=$(tick_now)
  let_run
  finish
  paths="SELECT group_concat(substr(path, 7, 1), '') FROM (SELECT DISTINCT path FROM timeline WHERE name = 'request' AND"
  assert_perfetto trace.pftrace "$paths ts < 5000 ORDER BY path)" 0123 \
    "SELECT count(*) FROM timeline WHERE name = 'request' AND ts BETWEEN $paused AND $still_paused" 0 \
    "$paths ts > $still_paused ORDER BY path)" 0123 "$paths ts > $filtered ORDER BY path)" 03
  # The tracker's own clock never moves, and the pause is left out of its time too.
  assert_json final.json ".ticks <= .until - ($still_paused - $paused)"
}

a_run_without_statistics_is_reported_from_its_trace() {
  export SLOW=1
  for options in --perfetto '--perfetto-rollover 20K' '--perfetto-ring 100K'; do
    # shellcheck disable=SC2086 # several words
    start busy 1 $options
    attach report --json
    assert_json stdout '.caveats[0].name == "running" and .kinds[0].count >= 500 and .kinds[0].lifetime.max == 7'
    finish
  done
  [ ! -e trace.000001.pftrace ]
}

a_busy_ring_is_dumped_whole() {
  start busy 4 --perfetto-ring 64K
  for number in 1 2 3; do
    attach dump
    assert_equal "$(basename "$(cat stdout)")" "trace.00000$number.pftrace"
    run 0 "$simtrack" verify "trace.00000$number.pftrace"
  done
  finish
  assert_perfetto trace.000003.pftrace "SELECT count(*) FROM ($ENTERS)" 4
}

a_bad_client_does_not_hold_up_the_model() {
  start busy 1 --stats-file final.json
  "$TOP_BUILDDIR/tests/attach/rude" "$sockets/$pid" >replies &
  await test -e stalling
  assert_equal "$(head -n 3 replies)" 'error=a request is whole, and at most 16384 bytes
error=the run knows no such request
error=the run knows no such request'
  assert_contains replies 'REGEX=LEVEL'
  let_run
  attach report
  finish
  wait
  assert_json final.json ".kinds[0].count == 500 * $(cat model.out) and .caveats == []"
}

only_the_same_user_gets_in() {
  start stranger 1 --stats-file final.json
  assert_equal "$(stat -c %a "$sockets")" 700
  run 2 "$simtrack" attach "$pid" pause
  chmod 750 "$sockets"
  run 2 "$simtrack" attach "$pid" pause
  assert_contains stderr 'no other user can enter'
  echo old >kept.pftrace
  run 2 "$model" busy 1 1 --simtrack-listen --perfetto-file kept.pftrace
  assert_contains stderr 'no other user can enter'
  assert_equal "$(cat kept.pftrace)" old
  finish
  assert_json final.json '.caveats == []'
}

each_clean_end_leaves_nothing_behind() {
  export TSAN_OPTIONS="${TSAN_OPTIONS:-} report_thread_leaks=0" # only a close joins the library's threads
  for habit in exiting forking; do
    start "$habit" 1 --stats-file final.json
    attach report
    finish
  done
  start twice 1
  run 0 "$simtrack" attach
  assert_equal "$(awk 'NR > 1 { print $1 }' stdout | xargs)" "$pid $pid.2"
  finish
  # ThreadSanitizer's own thread never ends.
  [ -n "${MODEL:-}" ] || { start leaving 1 && finish; }
  start busy 1 --perfetto-ring 64K
  kill "$pid"
  wait "$pid" || true
  run 2 "$model" busy 1 1 --simtrack-listen --perfetto-file no/such/folder
  [ ! -e "$sockets" ]
}

a_stale_socket_does_no_harm() {
  start busy 1
  kill -9 "$pid"
  wait "$pid" || true
  run 2 "$simtrack" attach "$pid" report
  assert_contains stderr "there is no process $pid"
  # The next run finds it under its own number.
  rm started
  sh -c 'mv "$0" "${0%/*}/$$" && exec "$1" busy 1 --null --simtrack-listen' "$sockets/$pid" "$model" >model.out &
  pid=$!
  await test -e started
  attach pause
  kill -9 "$pid"
  wait "$pid" || true
  run 0 "$simtrack" attach
  assert_contains stdout 'No run of yours listens'
  [ ! -e "$sockets" ]
}

a_refusal_says_what_is_needed() {
  launch busy 1
  run 2 "$simtrack" attach "$pid" report
  assert_contains stderr 'start it with --simtrack-listen'
  finish
  start busy 1 --null --text-paused --text-until 1us
  while IFS='|' read -r words message; do
    # shellcheck disable=SC2086 # several words
    run 2 "$simtrack" attach "$pid" $words
    assert_contains stderr "$message"
  done <<END
report|needs a run with --stats
dump|needs --perfetto-ring
pause --backend stats|no backend called 'stats'
resume --for 5 --backend null|is recording already
resume --for 5|outside the run's --text-until
resume --backend text|outside the run's --text-until
pause --for 5|are for resume
resume --for soon|--for: 'soon' is not a time
resume --for 0|longer than 0
filter|REGEX=LEVEL
filter (=trace|(
filter $(printf '%020000d' 0)=off|at most 16384 bytes
explode|give report, dump, pause, resume or filter
END
  run 2 "$simtrack" attach "../$pid" pause
  assert_contains stderr 'is not a process id'
  finish
  run 2 "$simtrack" convert "$TOP_SRCDIR/tests/data/trace-version-1.pftrace" --text --simtrack-listen
  assert_contains stderr 'a replay cannot'
}

require_program jq
run_tests reports_leave_the_final_figures_unchanged a_hung_model_gets_an_answer \
  a_stretch_is_captured_from_outside_on_every_partition a_run_can_wait_for_its_orders \
  pause_resume_and_filter_reach_every_partition a_run_without_statistics_is_reported_from_its_trace \
  a_busy_ring_is_dumped_whole a_bad_client_does_not_hold_up_the_model only_the_same_user_gets_in \
  each_clean_end_leaves_nothing_behind a_stale_socket_does_no_harm a_refusal_says_what_is_needed
