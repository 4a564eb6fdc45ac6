#!/bin/sh
# The models' wait chains lead to the true cause, and so move when the cause does.
# shellcheck source=tests/models/common.sh
. "${TOP_SRCDIR:?run this with make check}/tests/models/common.sh"

# most_blamed MODEL FLAG...
most_blamed() {
  model "$@" --stats-file stats.json
  jq -r '.blame[0].path' stats.json
}

the_mesh_blames_its_hot_spot_wherever_that_is() {
  require_program jq
  assert_equal "$(most_blamed mesh)" mesh::node_1_1::memory
  assert_equal "$(result 'hot spot')" mesh::node_1_1::memory
  assert_equal "$(most_blamed mesh --hot-x 3 --hot-y 0 --seed 2)" mesh::node_3_0::memory
  assert_equal "$(jq -c .deadlock stats.json)" '[]'
}

with_a_fast_memory_the_link_to_it_is_to_blame() {
  require_program jq
  assert_equal "$(most_blamed mesh --service 1 --hot-percent 100 --interval 8)" \
    mesh::node_1_1::router::local::arbiter
}

the_rings_deadlock_is_a_cycle_through_every_station() {
  require_program jq
  model ring --stats-file stats.json
  assert_equal "$(jq -r '.deadlock | sort[]' stats.json)" \
    "$(for station in 0 1 2 3; do printf "ring::station$station::router::through::%s\n" arbiter buffer link; done)"
  model ring --bubble --stats-file stats.json
  assert_equal "$(jq -c .deadlock stats.json)" '[]'
}

a_cpu_with_one_bank_blames_that_bank() {
  require_program jq
  assert_equal "$(most_blamed cpu --banks 1)" cpu::dram::bank0
  assert_equal "$(jq -c .deadlock stats.json)" '[]'
}

a_replay_of_each_model_gives_its_live_summary() {
  for name in mesh ring cpu; do
    model "$name" --perfetto --stats-file live.json --stats-from 50
    "$TOP_BUILDDIR/simtrack" report trace.pftrace --stats-from 50 --json | cmp - live.json
  done
}

diff_ranks_a_faster_memory_above_its_thousands_of_effects() {
  model mesh --stats-file slow.json
  model mesh --stats-file fast.json --service 6
  run 1 "$TOP_BUILDDIR/simtrack" diff slow.json fast.json --limit 3
  assert_contains stdout 'Metadata: service is 10 in A and 6 in B.'
  assert_equal "$(awk '/%/ {print $(NF - 1), $NF}' stdout)" 'mesh::node_1_1::memory blame.ticks
write kinds.lifetime.p99
read kinds.lifetime.p99'
}

a_tick_of_a_clock_is_called_a_cycle() {
  model cpu --instructions 100 --stats
  assert_contains stdout 'a tick is a cycle at 3GHz.'
}

# Runs each `$` line of the page, and looks for the lines shown under it in what it prints.
the_manuals_walk_shows_real_output() {
  ln -s "$TOP_BUILDDIR/models" models
  sed -n 's/^    //p' "$TOP_SRCDIR/docs/questions.md" | grep -vxF ... >walk
  [ "$(grep -c '^\$ ' walk)" -ge 10 ]
  while IFS= read -r line; do
    case $line in
      '$ '*) PATH=$TOP_BUILDDIR:$PATH sh -c "${line#??}" >printed </dev/null || [ $? -eq 1 ] ;;
      *) grep -qxF -e "$line" printed || fail "docs/questions.md shows a line that is not printed: $line" ;;
    esac
  done <walk
}

run_tests the_mesh_blames_its_hot_spot_wherever_that_is with_a_fast_memory_the_link_to_it_is_to_blame \
  the_rings_deadlock_is_a_cycle_through_every_station a_cpu_with_one_bank_blames_that_bank \
  a_replay_of_each_model_gives_its_live_summary diff_ranks_a_faster_memory_above_its_thousands_of_effects \
  a_tick_of_a_clock_is_called_a_cycle the_manuals_walk_shows_real_output
