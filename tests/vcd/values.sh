#!/bin/sh
# How a dump's values are read, and what damage and limits give.
# shellcheck disable=SC2016 # VCD's keywords start with $
. "${TOP_SRCDIR:?run this with make check}/tests/vcd/dumping.sh"

BEATS='[.kinds[] | .count, .lifetime.total]'

# Three beats, taken at 25, 35 and 65 after waits of 20, 0 and 10.
three_beats() {
  dump <<'END'
t.clk clock
t.valid 11110110
t.ready 00110010
t.data:4 1,1,1,10,0,11
END
}

# assert_lane ROWS: the channel's states, with their starts.
assert_lane() {
  run 0 "$simtrack" convert a.vcd --perfetto-file a.pftrace
  assert_perfetto a.pftrace \
    "SELECT group_concat(name || ' ' || ts, ' ') FROM (SELECT * FROM timeline WHERE path GLOB '*::handshake' ORDER BY ts)" "$1"
}

an_edge_samples_what_stood_before_it() {
  three_beats
  states='stalled 5 moving 25 idle 45 stalled 55 moving 65 idle 75'
  assert_lane "$states"
  # As a flip-flop would, each signal now changes with the edge before: ahead of the clock in the file.
  awk '/^#[1-9][0-9]*5$|^#5$/ { edge = $0; next } /^1c1$/ { next }
    /^#[1-9]/ { if (fall) print "1c1\n" fall "\n0c1"; print edge; fall = $0; getline; next } { print }
    END { print "1c1\n" fall "\n0c1\n" edge "\n1c1" }' a.vcd >moved
  mv moved a.vcd
  assert_lane "$states"
}

x_and_z_move_nothing_and_are_counted() {
  dump <<'END'
t.clk clock
t.valid x1z10
t.ready 1x11x
END
  assert_lane 'unknown 5 moving 35 idle 45'
  assert_contains stderr 'X or Z in a handshake moved nothing, 3 times'
  assert_report '[.kinds[].count]' '[1]'
}

a_reset_drops_what_is_in_flight() {
  dump <<'END'
t.clk clock
t.rst x00100
t.valid 111110
t.ready 100010
END
  assert_report '[.kinds[] | .count, .dropped]' '[2,1]'
  printf 't.clk clock\nt.rst 11\nt.valid 1\nt.ready 1\n' | dump
  assert_report .kinds '[]'
  assert_contains stderr 'never leaves reset'
}

short_values_are_extended_and_split_vectors_joined() {
  dump <<'END'
t.clk clock
t.a_valid 110
t.a_ready 1
t.a_data:72 x1,11
t.b_valid 100
t.b_ready 1
t.b_data[2] 1
t.b_data[1] 1
t.b_data[0] 0
END
  run 0 "$simtrack" convert a.vcd --perfetto-file a.pftrace
  assert_perfetto a.pftrace "SELECT path, extract_arg(arg_set_id, 'debug.data'), extract_arg(arg_set_id, 'debug.bits')
    FROM timeline WHERE name = 'beat' ORDER BY path, ts" 't::a::objects,[NULL],0xxxxxxxxxxxxxxxxxxx
t::a::objects,3,0x000000000000000003
t::b::objects,6,[NULL]'
}

a_pipe_reads_like_a_file() {
  three_beats
  assert_report "$BEATS" '[3,30]'
  assert_equal "$(cat <a.vcd | "$simtrack" report --json - 2>stderr | jq -c "$BEATS")" '[3,30]'
  printf '\0\0\0\0\0\0\0\1\111' >a.vcd
  assert_refused 'fst2vcd FILE | simtrack report -'
}

a_view_calls_no_picosecond_a_cycle() {
  three_beats
  sed -i s/1ns/1ps/ a.vcd
  run 0 "$simtrack" open a.vcd --save view.pftrace
  assert_perfetto view.pftrace "SELECT count(*) FROM slice WHERE name GLOB 'The mean beat takes 10 ticks *'" 1 \
    "SELECT count(*) FROM slice WHERE name GLOB '*cycle*'" 0
}

time_that_was_not_dumped_is_not_recorded() {
  printf 't.clk clock\nt.valid 1111111111\nt.ready 0\n' | dump
  sed -i '/^#30$/a $dumpoff xc1 xc2 xc3 $end
/^#35$/,/^#60$/{/^#60$/!d}
/^#60$/a $dumpon 0c1 1c2 0c3 $end' a.vcd
  assert_report '[.blame[].ticks]' '[55]'
  printf 't.clk clock\nt.valid 111\nt.ready 0\n' | dump
  sed -i 's/^#\(.\)$/#100\1/; s/^#\(..\)$/#10\1/' a.vcd
  assert_report '[.from, .until, .blame[].ticks]' '[1000,1025,20]'
}

a_cut_gives_what_precedes_it() {
  three_beats
  sed '/^b11 /,$d' a.vcd >whole-lines
  for end in b1 'b11 ' 'b11 c' '$comment never closed'; do
    { cat whole-lines && printf %s "$end"; } >a.vcd
    assert_report "[$BEATS, .caveats[].name]" '[[2,20],"unfinished"]'
  done
  head -n 4 whole-lines >a.vcd
  assert_refused 'a.vcd:4: the dump ends inside its header'
}

a_bad_line_is_named_and_what_precedes_it_is_kept() {
  three_beats
  mv a.vcd clean
  number=$(grep -n '^b11 ' clean | cut -d : -f 1)
  while IFS='|' read -r line message; do
    sed "${number}c $line" clean >a.vcd
    assert_report "[$BEATS, .caveats[].name]" '[[2,20],"damaged"]'
    assert_contains stderr "a.vcd:$number: bad line: $message"
    run 1 "$simtrack" verify a.vcd
  done <<'END'
b12 c4|'b12' is not a binary value
1c9|no $var has the code 'c9'
#7|time goes back from 50 to 7
#99999999999999999999|'#99999999999999999999' is not a time
r1.x c4|'r1.x' is not a real value
$var|'$var' has no place among the values
Note: hello|'Note:' is no time, value or keyword
END
}

each_limit_is_named() {
  printf 't.clk clock\nt.valid 1\nt.ready 1\nt.data:32768 1\n' | dump
  assert_report '[.kinds[].count]' '[1]'
  sed -i s/32768/32769/ a.vcd
  assert_refused 't.data has more than the limit of 32768 bits'
  echo "$(seq -s . 91).clk clock" | dump
  assert_refused 'past the limit of 90 levels'
  three_beats
  head -c 1048577 /dev/zero | tr '\0' 1 >>a.vcd
  assert_refused 'longer than the limit of 1048576 bytes'
}

run_tests an_edge_samples_what_stood_before_it x_and_z_move_nothing_and_are_counted a_reset_drops_what_is_in_flight \
  short_values_are_extended_and_split_vectors_joined a_pipe_reads_like_a_file time_that_was_not_dumped_is_not_recorded \
  a_view_calls_no_picosecond_a_cycle \
  a_cut_gives_what_precedes_it a_bad_line_is_named_and_what_precedes_it_is_kept each_limit_is_named
