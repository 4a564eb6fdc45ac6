# shellcheck shell=sh
# What the tests of the Python module share.
. "${TOP_SRCDIR:?run this with make check}/tests/support/support.sh"

here=$TOP_SRCDIR/tests/python
export PYTHONPATH="$TOP_BUILDDIR/python" PYTHONDONTWRITEBYTECODE=1
if environment=$("$TOP_SRCDIR/tools/python-env" --installed); then
  PATH=$environment/bin:$PATH
fi

# A sanitized library needs its runtime loaded first. Python itself does not free all that it holds.
sanitizer=$(ldd "$TOP_BUILDDIR/.libs/libsimtrack.so" | awk '/libasan/ { print $3 }')
python() {
  LD_PRELOAD=$sanitizer ASAN_OPTIONS=detect_leaks=0 PYTHONMALLOC=malloc python3 "$@"
}

require_module() {
  require_program python3
  python3 -c "import $1" 2>/dev/null || skip_for_lack_of "Python's $1"
}

# play STATUS FILE CASE: runs one function of a file in this folder.
play() {
  require_program python3
  run "$1" python "$here/$2.py" "$3"
}

# assert_summary FILE FILTER EXPECTED: a query of the summary of a recording.
assert_summary() {
  require_program jq
  assert_equal "$("$TOP_BUILDDIR/simtrack" report --json "$1" | jq -c "$2")" "$3"
}
