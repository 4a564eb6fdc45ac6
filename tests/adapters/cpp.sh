#!/bin/sh
# <simtrack.hpp>
. "${TOP_SRCDIR:?run this with make check}/tests/adapters/staging.sh"

# handles STATUS CASE FLAG...
handles() {
  build handles "$here/handles.cpp"
  wanted=$1
  shift
  run "$wanted" "$work/handles" "$@"
}

an_activity_ends_with_its_owner() {
  handles 0 scopes --perfetto
  assert_equal "$(cat stderr)" ""
  assert_perfetto trace.pftrace \
    "SELECT name, ts, dur, extract_arg(arg_set_id, 'debug.result') FROM timeline ORDER BY name" \
    'assigned,30,30,[NULL]
early,30,10,-7
moved,0,30,[NULL]
released,30,20,[NULL]
scoped,0,10,[NULL]
thrown,10,10,[NULL]'
}

each_member_makes_its_call() {
  handles 0 calls --perfetto
  assert_equal "$(cat stdout stderr)" "top::queue 10 11"
  assert_perfetto trace.pftrace 'SELECT path, name, ts, dur FROM timeline ORDER BY name' \
    'top::source::work,ahead,40,5
top::source::work,busy,0,10
top::source::blocked,full,0,10
top::queue::starved,idle,0,10
top::source::objects,late,10,-1
top::queue::objects,packet,0,10
top::queue::objects,reply,20,10
top::queue::log,reply dropped,30,0
top::source::work,tick,10,0' \
    "SELECT group_concat(value, ' ') FROM samples WHERE path = 'top::queue::depth'" '2.0 3.0 9.0' \
    "SELECT extract_arg(parent.arg_set_id, 'debug.port') FROM timeline child JOIN timeline parent
     ON parent.object = extract_arg(child.arg_set_id, 'debug.parent') AND parent.name = 'packet'" 3
}

a_string_view_needs_no_terminator() {
  handles 0 views --perfetto
  assert_perfetto trace.pftrace \
    "SELECT group_concat(length(name), ' ') FROM timeline WHERE path = 'top::work'" '1 255 256 300' \
    "SELECT name FROM timeline WHERE path = 'top::log'" 'top|work'
}

a_stream_is_evaluated_only_when_wanted() {
  handles 0 logging
  assert_equal "$(cat stdout)" "0 operands, 1 entity"
  handles 0 logging --perfetto-level info
  assert_equal "$(cat stdout)" "1 operands, 1 entity"
  handles 0 logging --perfetto
  assert_perfetto trace.pftrace "SELECT name, lower(extract_arg(arg_set_id, 'debug.level')) FROM timeline" \
    '100%s at ff 1,info
debug 255 2,debug'
}

a_tracker_closes_once_whoever_owns_it() {
  handles 0 owners --text-file second.txt
  assert_contains first.txt 'in the first'
  assert_contains first.txt 'after a move'
  assert_lacks first.txt 'after an assignment'
  assert_contains second.txt 'after an assignment'
}

a_failure_is_thrown_or_else_printed() {
  handles 3 calls --perfetto-level loud
  assert_contains stdout "caught: --perfetto-level: 'loud' is not a level"
  handles 3 closing --perfetto
  assert_contains stdout 'caught: --strict'
  handles 0 forgetting --perfetto
  assert_contains stderr 'simtrack: --strict'
}

# shellcheck disable=SC2086 # lists of flags
it_compiles_as_cxx11_to_cxx20_and_disabled() {
  require_program clang++
  clang++ -std=c++11 $STRICT -I"$includedir" -fsyntax-only "$here/handles.cpp"
  clang++ -std=c++20 -fno-exceptions $STRICT -I"$includedir" -fsyntax-only "$here/cost.cpp"
  $CXX -std=c++11 -DSIMTRACK_DISABLE $STRICT -I"$includedir" "$here/handles.cpp" -o disabled
  run 0 ./disabled logging --text
  assert_equal "$(cat stdout stderr)" "0 operands, 1 entity"
}

# Prints each function's name, its number of instructions, and what it calls.
# shellcheck disable=SC2086 # CXX may hold flags
summarise_code() {
  $CXX -std=c++17 -O2 -fno-ipa-icf -ffunction-sections -I"$includedir" -c "$here/cost.cpp" -o cost.o
  objdump -dr --no-show-raw-insn cost.o | awk '
    /^[0-9a-f]+ <.*>:$/ { name = $2; gsub(/[<>:]/, "", name); sub(/\.cold$/, "", name) }
    $2 ~ /^R_/ { sub(/[-+]0x.*/, "", $3); if ($3 !~ /^\./) print name, "calls", $3; next }
    /^ *[0-9a-f]+:\t/ && !/nop|xchg +%ax,%ax/ { print name, "instruction" }' | sort | uniq -c >code
}

it_costs_no_more_than_the_c_calls() {
  require_program objdump
  summarise_code
  for pair in occupancy objects values activities strings arguments log; do
    in_c=$(sed -n "s/ c_$pair instruction//p" code) in_cpp=$(sed -n "s/ cpp_$pair instruction//p" code)
    [ "$in_cpp" -le "$in_c" ] || fail "$pair takes $in_cpp instructions in C++ and $in_c in C"
    assert_equal "$(sed -n "s/.* cpp_$pair calls //p" code)" "$(sed -n "s/.* c_$pair calls //p" code)"
  done
  assert_contains code 'cpp_activities calls simtrack_begin_named'
}

the_example_records_its_misses() {
  build cache "$TOP_SRCDIR/examples/cpp/cache.cpp"
  run 0 "$work/cache" --perfetto --strict
  assert_equal "$(cat stdout stderr)" "8 misses"
  assert_perfetto trace.pftrace 'SELECT path, count(*), sum(dur) FROM timeline GROUP BY path' \
    'cpu::cache::accesses,32,384
cpu::cache::blocked,8,320
cpu::cache::log,8,0
memory::objects,8,320'
}

run_tests an_activity_ends_with_its_owner each_member_makes_its_call a_string_view_needs_no_terminator \
  a_stream_is_evaluated_only_when_wanted a_tracker_closes_once_whoever_owns_it \
  a_failure_is_thrown_or_else_printed it_compiles_as_cxx11_to_cxx20_and_disabled \
  it_costs_no_more_than_the_c_calls the_example_records_its_misses
