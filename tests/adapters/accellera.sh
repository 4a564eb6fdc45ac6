#!/bin/sh
# The TLM-2.0 probe and --simtrack-watch in Accellera's own examples, compiled from the files of libsystemc-doc.
. "${TOP_SRCDIR:?run this with make check}/tests/adapters/staging.sh"

examples=${SYSTEMC_EXAMPLES:-/usr/share/doc/libsystemc/examples}/tlm

# build_example NAME: one translation unit of the sources that its CMakeLists.txt names. Only the four
# bindings change: probe_0 and probe_1 face the initiators, probe_2 and probe_3 the targets.
build_example() {
  require_systemc
  folder=$examples/$1
  [ -f "$folder/src/$1_top.cpp" ] || skip_for_lack_of libsystemc-doc
  sed -E 's/^ *(m_[a-z0-9_]+\.[a-z_]*initiator_socket[][0-9]*) *\((m_.*)\) *;/bind_through_probe(\1, \2);/' \
    "$folder/src/$1_top.cpp" >"$work/$1_top.cpp"
  assert_equal "$(grep -c bind_through_probe "$work/$1_top.cpp")" 4
  {
    printf '#include "%s"\n' "$here/probed.hpp"
    # Each source has a static `filename`.
    grep -o '[a-z./]*src/[a-z0-9_]*\.cpp' "$folder/CMakeLists.txt" | sed "s|^src/$1_top|$work/$1_top|" |
      awk '{ printf "#define filename filename_%d\n#include \"%s\"\n#undef filename\n", NR, $0 }'
  } >"$work/$1.cpp"
  build "$1" "$work/$1.cpp" -w -I"$folder" -I"$folder/include" -I"$examples/common/include"
}

# The probed run prints what the plain one does, and what the package says that it should.
run_example() {
  build_example "$1"
  # The examples never free their memories and payloads.
  export ASAN_OPTIONS="${ASAN_OPTIONS:-}:detect_leaks=0"
  run 0 env UNTRACKED=yes "$work/$1"
  cat stdout stderr >untracked
  run 0 "$work/$1" --perfetto
  cat stdout stderr | cmp untracked -
  diff "$examples/$1/results/expected.log" stdout
}

logged() {
  grep -c -e "$1" stdout
}

# check_counts PATTERN: the log has a line with "Initiator: ID PATTERN" for each transaction that an
# initiator starts, and a memory prints each command that it carries out.
check_counts() {
  first=$(logged "Initiator: 101 $1") second=$(logged "Initiator: 102 $1")
  total=$((first + second))
  assert_equal "$total" 128
  shift
  assert_perfetto trace.pftrace "$@" \
    "SELECT count(*) FROM timeline WHERE path GLOB '*::probe_[01]::objects' GROUP BY path" "$first
$second" \
    "SELECT count(*) FROM timeline WHERE path GLOB '*::probe_[23]::objects' GROUP BY path, name" \
    "$(logged 'ID: 201 COMMAND: READ')
$(logged 'ID: 201 COMMAND: WRITE')
$(logged 'ID: 202 COMMAND: READ')
$(logged 'ID: 202 COMMAND: WRITE')" \
    "SELECT stays, responses, count(*) FROM (
       SELECT count(*) AS stays, sum(extract_arg(arg_set_id, 'debug.response') = 'TLM_OK_RESPONSE') AS responses
       FROM timeline WHERE path GLOB '*::objects' AND dur >= 0 GROUP BY object) GROUP BY 1, 2" "2,2,$total" \
    "SELECT count(*) FROM timeline WHERE path GLOB '*::log'" "$(logged '^Info: ')" \
    "SELECT count(*) FROM timeline WHERE name GLOB '*Target: 201 *' AND path NOT GLOB 'top::m_*target*_1::log'" 0
}

# The time in picoseconds and the address of each transaction that initiator 101 starts.
logged_starts() {
  awk '/^Info: / { time = $3 * ($4 == "us" ? 1000000 : 1000) }
       /Initiator: 101 starting new transaction/ { sub(/.*Addr:0x/, ""); printf "%.0f,%s\n", time, $0 }' stdout
}

STARTS="SELECT ts, printf('%08X', extract_arg(arg_set_id, 'debug.address')) FROM timeline
  WHERE path = 'top::probe_0::objects' ORDER BY ts, id"

at_4_phase() {
  run_example at_4_phase
  check_counts 'starting new transaction' "$STARTS" "$(logged_starts)" \
    "SELECT name, count(*), min(dur) FROM timeline WHERE path GLOB '*::probe_[23]::phases' GROUP BY name" \
    'request,128,10000
response,128,7000'
}

at_ooo() {
  run_example at_ooo
  check_counts 'starting new transaction' "$STARTS" "$(logged_starts)" \
    "SELECT count(*) > 0 FROM timeline early JOIN timeline late USING (path)
     WHERE path = 'top::probe_3::objects' AND early.ts < late.ts AND late.ts + late.dur < early.ts + early.dur" 1
}

# The second target adds 10 ns, and 50 to read or 30 to write, with no wait: only annotation can show it.
lt_temporal_decouple() {
  run_example lt_temporal_decouple
  check_counts 'b_transport(GP' \
    "SELECT DISTINCT name, dur FROM timeline WHERE path = 'top::probe_3::objects' ORDER BY name" 'read,60000
write,40000'
}

# Only the tracker is added. Five stages run at each of 50 edges, and the first counts down from 134.56 by 1.5.
pipe() {
  require_systemc
  folder=$examples/../sysc/pipe
  [ -f "$folder/main.cpp" ] || skip_for_lack_of libsystemc-doc
  printf '#include "%s"\n#undef SC_CURRENT_USER_MODULE\n' "$here/probed.hpp" "$folder"/*.cpp >"$work/pipe.cpp"
  build pipe "$work/pipe.cpp" -w
  run 0 env UNTRACKED=yes "$work/pipe"
  mv stdout untracked
  run 0 "$work/pipe" --perfetto --simtrack-watch .
  cmp untracked stdout
  assert_perfetto trace.pftrace \
    "SELECT count(*), min(edges), max(edges) FROM (
       SELECT count(*) AS edges FROM timeline WHERE name = 'triggered' GROUP BY path)" 5,50,50 \
    "SELECT group_concat(printf('%.1f', value), ' ') FROM (
       SELECT value FROM samples WHERE path = 'signal_0' ORDER BY id LIMIT 4)" '0.0 133.1 131.6 130.1' \
    "SELECT count(DISTINCT path) FROM samples" 8
}

run_tests pipe at_4_phase at_ooo lt_temporal_decouple
