#!/bin/sh
# simtrack export: the manual's queries, every kind of input, and outputs that are never spoiled.
. "${TOP_SRCDIR:?run this with make check}/tests/support/support.sh"

simtrack=$TOP_BUILDDIR/simtrack
data=$TOP_SRCDIR/tests/data
trace=$data/trace-version-2.pftrace

assert_files() {
  assert_equal "$(find . -mindepth 1 -maxdepth 1 ! -name 'std???' -printf '%P\n' | LC_ALL=C sort | xargs)" "$*"
}

# manual_query HEADING: runs the query that follows it on the cpu model, with a summary of the same run beside it.
manual_query() {
  require_program sqlite3
  require_program jq
  run 0 "$TOP_BUILDDIR/models/cpu" --perfetto-file cpu.pftrace --stats-file cpu.json --stats-by creator
  run 0 "$simtrack" export cpu.pftrace -o cpu.sqlite
  assert_equal "$(cat stdout stderr)" ''
  sed -n "/^### $1\$/,/;\$/p" "$TOP_SRCDIR/docs/export.md" | sed '1,/^```sql$/d' | sqlite3 -bail cpu.sqlite >rows
  [ "$(wc -l <rows)" -ge 2 ] || fail "the query under '$1' gave: $(cat rows)"
}

the_manuals_traffic_matrix_is_the_summarys() {
  manual_query 'A traffic matrix'
  assert_equal "$(sort rows)" \
    "$(jq -r '.traffic[] | select(.objects > 0) | "\(.from)|\(.to)|\(.objects)|\(.bytes)"' cpu.json | sort)"
}

the_manuals_address_has_the_stays_of_the_text_log() {
  manual_query 'One address'
  "$simtrack" convert cpu.pftrace --text-level trace | awk '
    /address=0x200000100( |$)/ { wanted[$5] }
    $4 == "enter" && $5 in wanted { begin[$5, $3] = $1 }
    $4 == "exit" && $5 in wanted { print substr($5, 2) "|" $3 "|" begin[$5, $3] "|" $1 }' >expected
  assert_equal "$(cut -d '|' -f 1,3- rows | sort)" "$(sort expected)"
  cut -d '|' -f 4 rows | sort -nc
}

the_manuals_latency_by_core_is_the_summarys() {
  manual_query 'Latency by core'
  jq -r '.classes[] | select(.kind == "load") | .lifetime as $t | "\(.value)|\($t.count)|\($t.mean / 3)|\($t.max / 3)"' \
    cpu.json >expected
  # shellcheck disable=SC2016 # it is for awk
  round='{ printf "%s %d %.3f %.3f\n", $1, $2, $3, $4 }'
  assert_equal "$(awk -F '|' "$round" rows)" "$(awk -F '|' "$round" expected)"
}

csv_files_hold_the_rows_of_the_database() {
  require_program sqlite3
  run 0 "$TOP_BUILDDIR/models/cpu" --instructions 300 --perfetto
  run 0 "$simtrack" export trace.pftrace -o t.db
  run 0 "$simtrack" export trace.pftrace -o tables
  for table in $(sqlite3 t.db "SELECT name FROM sqlite_master WHERE type = 'table'"); do
    assert_contains "$TOP_SRCDIR/docs/export.md" "| \`$table\` |"
    assert_equal "$(sed 1d "tables/$table.csv" | wc -l)" "$(sqlite3 t.db "SELECT count(*) FROM \"$table\"")"
  done
  for table in objects stays activities waits counts; do
    sqlite3 -header -separator , t.db "SELECT * FROM $table" | cmp - "tables/$table.csv"
  done
}

# The same stays, activities and waits, whatever their order and numbers.
assert_same_rows() {
  for table in stays activities waits; do
    assert_equal "$(cut -d , -f 2- "$1/$table.csv" | sort | cksum)" "$(cut -d , -f 2- "$2/$table.csv" | sort | cksum)"
  done
}

parts_a_pipe_and_a_log_give_the_rows_of_the_trace() {
  run 0 "$TOP_BUILDDIR/models/mesh" --packets 20 --perfetto --text-level trace --text-file trace.log
  run 0 "$simtrack" convert trace.pftrace --perfetto-file part.pftrace --perfetto-rollover 200K
  [ -f part.000002.pftrace ]
  run 0 "$simtrack" export trace.pftrace -o whole
  assert_contains whole/stays.csv mesh::node_1_1::memory
  run 0 "$simtrack" export part.*.pftrace -o parts
  assert_same_rows parts whole
  "$simtrack" convert trace.pftrace --perfetto-file - | run 0 "$simtrack" export - -o piped
  assert_same_rows piped whole
  run 0 "$simtrack" export trace.log -o log
  assert_same_rows log whole
}

files_of_gwr_are_read() {
  require_program jq
  for file in "$TOP_SRCDIR"/examples/gwr/link.bin "$TOP_SRCDIR"/examples/gwr/link.log; do
    run 0 "$simtrack" export "$file" -o tables
    count=$("$simtrack" report --json "$file" | jq '[.entities[].residence.count] | add')
    [ "$count" -gt 0 ]
    assert_equal "$(awk -F , 'NR > 1 && $5 != ""' tables/stays.csv | wc -l)" "$count"
  done
}

a_dump_is_read_with_its_map() {
  # shellcheck disable=SC2016 # these are VCD's words
  printf '%s\n' '$timescale 1ns $end' '$scope module tb $end' '$var wire 1 c clk $end' '$var wire 1 r req $end' \
    '$var wire 1 g gnt $end' '$upscope $end' '$enddefinitions $end' \
    '#0' 0c 1r 0g '#10' 1c '#15' 0c '#20' 1c '#25' 0c 1g '#30' 1c '#35' 0c 0r '#40' 1c >in.vcd
  echo 'channel tb.bus valid=req ready=gnt from=cpu to=ram' >in.map
  run 0 "$simtrack" export in.vcd --map in.map -o tables
  grep -q ',stalled,.*ram,10,30,20,' tables/waits.csv || fail "$(cat tables/waits.csv)"
}

an_incomplete_recording_says_so() {
  run 0 "$simtrack" export "$data/trace-version-1-cut-short.pftrace" -o cut
  assert_contains stderr warning
  assert_contains cut/caveats.csv unfinished,
  run 0 "$TOP_BUILDDIR/models/mesh" --packets 20 --perfetto-objects 4
  run 0 "$simtrack" export trace.pftrace -o sample
  assert_contains stderr 'a sample of the objects'
  assert_contains sample/caveats.csv sampled,
}

# refuses MESSAGE ARGUMENT...
refuses() {
  message=$1
  shift
  run 2 "$simtrack" export "$@"
  assert_contains stderr "$message"
  assert_lacks stderr .simtrack-
}

wrong_usage_names_its_cause_and_leaves_nothing() {
  touch file
  mkfifo fifo.db
  refuses 'needs a FILE and -o OUT' "$trace"
  for output in t.csv t.json -; do
    refuses 'give NAME.sqlite, or a folder' "$trace" -o "$output"
  done
  refuses "cannot make the folder 'file'" "$trace" -o file
  refuses "cannot write 'no/t.sqlite': No such file" "$trace" -o no/t.sqlite
  refuses 'must be a regular file' "$trace" -o fifo.db
  for output in tables t.sqlite; do
    refuses absent absent -o "$output"
    refuses 'is a summary' "$data/summary-v1.json" -o "$output"
    refuses "--export-from: 'soon'" "$trace" -o "$output" --from soon
    refuses 'must be later' "$trace" -o "$output" --from 9 --until 3
    refuses --export-filter-regex "$trace" -o "$output" --filter '('
    refuses --stats-from "$trace" -o "$output" --stats-from 3
  done
  assert_files fifo.db file
}

an_input_is_never_replaced() {
  cp "$trace" in.db
  cp "$trace" stays.csv
  refuses 'is also the input' in.db -o in.db
  refuses 'is also the input' stays.csv -o .
  cmp in.db "$trace"
  cmp stays.csv "$trace"
  assert_files in.db stays.csv
}

# Leaves an earlier export in `old` and old.sqlite.
export_earlier() {
  run 0 "$simtrack" export "$trace" -o old
  run 0 "$simtrack" export "$trace" -o old.sqlite
  before=$(cksum old.sqlite old/*)
}

assert_earlier_is_kept() {
  assert_equal "$(cksum old.sqlite old/*)" "$before"
  assert_equal "$(find . -name '.simtrack-*')" ''
}

a_full_disk_leaves_outputs_as_they_were() {
  export_earlier
  # The first fills the disk as it ends, and the second in mid-run.
  for count in 3000 200000; do
    seq "$count" | sed 's/.*/& INFO top: a message/' >in.log
    for output in old old.sqlite new new.sqlite; do
      (
        ulimit -f 16
        refuses 'cannot write' in.log -o "$output"
      )
      assert_contains stderr 'File too large'
    done
  done
  assert_earlier_is_kept
  assert_files in.log old old.sqlite
}

a_bad_line_does_not_replace_an_output() {
  export_earlier
  printf '%s\n' '1 INFO a: fine' '2 TRACE a enter #x' >in.log
  for output in old old.sqlite new; do
    run 1 "$simtrack" export in.log -o "$output"
    assert_contains stderr 'in.log:2: bad line'
  done
  assert_earlier_is_kept
  assert_contains new/messages.csv a,1,info,fine
  assert_contains new/caveats.csv damaged,
}

a_database_with_a_journal_is_not_replaced() {
  export_earlier
  echo pages >old.sqlite-wal
  refuses old.sqlite-wal "$data/trace-version-1.pftrace" -o old.sqlite
  assert_earlier_is_kept
}

a_second_export_replaces_only_the_tables() {
  export_earlier
  echo mine >old/notes.csv
  echo '5 INFO a: second' | run 0 "$simtrack" export - -o old
  assert_equal "$(sed 1d old/messages.csv; sed 1d old/stays.csv; cat old/notes.csv)" 'a,5,info,second
mine'
}

run_tests the_manuals_traffic_matrix_is_the_summarys the_manuals_address_has_the_stays_of_the_text_log \
  the_manuals_latency_by_core_is_the_summarys csv_files_hold_the_rows_of_the_database \
  parts_a_pipe_and_a_log_give_the_rows_of_the_trace files_of_gwr_are_read a_dump_is_read_with_its_map \
  an_incomplete_recording_says_so wrong_usage_names_its_cause_and_leaves_nothing an_input_is_never_replaced \
  a_full_disk_leaves_outputs_as_they_were a_bad_line_does_not_replace_an_output \
  a_database_with_a_journal_is_not_replaced a_second_export_replaces_only_the_tables
