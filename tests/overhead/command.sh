#!/bin/sh
# shellcheck disable=SC2016 # the scripts that stand in for simulators expand their own variables
. "${TOP_SRCDIR:?run this with make check}/tests/support/support.sh"

simtrack=$TOP_BUILDDIR/simtrack
hungry=$TOP_BUILDDIR/tests/overhead/hungry
MESH=$TOP_BUILDDIR/models/mesh
export MESH

# overhead STATUS ARGUMENT...: leaves the JSON report in stdout.
overhead() {
  require_program jq
  wanted=$1
  shift
  run "$wanted" "$simtrack" overhead --json "$@"
}

# assert_json FILTER EXPECTED
assert_json() {
  assert_equal "$(jq -c "$1" stdout)" "$2"
}

# assert_note CODE TEXT
assert_note() {
  jq -r --arg code "$1" '.notes[] | select(.code == $code).text' stdout >note
  assert_contains note "$2"
}

assert_no_note() {
  assert_json "[.notes[] | select(.code == \"$1\")]" '[]'
}

# A simulator that runs the mesh, and then SCRIPT with $side set.
simulator() {
  printf '%s\n' '#!/bin/sh' '"$MESH" --packets 2 >/dev/null || exit' \
    'case $SIMTRACK in --off*) side=control ;; *) side=capture ;; esac' "$1" >simulator
  chmod +x simulator
}

every_run_has_its_figures_and_the_bytes_are_those_of_the_trace() {
  "$MESH" --packets 20 --perfetto-file direct.pftrace >/dev/null
  size=$(wc -c <direct.pftrace)
  overhead 0 --pairs 6 --perfetto -- "$MESH" --packets 20
  assert_json '[.state, (.pairs | length), .failures, .bytes_written]' "[\"complete\",6,[],$size]"
  assert_json '[.pairs[] | [.control.bytes_written, .control.backends, .capture.bytes_written, .capture.backends]]
    | unique' "[[0,[],$size,[\"perfetto\"]]]"
  assert_json '[.pairs[] | .control, .capture | .wall_seconds > 0 and .peak_memory_bytes > 1000000
    and .minor_faults > 0 and .cpu_seconds > 0 and ([.user_seconds, .system_seconds, .major_faults, .load,
    .voluntary_switches, .involuntary_switches] | all(type == "number"))] | unique' '[true]'
  assert_json '([.pairs[] | .capture.wall_seconds / .control.wall_seconds] | sort) as $r | .summary.wall_seconds
    | [.ratio - ($r[2] + $r[3]) / 2, .low - $r[0], .high - $r[5], .confidence - 0.96875] | all(fabs < 1e-9)' true
  for code in output_differs control_tracked capture_untracked few_pairs; do
    assert_no_note "$code"
  done
  [ ! -e trace.pftrace ] || fail "a run wrote outside the scratch folder"
}

the_order_is_balanced_and_drawn_from_the_seed() {
  for attempt in 1a 1b 2a; do
    overhead 0 --pairs 20 --seed "${attempt%?}" -- sh -c \
      'case $SIMTRACK in --off*) echo control ;; --perfetto*) echo capture ;; esac >>$0' "$attempt"
    assert_equal "$(sed -n 'p;n' "$attempt")" "$(jq -r '.pairs[].first' stdout)"
    assert_equal "$(paste - - <"$attempt" | sort | uniq -c | xargs)" '10 capture control 10 control capture'
  done
  cmp 1a 1b
  ! cmp -s 1a 2a || fail "two seeds gave one order"
}

each_run_finds_an_empty_scratch_folder_and_none_is_left() {
  mkdir "big disk" kept
  echo precious | tee kept/file >mine.pftrace
  overhead 0 --pairs 2 --output-dir "big disk" --perfetto-file "$PWD/mine.pftrace" -- sh -ec '
    cd "big disk"/*/outputs
    test -z "$(ls -A)"
    mkdir inner && ln -s "$OLDPWD/kept" inner/link
    "$MESH" --packets 2
    ls >>"$OLDPWD/seen"'
  assert_equal "$(grep -c mine.pftrace seen)" 2
  assert_equal "$(ls -A "big disk")" ''
  assert_equal "$(cat mine.pftrace kept/file | xargs)" 'precious precious'
}

options_reach_the_capture_whole_from_any_folder() {
  printf '%s\r\n' "--text-level trace --text-filter 'node_0_0|a b=off'" >options
  SIMTRACK=--no-such-option
  export SIMTRACK
  overhead 0 --pairs 1 @options --time-unit 1ps -- sh -c 'echo "$SIMTRACK" >>seen; cd /; "$MESH" --packets 2'
  assert_contains seen "--text-level trace --text-filter 'node_0_0|a b=off' --time-unit 1ps"
  assert_contains seen '--off --time-unit 1ps'
  # The text backend's standard output is counted as written, and is not the model's.
  assert_json '[.pairs[0].capture.backends, .bytes_written > 1000]' '[["text"],true]'
  assert_no_note output_differs
}

every_run_reads_the_same_input() {
  echo stimulus >given
  overhead 0 --pairs 2 --input given -- sh -c 'cat >>seen'
  assert_equal "$(uniq -c seen | xargs)" '4 stimulus'
  overhead 0 --pairs 1 -- sh -c 'cat >>none' <given
  [ ! -s none ] || fail "one run took the input that the others would lack"
}

output_that_tracking_changes_is_pointed_out() {
  simulator 'echo $side'
  overhead 0 --pairs 2 -- ./simulator
  assert_note output_differs 'standard output differs between control and capture in 2 of 2 pairs. The two may not'
  simulator 'echo $side >&2'
  overhead 0 --pairs 1 -- ./simulator
  assert_note output_differs 'standard error differs'
  simulator 'echo $$'
  overhead 0 --pairs 2 -- ./simulator
  assert_note output_differs 'differs between controls too'
}

messages_that_the_tracker_prints_are_not_the_models_output() {
  run 0 "$TOP_BUILDDIR/models/ring" --perfetto-filter nothing=off
  assert_contains stderr ' ERROR '
  assert_contains stderr 'simtrack: '
  overhead 0 --pairs 1 --perfetto-filter nothing=off -- "$TOP_BUILDDIR/models/ring"
  assert_no_note output_differs
}

flags_in_the_command_that_spoil_the_comparison_are_pointed_out() {
  overhead 0 --pairs 1 -- "$MESH" --packets 2 --perfetto-file own.pftrace
  assert_note control_tracked 'turned tracking on in the control (perfetto)'
  [ ! -e own.pftrace ] || fail "a run wrote outside the scratch folder"
  overhead 0 --pairs 1 -- "$MESH" --packets 2 --off
  assert_note capture_untracked 'No backend was on in 1 of 1 captures'
}

a_failed_run_is_not_counted() {
  simulator 'echo >>runs; [ "$(wc -l <runs)" -ne 4 ] || { echo out of licences >&2; exit 3; }'
  overhead 1 --pairs 3 -- ./simulator
  assert_json '[.state, [.pairs[].pair], (.failures[] | .pair, .ending, .last_errors), .summary.wall_seconds.confidence]' \
    '["incomplete",[1,3],2,"exited with status 3","out of licences",0.5]'
  simulator '[ $side = control ] || kill -KILL $$'
  overhead 1 --pairs 2 -- ./simulator
  assert_json '[.state, .pairs, .summary, [.failures[].side]]' '["incomplete",[],null,["capture","capture"]]'
  run 1 "$simtrack" overhead --pairs 1 -- ./simulator
  assert_contains stdout 'The capture of pair 1 was killed by signal 9'
  overhead 2 -- ./missing
  assert_json '[.state, .pairs]' '["incomplete",[]]'
  assert_contains stderr "cannot run './missing': No such file"
}

a_command_with_no_tracker_has_no_ratio() {
  overhead 0 --pairs 2 -- true
  assert_json '[.state, (.pairs | length), .summary]' '["capture_unavailable",2,null]'
  run 0 "$simtrack" overhead --pairs 1 -- env -u SIMTRACK "$MESH" --packets 2
  assert_contains stdout 'no run opened a tracker'
  assert_lacks stdout 'ratio'
}

the_report_for_a_person_gives_the_answer_first() {
  run 0 "$simtrack" overhead --pairs 6 -- "$MESH" --packets 2
  head -n 1 stdout | grep -qE '^With --perfetto, wall time changes by [-+][0-9.]+% \([-+].* to [-+].*\)\.$'
  for part in 'Bytes written in a run' '96% interval' 'peak memory' 'minor faults' "The host's load"; do
    assert_contains stdout "$part"
  done
}

an_interruption_stops_the_run_and_removes_the_scratch_folder() {
  mkdir scratch
  run 143 "$simtrack" overhead --output-dir scratch -- sh -c 'echo >>runs; kill -TERM $PPID; exec sleep 100'
  assert_equal "$(ls -A scratch)$(wc -l <runs)" 1
}

# refused MESSAGE ARGUMENT...
refused() {
  message=$1
  shift
  run 2 "$simtrack" overhead "$@"
  assert_contains stderr "$message"
}

bad_arguments_are_refused_before_anything_runs() {
  refused 'after --'
  refused 'after --' touch ran
  refused 'after --' --perfetto --
  refused "--pairs takes a whole number from 1 to 10000, not '0'" --pairs 0 -- touch ran
  refused "not 'x'" --seed x -- touch ran
  refused '--perfetto-level' --perfetto-level loud -- touch ran
  refused '--frobnicate' --frobnicate -- touch ran
  refused "cannot read 'absent'" --input absent -- touch ran
  refused 'cannot make a scratch folder' --output-dir absent -- touch ran
  [ ! -e ran ] || fail "the command ran"
  run 0 "$simtrack" overhead --help
  assert_contains stdout '--pairs'
}

real_counters_cover_every_thread_of_the_command() {
  overhead 0 --pairs 2 -- sh -c '"$0"; true' "$hungry"
  assert_json '[.pairs[] | .capture.minor_faults - .control.minor_faults > 8000
    and .capture.peak_memory_bytes - .control.peak_memory_bytes > 24000000] | unique' '[true]'
  if "$hungry" --has-counters; then
    assert_json '[.pairs[] | .capture.counters.page_faults.value - .control.counters.page_faults.value > 8000
      and .control.counters.task_clock_ns.value > 0] | unique' '[true]'
  else
    assert_json '[.counter_mode, .pairs[0].capture.counters]' '["none",{}]'
  fi
}

# on_machine NAME: see fake_pmu.c. Each of its counters reads 1000.
on_machine() {
  require_program jq
  run 0 env FAKE_PMU="$1" "$TOP_BUILDDIR/tests/overhead/simtrack-fake-pmu" overhead --json --pairs 2 -- "$MESH" --packets 2
}

assert_counters() {
  assert_json '[.counter_mode, (.pairs[] | .control, .capture | .counters | length)] | unique' "[$2,\"$1\"]"
  assert_json '[.pairs[].capture.counters[].value] | all(. == 1000)' true
  assert_equal "$(grep -c perf_event_paranoid stdout)" "$3"
}

counters_fall_back_from_groups_to_singles_to_timing_with_one_hint() {
  on_machine whole
  assert_counters group 11 0
  assert_json '.pairs[0].capture.counters | keys | join(" ")' '"backend_stalls branch_misses branches cache_misses '\
'cache_references cycles frontend_stalls instruction_cache_misses instructions page_faults task_clock_ns"'
  assert_no_note counters_scaled
  on_machine no-groups
  assert_counters single 11 0
  on_machine stuck-groups
  assert_counters single 11 0
  on_machine user-only
  assert_counters group 11 1
  on_machine software-only
  assert_counters group 2 1
  on_machine denied
  assert_counters none 0 1
  assert_json '[.state, .summary.wall_seconds.ratio > 0, .summary.cycles]' '["complete",true,null]'
}

a_missing_counter_is_absent() {
  on_machine no-stalls
  assert_counters group 10 0
  assert_lacks stdout backend_stalls
  run 0 env FAKE_PMU=no-stalls "$TOP_BUILDDIR/tests/overhead/simtrack-fake-pmu" overhead --pairs 1 -- "$MESH" --packets 2
  assert_contains stdout 'frontend stalls'
  assert_lacks stdout 'backend stalls'
}

multiplexed_counts_are_scaled_with_a_warning_under_90_percent() {
  on_machine multiplexed
  assert_json '.pairs[0].capture.counters | [.cycles[], .instructions.value, .branch_misses]' '[4000,0.25,1111,null]'
  assert_note counters_scaled ': cycles (25%), branch_misses (0%).'
}

run_tests every_run_has_its_figures_and_the_bytes_are_those_of_the_trace \
  the_order_is_balanced_and_drawn_from_the_seed each_run_finds_an_empty_scratch_folder_and_none_is_left \
  options_reach_the_capture_whole_from_any_folder every_run_reads_the_same_input \
  output_that_tracking_changes_is_pointed_out messages_that_the_tracker_prints_are_not_the_models_output \
  flags_in_the_command_that_spoil_the_comparison_are_pointed_out a_failed_run_is_not_counted \
  a_command_with_no_tracker_has_no_ratio the_report_for_a_person_gives_the_answer_first \
  an_interruption_stops_the_run_and_removes_the_scratch_folder bad_arguments_are_refused_before_anything_runs \
  real_counters_cover_every_thread_of_the_command \
  counters_fall_back_from_groups_to_singles_to_timing_with_one_hint a_missing_counter_is_absent \
  multiplexed_counts_are_scaled_with_a_warning_under_90_percent
