# shellcheck shell=sh
# What the tests of sweeps and replicates share.
. "${TOP_SRCDIR:?run this with make check}/tests/support/support.sh"

simtrack=$TOP_BUILDDIR/simtrack

# toy FILE TICKS [KEY=VALUE]...: writes the log of a run in which 40 reads each spend TICKS in top::queue and
# then 10 in top::bank. These keys are no metadata:
#   unit=UNIT      of a tick, in place of 1ns
#   culprit=PATH   top::source waits for this
#   event=LINE     one more event at the end, without its tick and level
#   end=LINE       in place of the end line
toy() {
  toy_file=$1 toy_ticks=$2 toy_unit=1ns toy_end='# simtrack end' toy_first='' toy_last=''
  shift 2
  for toy_pair; do
    toy_value=${toy_pair#*=}
    case $toy_pair in
      unit=*) toy_unit=$toy_value ;;
      end=*) toy_end=$toy_value ;;
      event=*) toy_last="$toy_last
400000 TRACE $toy_value" ;;
      culprit=*) toy_last="$toy_last
400000 TRACE top::source block full on=$toy_value" ;;
      *) toy_first="$toy_first
0 TRACE (root) metadata \"${toy_pair%%=*}\" \"$toy_value\"" ;;
    esac
  done
  {
    printf '%s\n' "# simtrack text 1 time-unit=$toy_unit end-line=yes$toy_first"
    awk -v ticks="$toy_ticks" 'BEGIN {
      for (id = 1; id <= 40; id++) {
        start = (id - 1) * 10000
        print start, "TRACE top::source object #" id, "read"
        print start, "TRACE top::queue move #" id
        print start + ticks, "TRACE top::bank move #" id
        print start + ticks + 10, "TRACE top::bank finish #" id
      }
    }'
    printf '%s\n' "400000 TRACE (root) time$toy_last" '500000 TRACE (root) time' "$toy_end"
  } >"$toy_file"
}

# model FILE NAME FLAG...: writes a bundled model's summary.
model() {
  model_file=$1 model_name=$2
  shift 2
  "$TOP_BUILDDIR/models/$model_name" --stats-file "$model_file" "$@" >/dev/null 2>&1
}

# says TEXT: it is in stdout, however that is wrapped and padded.
says() {
  tr '\n' ' ' <stdout | tr -s ' ' | grep -qF -e "$1" || fail "expected \"$1\" in:
$(cat stdout)"
}

# refuses TEXT WORD...: simtrack fails, and says this.
refuses() {
  refusal=$1
  shift
  run 2 "$simtrack" "$@"
  assert_contains stderr "$refusal"
}
