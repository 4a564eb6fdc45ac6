#!/bin/sh
# `simtrack diff` with replicates, and its account of a change in latency.
. "${TOP_SRCDIR:?run this with make check}/tests/compare/common.sh"

# side NAME FIRST_SEED 'TICKS...' [KEY=VALUE]...: a toy run for each, with seeds that count up.
side() {
  side_name=$1 side_seed=$2 side_ticks=$3
  shift 3
  rm -f "$side_name"?.log
  for ticks in $side_ticks; do
    toy "$side_name$side_seed.log" "$ticks" seed="$side_seed" "$@"
    side_seed=$((side_seed + 1))
  done
}

# gate STATUS FLAG...
gate() {
  gate_status=$1
  shift
  run "$gate_status" "$simtrack" diff a?.log --vs b?.log "$@"
}

two_sets_of_the_meshs_seeds_pass_where_two_seeds_do_not() {
  for seed in 0 1 2 3 4; do
    model "a$seed.json" mesh --seed "$seed"
    model "b$seed.json" mesh --seed "1$seed"
    model "slow$seed.json" mesh --seed "1$seed" --service 11
  done
  run 1 "$simtrack" diff a0.json b0.json --threshold 5
  says 'give several runs a side: A... --vs B...'
  run 0 "$simtrack" diff a?.json --vs b?.json --threshold 5
  says 'all within the noise or the threshold.'
  run 1 "$simtrack" diff --threshold 5 a?.json --vs slow?.json --limit 0
  says 'Metadata: service is 10 in A and 11 in B.'
  grep -q '10  *11  *+10.0% .* mesh::node_1_1::memory  entities.residence.mean' stdout
}

a_change_must_exceed_both_the_noise_and_the_threshold() {
  side a 0 '89 90 91 90 90'
  side b 5 '99 100 101 100 100'
  gate 1 --threshold +9 --figure lifetime.mean
  says '100 110 +10.0%'
  gate 0 --threshold +11 --figure lifetime.mean
  gate 0 --threshold=-1 --figure lifetime.mean
  side a 0 '70 90 110 80 100'
  side b 5 '120 80 100 110 90'
  gate 0 --threshold 5
  says 'Too noisy to hold to the threshold'
  says '100 110 +10.0%'
}

equal_seeds_are_paired() {
  side a 0 '70 90 110 80 100'
  side b 0 '80 101 120 89 110'
  gate 1 --threshold 5
  says 'Means of 5 runs in A and 5 in B, paired by seed.'
  run 1 "$simtrack" diff a?.log --vs b4.log b0.log b3.log b1.log b2.log --threshold 5
  side b 0 '70 90 110 80 100'
  gate 0
  says 'The figures are equal.'
}

an_erratic_side_cannot_hide_in_its_own_noise() {
  side a 0 '29 30 31 30 30'
  side b 5 '35 40 90 45 900'
  gate 1 --threshold +5
}

one_run_is_held_against_the_baselines_noise() {
  side a 0 '88 90 92 89 91'
  side b 5 93
  gate 0
  says 'Figures that were not judged, as fewer than 3 runs of a side have them'
  side b 5 120
  gate 1
  gate 1 --filter queue --figure residence.mean
}

a_node_that_some_seeds_lack_is_noise_and_one_that_a_side_lacks_is_not() {
  side a 0 '10 10 10'
  side b 5 '10 10 10'
  toy b5.log 10 seed=5 event='top::spare enter'
  gate 0 --threshold 5
  side b 5 '10 10 10' event='top::spare enter'
  gate 1 --threshold 5
  says 'absent present - top::spare entities'
}

a_capacity_a_unit_or_a_lost_figure_is_never_noise() {
  side a 0 '10 11 12' event='top::queue capacity 4'
  side b 5 '10 11 12' event='top::queue capacity 5'
  gate 1 --threshold 5
  says '4 5 +25.0%'
  side b 5 '10 11 12' event='top::queue capacity 4 bytes'
  gate 1 --threshold 5
  says 'objects became bytes'
  sed -i 's/finish #/drop #/' b?.log
  gate 1 --figure lifetime.mean --threshold +5
  says 'present absent - kind read kinds.lifetime.mean'
}

a_run_that_went_wrong_fails_the_gate_and_is_not_averaged() {
  side a 0 '10 11 12 11'
  side b 5 '10 11 12'
  toy b8.log 900 seed=8 event='x block on=y' event='y block on=x'
  gate 1 --figure lifetime.mean --threshold 1000
  says 'Runs that are deadlocked: 0 of 4 in A, and 1 of 4 in B. Left out of B, as deadlocked: b8.log'
  says 'Means of 4 runs in A and 3 in B. The figures are equal. The sides still differ'
  toy b8.log 11 seed=8 end=
  gate 1 --threshold 1000
  says 'Runs that are cut short: 0 of 4 in A, and 1 of 4 in B.'
  toy a3.log 900 seed=3 end=
  gate 0 --threshold 5
  says 'Left out of A, as cut short: a3.log'
  refuses 'too few runs went well' diff a0.log a3.log --vs b5.log b8.log
  side b 5 '10 11 12' end=
  gate 1
  says 'Too few runs are left'
  side a 0 '10 11 12' end=
  gate 0
  says 'Note on A, in 3 of 3 runs: The run is unfinished'
}

a_side_must_be_one_configuration() {
  side a 0 '10 11 12' load=1
  side b 5 '10 11 12' load=1 unit=2ns
  gate 1 --threshold 1000
  says 'A tick is 1ns in A but 2ns in B.'
  toy b7.log 12 seed=7 load=1
  refuses "(tick) is 2ns in 'b5.log' but 1ns in 'b7.log'" diff a?.log --vs b?.log
  side b 5 '10 11 12' load=1
  toy b7.log 12 seed=7 load=2 date=today
  refuses "the runs of B are no replicates: load is 1 in 'b5.log' but 2 in 'b7.log'" diff a?.log --vs b?.log
  gate 0 --ignore load
  toy b7.log 12 seed=7 load=1 end='# simtrack end caveats=filtered'
  refuses "only one of 'b5.log' and 'b7.log' is filtered" diff a?.log --vs b?.log
  toy b7.log 12 seed=6 load=1
  refuses "'b6.log' and 'b7.log' have the same seed" diff a?.log --vs b?.log
  refuses 'have the same seed' diff a?.log --vs b6.log b7.log
}

wrong_usage_is_named() {
  side a 0 '10 11 12'
  refuses 'or --vs between' diff a?.log
  refuses '--vs goes once' diff a?.log --vs
  refuses '--vs goes once' diff --vs a?.log
  refuses '--vs goes once' diff a0.log --vs a1.log --vs a2.log
  refuses 'is given twice' diff a0.log a0.log --vs a1.log
  refuses 'missing.log' diff a?.log --vs missing.log
  refuses 'match no figure' diff a?.log --vs a0.log --figure p999
  refuses 'leaves nothing' diff a?.log --vs a0.log --stats-from 1s
  refuses "no run has the metadata 'lod'" diff a?.log --vs a0.log --ignore lod
  run 0 "$simtrack" diff a0.log --vs a0.log
  says 'The runs are equal.'
}

a_change_in_latency_is_traced_to_its_place() {
  toy a.log 30
  toy b.log 55
  run 1 "$simtrack" diff a.log b.log
  says 'read changed, in ticks: A B change 30.0 55.0 +25.0 top::queue 10.0 10.0 +0.0 elsewhere 40.0 65.0 +25.0 in all'
  sed 's/top::queue move/top::detour move/' b.log >c.log
  run 1 "$simtrack" diff a.log c.log
  says '0.0 55.0 +55.0 top::detour 30.0 0.0 -30.0 top::queue'
  grep -v 'top::queue' b.log >d.log
  run 1 "$simtrack" diff a.log d.log
  says '0.0 55.0 +55.0 in no entity'
  run 1 "$simtrack" diff a.log b.log --figure p99
  assert_lacks stdout 'Where the mean'
}

a_summary_with_no_breakdown_gets_no_account() {
  toy new.log 30
  run 1 "$simtrack" diff "$TOP_SRCDIR/tests/data/summary-v1.json" new.log --figure lifetime.mean
  says 'kinds.lifetime.mean'
  assert_lacks stdout 'Where the mean'
}

run_tests two_sets_of_the_meshs_seeds_pass_where_two_seeds_do_not \
  a_change_must_exceed_both_the_noise_and_the_threshold equal_seeds_are_paired \
  an_erratic_side_cannot_hide_in_its_own_noise one_run_is_held_against_the_baselines_noise \
  a_node_that_some_seeds_lack_is_noise_and_one_that_a_side_lacks_is_not \
  a_capacity_a_unit_or_a_lost_figure_is_never_noise a_run_that_went_wrong_fails_the_gate_and_is_not_averaged \
  a_side_must_be_one_configuration wrong_usage_is_named a_change_in_latency_is_traced_to_its_place \
  a_summary_with_no_breakdown_gets_no_account
