#!/bin/sh
# `simtrack report` and `simtrack diff`.
. "${TOP_SRCDIR:?run this with make check}/tests/support/support.sh"

simtrack=$TOP_BUILDDIR/simtrack
sample=$TOP_BUILDDIR/tests/stats/sample
version_1=$TOP_SRCDIR/tests/data/summary-v1.json

# The names in the tree, with their indentation.
tree_rows() {
  sed -n '/^Entities by/,/^$/p' stdout | sed -n '4,$p' | cut -c 83- | grep . | tr '\n' '|'
}

every_input_gives_every_view() {
  for view in txt json html; do
    "$sample" --stats-file "live.$view" --perfetto --text-file run.log --text-level trace
    for input in trace.pftrace run.log; do
      run 0 "$simtrack" report "$input" -o "replayed.$view"
      sed 's/run\.log/trace.pftrace/' "replayed.$view" | cmp - "live.$view"
    done
    "$sample" --stats-file "live.$view" # with no trace for its advice to name
  done
  "$simtrack" report --json - <trace.pftrace | cmp - live.json
  gzip -c live.json | gzip -dc | "$simtrack" report - | cmp - live.txt
  "$simtrack" report --html live.json | cmp - live.html
  "$sample" --stats | cmp - live.txt
}

findings_come_first() {
  "$sample" --stats >stdout
  assert_equal "$(sed -n '3,5p' stdout)" 'Deadlock since 200 ns: top::memory::bank and top::memory::queue wait for each other, with no way
  out.
top::memory::bank causes 74.4% of the back-pressure.'
  assert_contains stdout 'top::memory::queue  (busy)  holds 1: write 11'
  assert_contains stdout '20 ns  25.6%  in or behind a wait cycle'
  assert_contains stdout '1. read 3 took 10 ns from 40 ns (median 9 ns)'
  assert_contains stdout '4 ns     3 ns  top::memory::queue  <- most over its median'
  assert_contains stdout '1 ns           in no entity'
  assert_contains stdout 'To trace it: --perfetto-from 40 --perfetto-until 51'
}

what_is_still_open_counts_as_the_longest() {
  printf '%s\n' '0 TRACE a block full on=b' '6 TRACE a unblock' '10 TRACE a block full on=b' '10 TRACE a::work span long 10 900' \
    '40 TRACE a unblock' '50 TRACE a block full on=b' '52 TRACE a unblock' '73 TRACE a block full on=b' '300 TRACE (root) time' >open.log
  run 0 "$simtrack" report open.log
  assert_contains stdout '>=227 ns  a  full'
  # The window cuts one wait to 20 and another to 27. Their mean would be a weaker bound.
  run 0 "$simtrack" report open.log --stats-from 20 --stats-until 100 -o cut.json
  run 0 "$simtrack" report cut.json
  assert_contains stdout '2 ns  >=27 ns  a  full'
  assert_contains stdout '>=80 ns  a::work  long'
  jq 'del(.. | .longest?)' cut.json >older.json
  run 0 "$simtrack" report older.json
  assert_contains stdout '>=23 ns  a  full'
  run 0 "$simtrack" report open.log --stats-until 80
  assert_contains stdout '  30 ns  a  full'
}

every_share_counts_the_time_in_a_cycle() {
  printf '%s\n' '0 TRACE a block on=sink' '0 TRACE c wait starved=yes on=source' '10 TRACE a block on=b' '10 TRACE b block on=a' \
    '10 TRACE c unwait' '10 TRACE c wait starved=yes on=d' '10 TRACE d wait starved=yes on=c' '30 TRACE (root) time' >cycle.log
  run 0 "$simtrack" report cycle.log --stats-interval 12
  assert_contains stdout 'source leaves others without work: it causes 20.0% of the starvation.'
  assert_equal "$(sed -n '/most blamed/,/^$/p' stdout | sed 1d | cut -c 37-)" ' 71.4%  sink
100.0%  in or behind a wait cycle
100.0%  in or behind a wait cycle'
}

bytes_held_are_not_added_to_objects() {
  printf '%s\n' '0 TRACE top::ram::cells capacity 8192 bytes' '0 TRACE top::ram::cells enter amount=4096' \
    '0 TRACE top::queue enter amount=3' '10 TRACE (root) time' >held.log
  run 0 "$simtrack" report held.log --sort occupancy
  assert_equal "$(sed -n '/^Entities by/,/^$/p' stdout | awk 'NR > 3 && NF {print $1, $2, $NF}')" '3 0 top
3 3 queue
4,096B 0 ram
4,096B 4,096B cells'
}

bandwidth_says_what_it_counts() {
  printf '%s\n' '0 TRACE a object #1 read bytes=64' '0 TRACE a object #2 write bytes=640' '50 TRACE a finish #1' \
    '100 TRACE a finish #2' >bytes.log
  run 0 "$simtrack" report bytes.log
  assert_contains stdout 'Bandwidth is 6.4 GB/s for write and 640 MB/s for read.'
  echo '100 TRACE a object #3 read bytes=64' >>bytes.log
  run 0 "$simtrack" report bytes.log --time-unit cycle
  tr -s '\n ' ' ' <stdout >joined
  assert_contains joined '6.4 B/cycle for write and 1.28 B/cycle for read, counting 1 object not seen from start to finish.'
}

the_first_releases_summary_shows_all_that_it_has() {
  "$sample" --stats-file live.json >/dev/null
  run 0 "$simtrack" diff "$version_1" live.json
  run 0 "$simtrack" report "$version_1"
  assert_contains stdout 'Deadlock since 200 ns'
  assert_contains stdout '4 ns     3 ns  top::memory::queue  <- most over its median'
  assert_lacks stdout 'Where the mean'
  assert_equal "$("$simtrack" report --json "$version_1" | jq -S .)" "$(jq -S . "$version_1")"
}

the_view_fits_a_screen_and_has_real_units() {
  for name in mesh ring cpu; do
    "$TOP_BUILDDIR/models/$name" --stats >stdout 2>/dev/null
    assert_equal "$(head -n 40 stdout | awk 'length > 100')" ''
    head -n 25 stdout >screen
    assert_contains screen 'in all'
  done
  printf '%s\n' '0 TRACE a object #1 read' '0 TRACE a enter #1' '4980000 TRACE a finish #1' >slow.log
  run 0 "$simtrack" report slow.log --time-unit 1ps
  assert_contains stdout 'The mean read takes 4.98 us'
  assert_contains stdout '200.8k/s'
  assert_lacks stdout '4,980,000'
  run 0 "$simtrack" report slow.log --time-unit cycle
  assert_contains stdout 'The mean read takes 4,980,000 cycles'
  assert_lacks stdout 'e-0'
}

the_tree_sorts_cuts_and_filters() {
  run 0 "$simtrack" report "$version_1"
  assert_equal "$(tree_rows)" 'top| memory|  bank|  queue| source|'
  run 0 "$simtrack" report "$version_1" --sort blocked
  assert_equal "$(tree_rows)" 'top| memory|  queue|  bank| source|'
  assert_equal "$(awk '$NF == "top" || $NF == "memory" || $NF == "queue" {print $1, $3}' stdout)" '78 0
49 0
39 39'
  run 0 "$simtrack" report "$version_1" --depth 2
  assert_equal "$(tree_rows)" 'top| memory| source|'
  run 0 "$simtrack" report "$version_1" --limit 3
  assert_equal "$(tree_rows)" 'top| memory|  bank|'
  assert_contains stdout 'and 2 more'
  run 0 "$simtrack" report "$version_1" --filter 'queue$'
  assert_equal "$(tree_rows)" 'top| memory|  queue|'
  assert_lacks stdout 'top::memory::bank::power'
  "$sample" --stats-match 'queue$' --perfetto >live
  "$simtrack" report trace.pftrace --filter 'queue$' | cmp - live
}

a_window_on_a_trace_is_the_live_window() {
  "$sample" --perfetto --stats-file live.json --stats-from 45 --stats-until 150
  "$simtrack" report trace.pftrace --json --stats-from 45ns --stats-until 150 | cmp - live.json
  run 2 "$simtrack" report live.json --stats-from 45
  assert_contains stderr '--stats-from needs a trace'
  run 2 "$simtrack" diff live.json live.json --stats-from 45
  run 0 "$simtrack" diff live.json trace.pftrace --stats-from 45 --stats-until 150
  run 1 "$simtrack" diff live.json trace.pftrace
}

# first_line_of_report TEXT FILE...
first_line_of_report() {
  wanted=$1
  shift
  run 0 "$simtrack" report "$@"
  head -n 1 stdout >first
  assert_contains first "$wanted"
  assert_contains stdout 'Who causes'
}

an_imperfect_recording_says_so_at_the_top() {
  run 134 "$sample" abort --perfetto-file aborted.pftrace
  first_line_of_report 'The run is unfinished' aborted.pftrace
  "$sample" --perfetto-file sampled.pftrace --perfetto-objects 4
  first_line_of_report 'Objects were sampled' sampled.pftrace
  "$sample" --perfetto-file window.pftrace --perfetto-from 50
  first_line_of_report 'The recording is partial' window.pftrace
  "$sample" --perfetto-file filtered.pftrace --perfetto-filter source=off
  first_line_of_report 'filtered out' filtered.pftrace
  "$simtrack" report sampled.pftrace -o sampled.json
  first_line_of_report 'Objects were sampled' sampled.json
  run 1 "$simtrack" diff "$version_1" aborted.pftrace --threshold 1000
  assert_contains stdout 'Only A is a complete recording'
}

a_cut_or_damaged_trace_reports_what_precedes_the_fault() {
  "$TOP_BUILDDIR/models/mesh" --perfetto >/dev/null
  head -c 2000000 trace.pftrace >cut.pftrace
  first_line_of_report 'The run is unfinished' cut.pftrace
  { cat cut.pftrace && printf 'oops' && tail -c +2000005 trace.pftrace; } >damaged.pftrace
  first_line_of_report 'The recording is damaged' damaged.pftrace
  assert_contains stdout '%  mesh::node_1_1::memory'
  run 0 "$simtrack" report damaged.pftrace --html
  assert_contains stdout '"name":"damaged"'
}

a_log_of_messages_alone_does_not_pass_for_an_idle_run() {
  "$TOP_BUILDDIR/models/mesh" --text-file info.log >/dev/null
  run 0 "$simtrack" report info.log
  assert_equal "$(head -n 1 stdout | cut -d : -f 1,2)" 'Note: There is nothing to measure'
}

a_summary_may_have_passed_through_other_tools() {
  { printf '\357\273\277' && sed 's/"entered":11/&.0/; s/"format_version": 1/&.0/; s/$/\r/' "$version_1"; } >saved.txt
  "$simtrack" report --json "$version_1" >direct.json
  "$simtrack" report --json saved.txt | cmp - direct.json
}

the_parts_of_a_run_give_the_whole() {
  "$TOP_BUILDDIR/models/mesh" --stats-file live.json --perfetto-rollover 1M >/dev/null
  [ -f trace.000002.pftrace ]
  "$simtrack" report --json trace.*.pftrace | cmp - live.json
  first_line_of_report 'Note:' trace.000002.pftrace
}

# refuses MESSAGE: of the file bad.json.
refuses() {
  echo earlier >kept.txt
  run 2 "$simtrack" report bad.json -o kept.txt
  assert_contains stderr "bad.json: $1"
  assert_equal "$(cat kept.txt)" earlier
  run 2 "$simtrack" diff "$version_1" bad.json
}

a_bad_summary_gets_a_clear_error() {
  sed 's/"format_version": 1/"format_version": 2/' "$version_1" >bad.json
  refuses 'the summary has format version 2, which is newer'
  head -c 2000 "$version_1" >bad.json
  refuses 'the summary is damaged: it is cut short'
  sed 's/"entered":11/"entered":-11/' "$version_1" >bad.json
  refuses 'the summary is damaged: .entities[3].entered is not a whole number'
  sed 's/"entered":11/"entered":11.5/' "$version_1" >bad.json
  refuses 'the summary is damaged: .entities[3].entered is not a whole number'
  sed 's/"mean":8.9/"mean":null/' "$version_1" >bad.json
  refuses 'the summary is damaged: .kinds[0].lifetime.mean is null'
  sed 's/"hops"/"hips"/' "$version_1" >bad.json
  refuses 'the summary is damaged: .slowest[0].hops is missing'
  sed 's/"from": 0/"from" 0/' "$version_1" >bad.json
  refuses 'the summary is damaged: line 4'
  cat "$version_1" "$version_1" >bad.json
  refuses 'the summary is damaged: more follows its end'
  printf '{"a":%0100000d' 0 | tr 0 '[' >bad.json
  refuses 'the summary is damaged: it is nested too deeply'
  echo '{"traceEvents": []}' >bad.json
  refuses 'this is not a simtrack summary'
  : >bad.json
  refuses 'the summary is empty'
}

report_takes_every_option_of_the_stats_backend() {
  run 0 "$simtrack" convert --help
  sed -n 's/^  \(--stats-[a-z-]*\) [A-Z].*/\1/p' stdout >options
  assert_contains options --stats-slowest
  while read -r option; do
    run 2 "$simtrack" report "$version_1" "$option"
    assert_contains stderr "Missing argument for $option"
  done <options
}

bad_usage_changes_no_file() {
  cp "$version_1" s.json
  run 2 "$simtrack" report s.json -o ./s.json
  cmp s.json "$version_1"
  run 2 "$simtrack" report missing.pftrace -o new.html
  [ ! -e new.html ]
  run 2 "$simtrack" report s.json --sort size
  assert_contains stderr "--sort: 'size' is not one of"
  run 2 "$simtrack" report s.json --json --filter queue
  run 2 "$simtrack" report s.json -o /dev/full
  run 2 "$simtrack" report
  run 2 "$simtrack" diff s.json
  run 2 "$simtrack" diff s.json s.json --threshold lots
  assert_contains stderr "'lots' is not a percentage"
}

names_stay_text() {
  "$sample" odd --stats-file odd.json --perfetto
  run 0 "$simtrack" report odd.json
  assert_contains stdout '</script><b id="bold">a::b\\x1b[31m\x0a\xffé<!--'
  assert_lacks stdout "$(printf '\033')"
  "$simtrack" report --json odd.json | cmp - odd.json
  "$sample" --perfetto-file plain.pftrace
  run 1 "$simtrack" diff plain.pftrace trace.pftrace
  assert_lacks stdout "$(printf '\033')"
}

file_names_and_options_do_not_count() {
  "$sample" --perfetto-file a.pftrace --stats-file a.json --stats-slowest 2
  "$sample" --perfetto-file b.pftrace --perfetto-compress --perfetto-full-names --text-file b.log --text-level trace
  for other in b.pftrace b.log; do
    run 0 "$simtrack" diff a.pftrace "$other"
    assert_equal "$(cat stdout)" 'The runs are equal.'
  done
  run 0 "$simtrack" diff b.pftrace - <a.json
  assert_equal "$(cat stdout)" 'The figures are equal.'
}

diff_names_the_first_event_and_ranks_the_changes() {
  "$sample" --perfetto-file a.pftrace
  "$sample" late --perfetto-file b.pftrace
  run 1 "$simtrack" diff a.pftrace b.pftrace --limit 0
  assert_contains stdout 'The traces part at tick 122'
  assert_contains stdout 'A: tick 122  top::source  unblocks'
  assert_contains stdout 'B: tick 129  top::source  unblocks'
  assert_contains stdout '58            72    +24.1%  top::memory::bank  blame.ticks'
  assert_equal "$(awk '/queue  entities.residence.max|queue  entities.empty_ticks/ {print $1, $2}' stdout)" '4 9
171 164'
  run 0 "$simtrack" diff a.pftrace b.pftrace --stats-until 120
}

a_threshold_makes_a_gate() {
  "$sample" --perfetto-file a.pftrace
  "$sample" late --perfetto-file b.pftrace
  run 1 "$simtrack" diff a.pftrace b.pftrace --threshold 5
  run 0 "$simtrack" diff a.pftrace b.pftrace --threshold 200%
  run 1 "$simtrack" diff "$version_1" b.pftrace --figure 'lifetime\.max' --threshold +49
  assert_contains stdout '10            15    +50.0%  kind read  kinds.lifetime.max'
  run 0 "$simtrack" diff "$version_1" b.pftrace --figure 'lifetime\.max' --threshold +50
  run 0 "$simtrack" diff b.pftrace "$version_1" --figure 'lifetime\.max' --threshold +1
  run 1 "$simtrack" diff b.pftrace "$version_1" --figure 'lifetime\.max' --threshold=-1
  run 0 "$simtrack" diff a.pftrace b.pftrace --filter 'top::memory$'
  run 2 "$simtrack" diff a.pftrace b.pftrace --figure 'p999'
  assert_contains stderr 'match no figure'
  run 2 "$simtrack" diff a.pftrace b.pftrace --threshold 5 --stats-from 1s
  assert_contains stderr 'leaves nothing of either run'
  "$sample" odd --stats-file odd.json
  run 1 "$simtrack" diff "$version_1" odd.json --threshold 1000
  assert_contains stdout 'absent       present'
  assert_contains stdout 'Deadlock in B'
}

the_header_needs_no_library_when_disabled() {
  cat >off.c <<'END'
#include <simtrack/stats.h>
int main(void)
{
    simtrack_entity_stats stats;
    stats.entered = 1;
    return simtrack_stats_entity(simtrack_root(NULL), &stats, sizeof stats) || stats.entered;
}
END
  for compiler in "$CC -std=c99" "$CXX -std=c++11 -x c++"; do
    $compiler -Wall -Wextra -Werror -DSIMTRACK_DISABLE -I"$TOP_SRCDIR/src/include" off.c -o off
    ./off
  done
}

run_tests what_is_still_open_counts_as_the_longest every_share_counts_the_time_in_a_cycle \
  bytes_held_are_not_added_to_objects bandwidth_says_what_it_counts \
  report_takes_every_option_of_the_stats_backend \
  every_input_gives_every_view the_first_releases_summary_shows_all_that_it_has \
  the_view_fits_a_screen_and_has_real_units findings_come_first the_tree_sorts_cuts_and_filters \
  a_window_on_a_trace_is_the_live_window an_imperfect_recording_says_so_at_the_top \
  a_cut_or_damaged_trace_reports_what_precedes_the_fault a_log_of_messages_alone_does_not_pass_for_an_idle_run \
  a_summary_may_have_passed_through_other_tools \
  the_parts_of_a_run_give_the_whole a_bad_summary_gets_a_clear_error bad_usage_changes_no_file names_stay_text \
  file_names_and_options_do_not_count diff_names_the_first_event_and_ranks_the_changes a_threshold_makes_a_gate \
  the_header_needs_no_library_when_disabled
