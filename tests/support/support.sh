# shellcheck shell=sh
# What end-to-end tests share. A test script reads:
#
#   . "${TOP_SRCDIR:?run this with make check}/tests/support/support.sh"
#   a_promise() { run 0 "$TOP_BUILDDIR/program" --flag; assert_contains stdout 'done'; }
#   run_tests a_promise another_promise
#
# Each function runs under `set -eu` in an empty folder of its own.
# ONLY=PATTERN picks tests; KEEP=1 keeps their folders.

AUTOMAKE_SKIP=77
perfetto_groups=

fail() {
  printf '%s\n' "$*" >&2
  exit 1
}

# Skips the test and says what is missing. With CI=true it fails instead.
skip_for_lack_of() {
  [ "${CI:-}" != true ] || fail "$1 is missing, and CI skips nothing"
  echo "SKIPPED: $1 is missing; ./dev test installs it" >&2
  exit $AUTOMAKE_SKIP
}

require_program() {
  command -v "$1" >/dev/null || skip_for_lack_of "$1"
}

# run STATUS COMMAND...: leaves its output in the files stdout and stderr, and fails on another status.
run() {
  run_wanted=$1
  shift
  run_status=0
  "$@" >stdout 2>stderr || run_status=$?
  [ $run_status -eq "$run_wanted" ] ||
    fail "exit status $run_status, expected $run_wanted: $*
$(tail -n 40 stdout stderr)"
}

# assert_equal FOUND EXPECTED
assert_equal() {
  [ "$1" = "$2" ] || fail "--- expected
$2
--- found
$1"
}

# assert_contains FILE TEXT, assert_lacks FILE TEXT: the text is literal.
assert_contains() {
  grep -qF -e "$2" "$1" || fail "expected \"$2\" in $1:
$(head -n 60 "$1")"
}

assert_lacks() {
  [ -f "$1" ] || fail "$1 does not exist"
  ! grep -F -e "$2" "$1" >&2 || fail "expected no \"$2\" in $1"
}

# ---- The real Perfetto. A load takes about a second, so ask many things at once. Each call fails unless
# the trace loads with no error or loss. Rows are CSV with no header. Queries may use the views in
# views.sql: tracks, timeline (slices), notices, samples and arrows.

# Call this first in a test that uses $(perfetto_query ...): a skip cannot leave a substitution.
require_perfetto() {
  [ -n "${perfetto_found:-}" ] || "$TOP_SRCDIR/tools/pfquery" --available ||
    skip_for_lack_of "the Perfetto engine"
  perfetto_found=yes
}

# v47 counts a group as an unknown field. This lets that pass, until the test ends.
perfetto_allow_groups() {
  perfetto_groups=yes
}

# perfetto_query TRACE SQL...: prints the results, with a blank line between them.
perfetto_query() {
  require_perfetto
  "$TOP_SRCDIR/tools/pfquery" --check ${perfetto_groups:+--allow unknown_extension_fields} --no-header \
    -f "$TOP_SRCDIR/tests/support/views.sql" "$@" || fail "Perfetto's verdict on $1 is above"
}

# assert_perfetto TRACE [SQL ROWS]...
assert_perfetto() {
  perfetto_trace=$1
  shift
  [ $(($# % 2)) -eq 0 ] || fail "assert_perfetto takes pairs of a query and its rows"
  perfetto_pairs=$(($# / 2))
  while [ $perfetto_pairs -gt 0 ]; do
    set -- "$@" "$1" --expect "$2"
    shift 2
    perfetto_pairs=$((perfetto_pairs - 1))
  done
  perfetto_query "$perfetto_trace" "$@"
}

assert_loads_cleanly() {
  assert_perfetto "$1"
}

# run_tests FUNCTION...: reports as cmocka does, and exits.
run_tests() {
  set +e
  tests_status=0
  for test_name; do
    # shellcheck disable=SC2254 # ONLY is a pattern
    case $test_name in ${ONLY:-*}) ;; *) continue ;; esac
    echo "[ RUN      ] $test_name"
    test_folder=$(mktemp -d "${TMPDIR:-/tmp}/simtrack-test-XXXXXX") || exit 1
    # Not part of a condition, where the shell would ignore set -e.
    (
      set -eu
      cd "$test_folder"
      "$test_name"
    )
    case $? in
      0) echo "[       OK ] $test_name" ;;
      "$AUTOMAKE_SKIP")
        echo "[  SKIPPED ] $test_name"
        [ $tests_status -ne 0 ] || tests_status=$AUTOMAKE_SKIP
        ;;
      *)
        echo "[  FAILED  ] $test_name"
        tests_status=1
        ;;
    esac
    if [ -n "${KEEP:-}" ]; then
      echo "kept $test_folder"
    else
      chmod -R u+w "$test_folder"
      rm -rf "$test_folder"
    fi
  done
  exit $tests_status
}
