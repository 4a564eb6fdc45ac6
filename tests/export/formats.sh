#!/bin/sh
# A summary in several formats at once, and file names that suggest another.
. "${TOP_SRCDIR:?run this with make check}/tests/support/support.sh"

simtrack=$TOP_BUILDDIR/simtrack
trace=$TOP_SRCDIR/tests/data/trace-version-2.pftrace

mesh() {
  "$TOP_BUILDDIR/models/mesh" --packets 10 "$@"
}

a_run_writes_each_format_as_it_would_alone() {
  export SIMTRACK='--stats-also all.html'
  run 0 mesh --stats-limit 3 --stats-also all.json --stats-also all.txt
  unset SIMTRACK
  assert_equal "$(cat stderr)" ''
  mesh --stats-limit 3 | cmp - stdout
  for ending in json html txt; do
    run 0 mesh --stats-limit 3 --stats-file "alone.$ending"
    cmp "all.$ending" "alone.$ending"
  done
}

further_paths_are_expanded_like_the_first() {
  mkdir out
  export PMIX_RANK=3
  run 0 mesh --output-dir out --stats-format json --stats-file first --stats-also elsewhere/rank%r.html
  assert_contains out/first '"format_version"'
  assert_contains out/rank3.html '<!DOCTYPE html>'
}

a_bad_path_fails_the_open_and_changes_no_file() {
  echo precious >old.json
  run 2 mesh --stats-file old.json --stats-also new.html --stats-also no/such.json
  assert_contains stderr "cannot write 'no/such.json'"
  run 2 mesh --stats-file old.json --stats-also ./old.json
  assert_contains stderr 'another run or backend is writing it'
  run 2 mesh --stats-file old.json --stats-also - --perfetto-file -
  assert_contains stderr 'cannot share standard output with --stats; give --stats-also PATH'
  run 2 mesh --stats-file old.json --stats-also 'two
lines'
  assert_contains stderr 'has a line break'
  assert_equal "$(cat old.json)" precious
  [ ! -e new.html ]
}

one_write_error_spares_the_other_files() {
  run 1 mesh --stats-file /dev/full --stats-also run.json
  assert_contains stderr "cannot write '/dev/full'"
  assert_contains run.json '"entities"'
  run 1 mesh --stats-file run.json --stats-also /dev/full
  assert_contains stderr "cannot write '/dev/full'"
}

a_killed_run_writes_them_all() {
  "$TOP_BUILDDIR/models/mesh" --packets 100000000 --stats-file run.json --stats-also run.html --perfetto \
    --perfetto-until 2000 &
  until [ -n "$(find . -name trace.pftrace -size +100k)" ]; do
    kill -0 $!
    sleep 0.1
  done
  kill $!
  wait $! || true
  assert_contains run.json '"name":"unfinished"'
  assert_contains run.html '</html>'
}

report_and_convert_take_it_too() {
  run 0 "$simtrack" report "$trace" -o all.json --also all.html --stats-also all.txt --limit 1
  "$simtrack" report "$trace" --json | cmp - all.json
  "$simtrack" report "$trace" --html | cmp - all.html
  "$simtrack" report "$trace" --limit 1 | cmp - all.txt
  run 0 "$simtrack" convert "$trace" --stats-also converted.json
  cmp converted.json all.json
  cp "$trace" in.pftrace
  for subcommand in report convert; do
    run 2 "$simtrack" "$subcommand" in.pftrace --stats-also new.json --stats-also in.pftrace
    assert_contains stderr 'is also the input'
  done
  run 2 "$simtrack" diff "$trace" "$trace" --stats-also new.json
  cmp in.pftrace "$trace"
  [ ! -e new.json ]
}

a_name_that_suggests_another_format_gets_a_warning() {
  warning="warning: the name 'x.csv' suggests CSV, but the summary is written as text"
  run 0 "$simtrack" report "$trace" -o x.csv
  assert_contains stderr "$warning"
  assert_contains stderr 'simtrack export'
  "$simtrack" report "$trace" | cmp - x.csv
  for flag in --stats-file --stats-also; do
    run 0 mesh "$flag" x.csv
    assert_contains stderr "$warning"
    run 0 "$simtrack" convert "$trace" "$flag" x.csv
    assert_contains stderr "$warning"
  done
  run 0 "$simtrack" report "$trace" --json -o x.HTML
  assert_contains stderr 'suggests HTML, but the summary is written as json'
  run 0 mesh --stats-format text --stats-file x.json
  assert_contains stderr 'suggests JSON, but the summary is written as text'
  mkdir folder.csv
  for name in x.json x.htm x.txt x.log load.0.5 folder.csv/x; do
    run 0 "$simtrack" report "$trace" -o "$name"
    assert_lacks stderr suggests
  done
}

run_tests a_run_writes_each_format_as_it_would_alone further_paths_are_expanded_like_the_first \
  a_bad_path_fails_the_open_and_changes_no_file one_write_error_spares_the_other_files a_killed_run_writes_them_all \
  report_and_convert_take_it_too a_name_that_suggests_another_format_gets_a_warning
