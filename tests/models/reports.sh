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

run_tests the_mesh_blames_its_hot_spot_wherever_that_is with_a_fast_memory_the_link_to_it_is_to_blame \
  the_rings_deadlock_is_a_cycle_through_every_station a_cpu_with_one_bank_blames_that_bank
