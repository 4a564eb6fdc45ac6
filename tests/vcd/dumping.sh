# shellcheck shell=sh
# What the tests of dumps share.
. "${TOP_SRCDIR:?run this with make check}/tests/support/support.sh"

simtrack=$TOP_BUILDDIR/simtrack

# Writes a.vcd from lines of NAME[:WIDTH] WAVE. A wave is `clock`, or a digit for each cycle, or values with commas
# between them; its last value stays. =OTHER shares an earlier signal. Cycle n starts at 10n and has its edge at 10n + 5.
dump() {
  awk '{
    width = split($1, part, ":") > 1 ? part[2] : 1
    depth = split(part[1], scope, ".")
    name = scope[depth]
    sub(/\[/, " [", name)
    code = code_of[part[1]] = $2 ~ /^=/ ? code_of[substr($2, 2)] : "c" NR
    for (i = 1; i < depth; i++) print "$scope module", scope[i], "$end"
    print "$var", $3 ? $3 : "wire", width, code, name, "$end"
    for (i = 1; i < depth; i++) print "$upscope $end"
    if ($2 == "clock") {
      low = low "0" code "\n"
      high = high "1" code "\n"
    } else if ($2 !~ /^=/) {
      count = width > 1 ? split($2, value, ",") : length($2)
      for (i = 1; i <= count; i++) at[i] = at[i] (width > 1 ? "b" value[i] " " : substr($2, i, 1)) code "\n"
      if (count > cycles) cycles = count
    }
  }
  BEGIN { print "$timescale 1ns $end" }
  END {
    print "$enddefinitions $end"
    for (i = 1; i <= cycles; i++) printf "#%d\n%s%s#%d\n%s", 10 * i - 10, low, at[i], 10 * i - 5, high
  }' >a.vcd
}

# assert_found LINES [FLAG...]: what the reader says that it watches in a.vcd.
assert_found() {
  wanted=$1
  shift
  run 0 "$simtrack" report a.vcd "$@"
  assert_equal "$(sed -n 's/^simtrack:   //p' stderr)" "$wanted"
}

# assert_report FILTER RESULT [FLAG...]: of the JSON summary of a.vcd.
assert_report() {
  filter=$1 wanted=$2
  shift 2
  run 0 "$simtrack" report --json a.vcd "$@"
  assert_equal "$(jq -c "$filter" stdout)" "$wanted"
}

# assert_refused TEXT [FLAG...]
assert_refused() {
  wanted=$1
  shift
  run 2 "$simtrack" report a.vcd "$@"
  assert_contains stderr "$wanted"
}
