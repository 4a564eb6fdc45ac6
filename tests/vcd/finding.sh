#!/bin/sh
# What is watched in a dump: by the names in it, and by a map.
. "${TOP_SRCDIR:?run this with make check}/tests/vcd/dumping.sh"

pairs_are_found_by_their_usual_names() {
  dump <<'END'
t.clk clock
t.a_valid 1
t.a_ready 1
t.B_VLD 1
t.B_RDY 1
t.cValid 1
t.cReady 1
t.d_valid_i 1
t.d_ready_o 1
t.i_e_valid 1
t.o_e_ready 1
t.f_tvalid 1
t.f_tready 1
t.invalid 1
t.already 1
t.lone_valid 1
END
  run 0 "$simtrack" report a.vcd
  assert_equal "$(sed -n 's/^simtrack:   \([a-z]* [^ ]*\).*/\1/p' stderr | paste -s -d ,)" \
    'channel t.B,channel t.a,channel t.c,channel t.d,channel t.e,stream t.f'
}

chain() {
  dump <<'END'
t.clk clock
t.rst_n 01
t.v 0111111
t.r 0000001
t.source.out_valid =t.v
t.source.out_ready =t.r
t.core.in_valid =t.v
t.core.in_ready =t.r
t.core.sink.in_valid =t.v
t.core.sink.in_ready =t.r
END
}

ends_are_the_innermost_scopes_that_share_the_signals() {
  chain
  assert_found 'channel t.core.sink.in from=t.source to=t.core.sink clock=t.clk reset=!t.rst_n'
  assert_report '.blame' '[{"path":"t::core::sink","ticks":50}]'
}

without_telling_names_the_one_with_a_reg_sends() {
  dump <<'END'
t.clk clock
t.a.valid 1 wire
t.a.ready 001 wire
t.b.valid =t.a.valid reg
t.b.ready =t.a.ready wire
END
  assert_report '.blame' '[{"path":"t::a","ticks":20}]'
}

each_side_gets_its_own_clock_and_reset() {
  dump <<'END'
t.s_clk clock
t.m_clk clock
t.s_rst 0
t.m_aresetn 1
t.s_axis_tvalid 1
t.s_axis_tready 1
t.m_axis_tvalid 1
t.m_axis_tready 1
END
  run 0 "$simtrack" report a.vcd
  assert_equal "$(sed -n 's/^simtrack:   stream \([^ ]*\).* clock=/\1 /p' stderr)" 't.m_axis t.m_clk reset=!t.m_aresetn
t.s_axis t.s_clk reset=t.s_rst'
}

a_dump_with_no_channel_says_what_to_do() {
  printf 't.clk clock\nt.count:2 0,1\n' | dump
  assert_refused 'a.vcd has no valid/ready pair or AXI port'
  assert_contains stderr --map
  printf 't.valid 1\nt.ready 1\n' | dump
  assert_refused 'left out, for want of a clock='
}

unusual() {
  dump <<'END'
t.clk clock
t.req 0111100
t.busy 0110000
t.full 0001000
t.addr:8 0,10100100,10100100,10100100,11111000
t.state:2 0,1,10
t.wide:60 0,100000000000000000000000000000000000000000000000000000000001
END
}

a_map_adds_what_was_not_found() {
  unusual
  cat >a.map <<'END'
# A comment, and an empty line

channel t.requests valid=req ready=!busy data=addr[7:2] from=fetch to=cache  # another
fifo t.queue push=req&!busy&!full pop=state[1]&!req depth=4
show state|wide
END
  run 0 "$simtrack" convert a.vcd --map a.map --perfetto-file a.pftrace
  assert_perfetto a.pftrace \
    "SELECT path, ts, dur, extract_arg(arg_set_id, 'debug.data') FROM timeline WHERE path GLOB '*::objects' ORDER BY ts, path" \
    't::requests::objects,15,20,41
t::queue::objects,45,10,[NULL]
t::requests::objects,45,0,62' \
    "SELECT ts, dur FROM timeline WHERE path = 't::fetch::blocked'" 15,20 \
    "SELECT ts, value FROM samples WHERE path = 't::state' ORDER BY ts" '0,0
10,1
20,2' \
    "SELECT name FROM timeline WHERE path = 't::wide' AND ts = 10" 0x800000000000001
}

a_map_amends_or_ignores_what_was_found() {
  chain
  echo 'channel t.core.sink.in to=t.core reset=' >a.map
  assert_found 'channel t.core.sink.in from=t.source to=t.core clock=t.clk' --map a.map
  echo 'ignore sink' >a.map
  assert_refused 'has no valid/ready pair' --map a.map
}

what_is_printed_serves_as_a_map() {
  chain
  run 0 "$simtrack" report a.vcd
  grep -v 'To see it' stdout >found
  sed -n 's/^simtrack:   //p' stderr >a.map
  run 0 "$simtrack" report a.vcd --map a.map
  assert_equal "$(grep -v 'To see it' stdout)" "$(cat found)"
}

one_port_is_taken_from_vectors_that_pack_several() {
  dump <<'END'
t.clk clock
t.m_arvalid:2 10,00
t.m_arready:2 11
t.m_araddr:8 01110001
t.m_rvalid:2 00,00,00,10,00
t.m_rready:2 11
END
  echo 'axi t.second signals=m_' >a.map
  assert_refused 'm_arvalid holds 2 ports; choose one, as in m_[0]' --map a.map
  echo 'axi t.second signals=m_[1]' >a.map
  assert_report '.slowest[] | [.kind, .ticks, (.args[] | select(.name == "address").text)]' '["read",30,"0x7"]' --map a.map
}

a_mistake_in_a_map_is_named_with_its_line() {
  unusual
  while IFS='|' read -r line message; do
    printf '# first\n%s\n' "$line" >a.map
    assert_refused "a.map:2: $message" --map a.map
  done <<'END'
watch t.req|a line starts with axi, stream, channel, fifo, show, ignore or inside, and not 'watch'
channel|channel needs a name
channel t.c|no channel called t.c was found
channel t.c valid = req|'valid' is not KEY=VALUE
channel t.c valid=rq|the dump has no signal called 'rq'
channel t.c valid=addr|valid is one bit, and addr has 8
channel t.c valid=req data=addr[8:0]|addr[8:0] lies outside its signal
channel t.c valid=req&addr|! and & take single bits, and addr has 8
channel t.c valid=req colour=red|channel has no setting or signal called 'colour'
fifo t.q push=req|a fifo needs push= and pop=
axi t.p arvalid=req|t.p needs signals=PREFIX
show nothing|no signal matches 'nothing'
show (|Error while compiling
inside t.nowhere|the dump has no scope called 't.nowhere'
END
  assert_refused absent.map --map absent.map
}

files_saved_on_windows_read_the_same() {
  unusual
  echo 'channel t.requests valid=req ready=!busy to=cache' >a.map
  run 0 "$simtrack" report a.vcd --map a.map
  mv stdout clean
  for file in a.vcd a.map; do
    { printf '\357\273\277' && sed 's/$/\r/' "$file"; } >saved
    mv saved "$file"
  done
  run 0 "$simtrack" report a.vcd --map a.map
  assert_equal "$(cat stdout)" "$(cat clean)"
}

run_tests pairs_are_found_by_their_usual_names ends_are_the_innermost_scopes_that_share_the_signals \
  without_telling_names_the_one_with_a_reg_sends each_side_gets_its_own_clock_and_reset \
  a_dump_with_no_channel_says_what_to_do a_map_adds_what_was_not_found a_map_amends_or_ignores_what_was_found \
  what_is_printed_serves_as_a_map one_port_is_taken_from_vectors_that_pack_several \
  a_mistake_in_a_map_is_named_with_its_line files_saved_on_windows_read_the_same
