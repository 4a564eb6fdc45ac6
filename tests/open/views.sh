#!/bin/sh
# The views that `simtrack open` prepares, as the real Perfetto reads them.
. "${TOP_SRCDIR:?run this with make check}/tests/support/support.sh"

simtrack=$TOP_BUILDDIR/simtrack

# record MODEL FLAG...: leaves run.pftrace, and its summary in run.json.
record() {
  require_program jq
  perfetto_allow_groups
  name=$1
  shift
  "$TOP_BUILDDIR/models/$name" "$@" --perfetto-file run.pftrace --stats-file run.json >/dev/null 2>&1 || true
}

view() {
  run 0 "$simtrack" open "$@" --save view.pftrace
}

# The paths of `tracks` leave out the top row. These are those below one, with each counter's integral.
below() {
  echo "(WITH RECURSIVE inside(id) AS (SELECT id FROM track WHERE parent_id IS NULL AND name GLOB '$1*'
    UNION ALL SELECT track.id FROM track JOIN inside ON parent_id = inside.id) SELECT id FROM inside)"
}

counters() {
  echo "(SELECT track_id, path, max(value) AS peak, sum(value * (next - ts)) AS area FROM (
    SELECT track_id, ts, value, lead(ts, 1, $1) OVER (PARTITION BY track_id ORDER BY ts, id) AS next FROM counter)
    JOIN track_paths ON track_id = track_paths.id WHERE track_id IN $(below simulation) GROUP BY 1)"
}

findings="SELECT path, name FROM timeline WHERE track_id IN $(below findings) ORDER BY id"

# Blame adds up over each group, and each entity that holds objects has its peak and its mean.
assert_counters_match_the_summary() {
  end=$(jq .until run.json)
  groups=$(jq -r '[.blame[] | .ticks as $ticks | .path | split("::") | range(1; length) as $n |
    {path: (.[:$n] | join("::")), $ticks}] | group_by(.path)[] | "(\"\(.[0].path)\", \(map(.ticks) | add))"' run.json |
    tr '"' "'" | paste -s -d ,)
  entities=$(jq -r '.ticks as $ticks | .entities[] | select(.max_occupancy > 0) |
    "(\"\(.path)\", \(.max_occupancy), \(.mean_occupancy * $ticks))"' run.json | tr '"' "'" | paste -s -d ,)
  assert_perfetto view.pftrace \
    "WITH wanted(path, ticks) AS (VALUES $groups) SELECT count(*) > 3, count(*) - sum(abs(area - ticks) < 20)
       FROM wanted LEFT JOIN $(counters "$end") USING (path)" 1,0 \
    "WITH wanted(path, peak, area) AS (VALUES $entities) SELECT count(*) > 10, count(*) - sum((
       SELECT found.peak = wanted.peak AND abs(found.area - wanted.area) < 1 + wanted.area * 1e-6 FROM $(counters "$end") found
       WHERE found.path IN (wanted.path, wanted.path || '::occupancy') ORDER BY length(found.path) DESC LIMIT 1))
       FROM wanted" 1,0 "$@"
}

the_counters_of_a_view_are_those_of_the_summary() {
  record mesh --packets 60
  view run.pftrace
  assert_equal "$(cat stderr)" ''
  stays=$(perfetto_query run.pftrace "SELECT count(*), sum(ts), sum(dur) FROM timeline WHERE path GLOB '*::objects'")
  assert_counters_match_the_summary \
    "SELECT count(*), sum(ts), sum(dur) FROM timeline WHERE path GLOB '*::objects' AND track_id IN $(below simulation)" \
    "$stays" \
    "SELECT path FROM $(counters 0) WHERE path GLOB 'mesh::node_?_?' ORDER BY peak DESC LIMIT 1" mesh::node_1_1 \
    "SELECT name GLOB 'mesh::node_1_1::memory causes * of the back-pressure*' FROM ($findings) WHERE path = 'back-pressure'" 1
}

# Each hop is a row and a slice.
assert_slowest_journeys_are_whole() {
  assert_perfetto view.pftrace \
    "SELECT object, count(*), sum(dur) FROM timeline WHERE track_id IN $(below slowest)
       AND extract_arg(arg_set_id, 'debug.object place') = name GROUP BY 1 ORDER BY 1" \
    "$(jq -r '.slowest | sort_by(.id)[] | "\(.id),\(.hops | length),\(.hops | map(.ticks) | add)"' run.json)"
}

a_long_run_opens_as_an_overview_that_keeps_its_peaks() {
  record mesh --packets 6000 --hot-percent 10
  view run.pftrace
  assert_contains stderr 'This is an overview'
  assert_contains stderr 'To zoom in: simtrack open run.pftrace --from TIME --until TIME'
  assert_counters_match_the_summary \
    'SELECT (SELECT count(*) FROM counter) + 2 * (SELECT count(*) FROM slice) < 5000000' 1 \
    "SELECT path FROM ($findings) LIMIT 1" overview \
    "SELECT path, CAST(max(value) AS INT) FROM samples WHERE path GLOB '* latency' GROUP BY 1" \
    "$(jq -r '.kinds | sort_by(.name)[] | "\(.name) latency,\(.lifetime.max)"' run.json)" \
    "SELECT CAST(round(sum(value * (next - ts)) / 1000) AS INT) FROM (SELECT ts, value, lead(ts, 1, $(jq .until run.json))
       OVER (PARTITION BY path ORDER BY ts) AS next FROM samples WHERE path GLOB '* throughput')" 96000
  assert_slowest_journeys_are_whole
  view run.pftrace --from 20us --until 21us
  assert_equal "$(cat stderr)" ''
  assert_perfetto view.pftrace "SELECT min(ts), max(ts + dur) FROM timeline WHERE path GLOB '*::objects'" 20000,21000 \
    'SELECT start_ts FROM trace_bounds' 0 "SELECT int_value FROM metadata WHERE name = 'tracing_started_ns'" 20000
}

a_wide_model_keeps_its_culprit_within_the_limit_of_tracks() {
  awk 'BEGIN {
    for (i = 0; i < 12000; i++) printf "0 TRACE chip::tile%d::queue%d enter\n", i / 100, i % 100
    print "1 TRACE chip::tile0::queue0 block full on=chip::tile119::queue99"
    print "9 TRACE chip::tile0::queue0 unblock" }' >wide.log
  view wide.log
  assert_contains stderr 'the run has too many tracks for the UI. To zoom in: simtrack open wide.log --filter REGEX'
  assert_contains stderr 'nodes with the least blame and occupancy are left out'
  assert_perfetto view.pftrace 'SELECT count(*) BETWEEN 9000 AND 9999 FROM track' 1 \
    "SELECT area FROM $(counters 9) WHERE path = 'chip::tile119::queue99::blame'" 8
  view wide.log --filter tile119
  assert_equal "$(cat stderr)" ''
  assert_perfetto view.pftrace "SELECT count(*) FROM samples WHERE path GLOB 'chip::*::queue*' AND path NOT GLOB '*blame'" 100
}

a_deadlock_leads_the_findings_and_its_error_is_in_the_log_panel() {
  record ring
  view run.pftrace
  assert_perfetto view.pftrace "SELECT path FROM ($findings) WHERE name GLOB 'Deadlock since *'" deadlock \
    "SELECT path FROM ($findings) WHERE name GLOB 'waits for *' ORDER BY 1" "$(jq -r '.deadlock | sort[]' run.json)" \
    "SELECT prio, tag GLOB 'ring*', msg GLOB 'deadlock: *' FROM android_logs" 6,1,1 \
    "SELECT count(*) FROM timeline WHERE track_id IN $(below stuck) AND path NOT GLOB '*::*'" 10 \
    'SELECT count(*) FROM slice WHERE dur < 0' 0
}

write_family() {
  cat >family.log <<'LOG'
0 TRACE l1 object #1 other
0 TRACE l1 enter #1
100 TRACE l1 object #2 load address=0x40
100 TRACE l1 enter #2
102 TRACE l1 object #3 fill parent=#2
102 TRACE l2 enter #3
110 TRACE l2 exit #3
110 TRACE dram enter #3
150 TRACE dram finish #3
151 TRACE l1 exit #2
151 TRACE core enter #2
152 TRACE core finish #2
400 TRACE l1 finish #1
LOG
}

one_object_is_drawn_hop_by_hop_with_its_children() {
  write_family
  view family.log --object 2
  assert_perfetto view.pftrace "SELECT path, ts, dur FROM timeline WHERE track_id IN $(below journey) ORDER BY ts, path" \
    'load 2,100,52
load 2::l1,100,51
load 2::fill 3,102,48
load 2::fill 3::l2,102,8
load 2::fill 3::dram,110,40
load 2::core,151,1' \
    "SELECT min(ts), max(ts + dur) FROM timeline WHERE path = 'l1::objects'" 100,153
  run 2 "$simtrack" open family.log --object 9 --save none
  assert_contains stderr 'there is no object 9 in this run'
  run 2 "$simtrack" open family.log --object 2 --from 300 --save none
  assert_contains stderr 'there is no object 2 in that time'
  [ ! -e none ] || fail 'a failure left a file'
}

a_pipeline_has_a_row_for_each_object_and_a_slice_for_each_stay() {
  write_family
  view - --pipeline <family.log
  assert_perfetto view.pftrace "SELECT path, name, ts, dur FROM timeline WHERE track_id IN $(below pipeline) ORDER BY ts" \
    'other 1,l1,0,400
load 2 address=0x40,l1,100,51
fill 3,l2,102,8
fill 3,dram,110,40
load 2 address=0x40,core,151,1'
  record mesh --packets 700
  view run.pftrace --pipeline
  assert_contains stderr 'To go on: simtrack open run.pftrace --pipeline --from '
  assert_perfetto view.pftrace 'SELECT count(*) BETWEEN 8000 AND 9999 FROM track' 1
}

the_reports_advice_opens_the_slowest_object() {
  record cpu
  mv run.pftrace "it's mine.pftrace"
  run 0 "$simtrack" report "it's mine.pftrace"
  advice=$(sed -n 's/^ *To see it: simtrack //p' stdout | head -n 1)
  eval "run 0 \"\$simtrack\" $advice --save view.pftrace"
  assert_perfetto view.pftrace "SELECT ts, dur FROM timeline WHERE track_id IN $(below journey) AND path NOT GLOB '*::*'" \
    "$(jq -r '.slowest[0] | "\(.begin),\(.ticks)"' run.json)"
  run 0 "$simtrack" report run.json
  assert_contains stdout 'And then: simtrack open trace.pftrace --object '
}

parts_give_the_view_of_the_whole_and_an_unfinished_run_says_so() {
  record mesh --packets 60 --perfetto-rollover 400K
  view run.0*.pftrace
  assert_counters_match_the_summary
  head -c 200000 run.000001.pftrace >cut.pftrace
  view cut.pftrace
  assert_perfetto view.pftrace "SELECT path FROM ($findings) LIMIT 1" unfinished
}

a_view_and_another_writers_trace_are_left_as_they_are() {
  record mesh --packets 2
  view run.pftrace
  echo '{"traceEvents": []}' >chrome.json
  gzip -k run.pftrace
  for file in view.pftrace chrome.json run.pftrace.gz; do
    run 0 "$simtrack" open "$file" --save copy
    cmp copy "$file"
  done
  run 0 "$simtrack" open run.pftrace --raw --save copy
  cmp copy run.pftrace
  run 2 "$simtrack" open view.pftrace --from 5 --save copy
  assert_contains stderr "can only serve another writer's trace as it is"
}

bad_requests_are_refused_and_nothing_is_lost() {
  record mesh --packets 2
  echo precious >kept
  for case in '--from soon|--from: ' '--filter (|--filter' '--object x|--object takes' '--raw --pipeline|as it is' \
    '--port 1|serves nothing'; do
    # shellcheck disable=SC2086 # the flags are words
    run 2 "$simtrack" open run.pftrace ${case%|*} --save kept
    assert_contains stderr "${case#*|}"
    assert_equal "$(cat kept)" precious
  done
  run 2 "$simtrack" open run.json --save kept
  assert_contains stderr 'is a summary'
  cp run.pftrace before
  run 2 "$simtrack" open run.pftrace --save ./run.pftrace
  cmp before run.pftrace
}

run_tests the_counters_of_a_view_are_those_of_the_summary a_long_run_opens_as_an_overview_that_keeps_its_peaks \
  a_wide_model_keeps_its_culprit_within_the_limit_of_tracks \
  a_deadlock_leads_the_findings_and_its_error_is_in_the_log_panel one_object_is_drawn_hop_by_hop_with_its_children \
  a_pipeline_has_a_row_for_each_object_and_a_slice_for_each_stay the_reports_advice_opens_the_slowest_object \
  parts_give_the_view_of_the_whole_and_an_unfinished_run_says_so a_view_and_another_writers_trace_are_left_as_they_are \
  bad_requests_are_refused_and_nothing_is_lost
