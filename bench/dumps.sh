#!/bin/sh
# usage: dumps.sh SIMTRACK [TRANSACTIONS [RUNS]]
# Times the reading of Icarus's dump of examples/axi, beside GTKWave's vcd2fst, at two lengths.
set -eu
simtrack=$(realpath "${1:?usage: dumps.sh SIMTRACK [TRANSACTIONS [RUNS]]}") longest=${2:-100000} runs=${3:-5}
example=$(realpath "$(dirname "$0")/../examples/axi")
folder=$(mktemp -d "$PWD/bench-XXXXXX")
trap 'rm -rf "$folder"' EXIT
cd "$folder"
unset SIMTRACK

# measure NAME COMMAND...
measure() {
  name=$1
  shift
  env time -a -o "$name.times" -f '%e %U %S %M' "$@" >"$name.out" 2>errors || {
    cat errors >&2
    exit 1
  }
}

# median NAME AWK_EXPRESSION
median() {
  awk "{ print $2 }" "$1.times" | sort -n | sed -n "$(((runs + 1) / 2))p"
}

echo '| Dump, MB | Case | Wall s | CPU s | MiB |'
echo '|--:|---|--:|--:|--:|'
for count in $((longest / 10)) "$longest"; do
  echo "module longer; defparam bench.cpu.COUNT = $count; endmodule" >longer.sv
  iverilog -g2012 -o bench "$example/system.sv" "$example/bench.sv" longer.sv
  vvp -n bench +latency=2 >/dev/null
  rm -f ./*.times
  for _ in $(seq "$runs"); do
    measure vcd2fst vcd2fst bench.vcd bench.fst
    measure verify "$simtrack" verify bench.vcd
    measure report "$simtrack" report --json bench.vcd
  done
  [ "$(jq -c '[.kinds[].count] | unique' report.out)" = "[$count]" ] || {
    echo "dumps.sh: the report does not have $count transactions of each kind" >&2
    exit 1
  }
  for name in vcd2fst verify report; do
    # shellcheck disable=SC2016 # awk's fields
    echo "| $(($(wc -c <bench.vcd) / 1000000)) | \`$name\` | $(median $name '$1') | $(median $name '$2 + $3') |" \
      "$(median $name 'int($4 / 1024)') |"
  done
done
