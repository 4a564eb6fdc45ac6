#!/bin/sh
# The models as programs: their flags, their seeds, and results that tracking never changes.
# shellcheck source=tests/models/common.sh
. "${TOP_SRCDIR:?run this with make check}/tests/models/common.sh"

# for_each_model FUNCTION: calls it with a model's name and the flags for a short run.
for_each_model() {
  "$1" mesh --packets 40
  "$1" ring
  "$1" ring --bubble --packets 100
  "$1" cpu --instructions 3000
}

compare_with_tracking_off() {
  model "$@" --off
  mv stdout untracked
  assert_contains untracked 'cycles: '
  while read -r options; do
    SIMTRACK=$options model "$@"
    assert_equal "$(cat stdout)" "$(cat untracked)"
  done <<'END'
--perfetto --text-file log --text-level trace --stats-file stats.json
--null-level trace --monitor-window-ticks 64
--perfetto-from 50 --perfetto-until 400 --perfetto-objects 3 --perfetto-filter 'link=off'
--perfetto-compress --time-unit 1ps
END
  for file in trace.pftrace log stats.json; do
    [ -s "$file" ] || fail "$1 wrote nothing to $file"
    rm "$file"
  done
}

results_are_the_same_with_tracking_on_and_off() {
  for_each_model compare_with_tracking_off
}

compare_seeds() {
  model "$@" --seed 7 --perfetto-file first.pftrace
  mv stdout first
  model "$@" --seed=7 --perfetto-file again.pftrace
  cmp first stdout
  cmp first.pftrace again.pftrace
  model "$@" --seed 8
  ! cmp -s first stdout || fail "$1 ignores its seed"
}

a_seed_fixes_the_results_and_the_trace() {
  for_each_model compare_seeds
}

check_help() {
  run 0 "$TOP_BUILDDIR/models/$1" --perfetto --help
  assert_contains stdout "Usage: $1 "
  assert_contains stdout '--seed N'
  assert_contains stdout '--perfetto-ring SIZE'
  [ ! -e trace.pftrace ] || fail "--help wrote a trace"
}

help_lists_both_sets_of_flags() {
  for_each_model check_help
}

# refused MESSAGE FLAG...
refused() {
  message=$1
  shift
  run 2 "$TOP_BUILDDIR/models/mesh" --perfetto "$@"
  assert_contains stderr "$message"
  assert_equal "$(cat trace.pftrace stdout)" precious
}

a_bad_flag_is_named_and_leaves_the_last_trace_alone() {
  echo precious >trace.pftrace
  refused "unknown option '--pakets'" --pakets 5
  refused '--packets needs a value' --packets
  refused "--width takes a whole number from 2 to 256, not '1'" --width 1
  for value in -1 1e3 '' ' 5' 18446744073709551616; do
    refused "not '$value'" --seed "$value"
  done
  refused 'the hot spot is outside the mesh' --hot-x 4
  refused loud --text-level loud
  run 2 "$TOP_BUILDDIR/models/ring" --bubble=0
  assert_contains stderr '--bubble takes no value'
}

a_write_error_fails_the_run_but_keeps_its_results() {
  run 1 "$TOP_BUILDDIR/models/mesh" --packets 40 --perfetto-file /dev/full
  assert_contains stderr 'No space left'
  assert_equal "$(result 'packets delivered')" 640
}

# draw LOW HIGH: sets $drawn, the same on every machine.
draw() {
  state=$(((${state:-1} * 1103515245 + 12345) % 2147483648))
  drawn=$(($1 + state / 65536 % ($2 - $1 + 1)))
}

# draw_flags NAME:LOW:HIGH...: sets $flags.
draw_flags() {
  flags=
  for range; do
    bounds=${range#*:}
    draw "${bounds%:*}" "${bounds#*:}"
    flags="$flags --${range%%:*}=$drawn"
  done
  echo "$flags"
}

# drawn_for NAME: the value that draw_flags gave it.
drawn_for() {
  rest=${flags#* --"$1"=}
  echo "${rest%% *}"
}

# shellcheck disable=SC2086 # $flags is a list
any_mesh_delivers_every_packet() {
  for seed in $(seq 25); do
    draw_flags width:2:5 height:2:5 interval:1:30 hot-percent:0:100 service:1:12 buffer:1:4 latency:1:5
    model mesh $flags --packets 20 --seed "$seed" --null-level trace
    assert_equal "$(result 'packets delivered')" $((20 * $(drawn_for width) * $(drawn_for height)))
  done
}

# shellcheck disable=SC2086
a_ring_with_bubble_flow_control_never_deadlocks() {
  for seed in $(seq 25); do
    draw_flags stations:2:9 interval:1:10 buffer:2:4
    model ring $flags --bubble --packets 100 --seed "$seed" --null-level trace
    assert_equal "$(result outcome) $(result 'packets delivered')" "drained $((100 * $(drawn_for stations)))"
  done
}

a_ring_without_it_deadlocks_under_load() {
  for seed in 1 2 3 4 5; do
    model ring --seed "$seed"
    assert_equal "$(result outcome)" deadlock
    assert_contains stderr "deadlock: $(($(result 'packets sent') - $(result 'packets delivered'))) packets"
  done
  model ring --interval 100 --packets 100
  assert_equal "$(result outcome)" drained
}

# shellcheck disable=SC2086
any_cpu_retires_every_instruction() {
  for seed in $(seq 12); do
    draw_flags cores:1:4 width:1:6 rob:1:64 l1-kib:1:4 l2-kib:1:16 mshrs:1:4 banks:1:8
    model cpu $flags --instructions 2500 --seed "$seed" --null-level trace
    assert_equal "$(grep -c ' instructions: 2500$' stdout)" "$(drawn_for cores)"
  done
}

run_tests results_are_the_same_with_tracking_on_and_off a_seed_fixes_the_results_and_the_trace \
  help_lists_both_sets_of_flags a_bad_flag_is_named_and_leaves_the_last_trace_alone \
  a_write_error_fails_the_run_but_keeps_its_results any_mesh_delivers_every_packet \
  a_ring_with_bubble_flow_control_never_deadlocks a_ring_without_it_deadlocks_under_load \
  any_cpu_retires_every_instruction
