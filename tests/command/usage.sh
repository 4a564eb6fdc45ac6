#!/bin/sh
# Help, wrong usage and progress.
. "${TOP_SRCDIR:?run this with make check}/tests/support/support.sh"

simtrack=$TOP_BUILDDIR/simtrack
trace=$TOP_SRCDIR/tests/data/trace-version-1.pftrace

every_subcommand_has_help() {
  run 0 "$simtrack" --help
  names=$(awk '/^  [a-z]/ { print $1 }' stdout | xargs)
  assert_equal "$names" 'verify convert export merge report diff compare open attach overhead'
  for name in $names; do
    run 0 "$simtrack" "$name" --help
    assert_contains stdout "simtrack $name "
    "$simtrack" help "$name" | cmp - stdout
    run 2 "$simtrack" "$name" --no-such-flag
    assert_contains stderr '--no-such-flag'
    [ "$name" != attach ] || continue
    run 2 "$simtrack" "$name"
    assert_contains stderr "$name"
  done
  run 0 "$simtrack" convert --help
  assert_contains stdout '--B-filter REGEX=LEVEL'
  run 0 "$simtrack" --version
  grep -qx 'simtrack [0-9]*\.[0-9]*\.[0-9]*' stdout
}

wrong_usage_says_what_to_do() {
  run 2 "$simtrack"
  assert_contains stderr 'Usage: simtrack SUBCOMMAND'
  run 2 "$simtrack" transmogrify
  assert_contains stderr "there is no subcommand 'transmogrify'"
  run 2 "$simtrack" convert "$trace"
  assert_contains stderr 'no backend is on'
  run 2 "$simtrack" convert "$trace" --text-filter '(=info'
  assert_contains stderr '--text-filter'
}

a_file_may_be_named_like_a_flag() {
  cp "$trace" ./--perfetto
  run 0 "$simtrack" convert --text -- --perfetto
  assert_contains stdout 'WARN top::fifo: 2 of 4'
}

the_environment_is_ignored() {
  run 0 env SIMTRACK='--perfetto --text-level off' "$simtrack" convert "$trace" --text
  assert_contains stdout 'WARN top::fifo: 2 of 4'
  [ ! -e trace.pftrace ]
}

# The pause in the input makes it long work on any machine.
long_work_shows_progress_only_on_a_terminal() {
  require_program script
  yes '1 TRACE a enter' | head -n 100000 >in.log
  for subcommand in 'convert --null' verify; do
    slow="{ cat in.log; until [ -e go ]; do sleep 0.1; cat in.log; done; } | '$simtrack' $subcommand -"
    rm -f go screen
    script --quiet --flush --return --command "$slow" screen </dev/null >/dev/null &
    for _ in $(seq 600); do
      ! grep -qs '[0-9] events' screen || break
      sleep 0.1
    done
    touch go
    wait $!
    assert_contains screen "$(printf ' events\r\r\033[K')"
  done
  { cat in.log && sleep 0.7 && cat in.log; } | run 0 "$simtrack" convert - --null
  assert_equal "$(cat stderr)" ''
}

run_tests every_subcommand_has_help wrong_usage_says_what_to_do a_file_may_be_named_like_a_flag \
  the_environment_is_ignored long_work_shows_progress_only_on_a_terminal
