#!/bin/sh
# What Perfetto finds in each model's trace agrees with what the model counted.
# shellcheck source=tests/models/common.sh
. "${TOP_SRCDIR:?run this with make check}/tests/models/common.sh"

STAYS="(SELECT *, extract_arg(arg_set_id, 'debug.bytes') AS bytes,
               extract_arg(arg_set_id, 'debug.from') AS sender, extract_arg(arg_set_id, 'debug.to') AS receiver
        FROM timeline WHERE path GLOB '*::objects')"
JOURNEYS="(SELECT object, name, bytes, sender, receiver, count(*) AS hops, sum(dur) AS inside,
                  max(ts + dur) - min(ts) AS latency, sum(path GLOB '*::link::objects') AS links
           FROM $STAYS GROUP BY object)"

the_mesh_has_a_journey_for_each_packet() {
  model mesh --perfetto
  packets=$(result 'packets delivered')
  assert_equal "$packets" 3200
  assert_perfetto trace.pftrace \
    "SELECT count(*), sum(bytes), printf('%.2f', avg(latency)), max(latency) FROM $JOURNEYS" \
    "$packets,$(result 'bytes delivered'),$(result 'mean latency'),$(result 'max latency')" \
    "SELECT count(*) FROM $JOURNEYS
     WHERE inside = latency AND links = 1 + abs(sender % 4 - receiver % 4) + abs(sender / 4 - receiver / 4)" \
    "$packets" \
    "SELECT count(*) FROM $STAYS
     WHERE path = printf('mesh::node_%d_%d::memory::objects', receiver % 4, receiver / 4) AND dur = 10" \
    "$packets" \
    "SELECT (SELECT count(object) FROM timeline) - count(*), sum(from_object != to_object OR from_ts > to_ts)
     FROM arrows" \
    "$packets,0" \
    "SELECT min(value), max(value) FROM samples WHERE path GLOB '*::buffer::occupancy'" 0,4 \
    "SELECT min(value), max(value) FROM samples WHERE path GLOB '*::credits'" 0,4 \
    "SELECT count(*) > 0 FROM timeline WHERE path GLOB '*::arbiter::blocked' AND name = 'no credit'" 1 \
    "SELECT sum(dur < 0), max(ts + dur) FROM timeline" "0,$(result cycles)"
}

the_mesh_opens_in_the_perfetto_ui() {
  require_perfetto
  require_program "${CHROMIUM:-chromium}"
  require_program npm
  model mesh --perfetto
  run 0 "$TOP_SRCDIR/tools/pfshot" trace.pftrace mesh.png
  assert_lacks stderr 'import errors'
  [ -s mesh.png ] || fail "there is no screenshot"
}

the_hot_spot_can_be_traced_by_its_alternative_name() {
  model mesh --packets 20 --hot-x 3 --hot-y 2 --perfetto-filter-regex '^hot_spot'
  assert_perfetto trace.pftrace "SELECT DISTINCT substr(path, 1, 14) FROM timeline" mesh::node_3_2
}

a_deadlocked_ring_ends_with_its_packets_and_waits_open() {
  model ring --perfetto
  stuck=$(($(result 'packets sent') - $(result 'packets delivered')))
  assert_perfetto trace.pftrace \
    "SELECT count(DISTINCT object), sum(dur < 0) FROM $STAYS" "$(result 'packets sent'),$stuck" \
    "SELECT name, count(*) FROM timeline WHERE path GLOB '*::through::*::blocked' AND dur < 0 GROUP BY 1 ORDER BY 1" \
    'buffer full,4
no credit,4
output busy,4' \
    "SELECT ts, name FROM timeline WHERE path = 'ring::log'" \
    "$(($(result cycles) + 200)),deadlock: $stuck packets have not moved for 200 cycles"
}

the_cpu_shows_every_instruction_and_request() {
  perfetto_allow_groups
  model cpu --perfetto --instructions 3000
  assert_perfetto trace.pftrace \
    "SELECT count(*) FROM track WHERE parent_id IS NULL AND name GLOB '*3*GHz*'" 1 \
    "SELECT count(DISTINCT extract_arg(arg_set_id, 'debug.number')), min(dur) > 0, max(depth)
     FROM timeline WHERE path = 'cpu::core1::rob::instructions'" 3000,1,0 \
    "SELECT DISTINCT name, dur FROM timeline WHERE path = 'cpu::core0::execute::alu' ORDER BY 1" 'add,1
branch,1
multiply,3' \
    "SELECT count(*), printf('%.2f', avg(dur)), max(dur) FROM timeline
     WHERE path = 'cpu::core0::execute::memory' AND name = 'load'" \
    "$(result 'core0 loads'),$(result 'core0 mean load latency'),$(result 'core0 max load latency')" \
    "SELECT count(*) FROM $JOURNEYS WHERE name = 'load' AND inside = latency" \
    $(($(result 'core0 loads') + $(result 'core1 loads'))) \
    "SELECT name FROM timeline WHERE path = 'cpu::core0::phase' ORDER BY ts" 'compute
stream
pointer chase' \
    "SELECT max(value) FROM samples WHERE path = 'cpu::core0::rob::occupancy'" 32 \
    "SELECT max(value) FROM samples WHERE path = 'cpu::l2::misses'" "$(result 'l2 misses')" \
    "SELECT count(*), min(dur), max(dur) FROM timeline WHERE path GLOB '*::commands' AND name IN ('read', 'write')" \
    "$(result 'dram accesses'),56,57" \
    "SELECT count(*) FROM timeline WHERE name = 'activate'" \
    $(($(result 'dram accesses') - $(result 'dram row hits'))) \
    "SELECT DISTINCT name FROM $STAYS WHERE extract_arg(arg_set_id, 'debug.parent') ORDER BY 1" 'prefetch
writeback'
}

run_tests the_mesh_has_a_journey_for_each_packet the_mesh_opens_in_the_perfetto_ui \
  the_hot_spot_can_be_traced_by_its_alternative_name a_deadlocked_ring_ends_with_its_packets_and_waits_open \
  the_cpu_shows_every_instruction_and_request
