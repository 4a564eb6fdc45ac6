# shellcheck shell=sh
# What the models' test scripts share.
. "${TOP_SRCDIR:?run this with make check}/tests/support/support.sh"

# model NAME FLAG...: it must succeed, with no mistake in its calls.
model() {
  model_name=$1
  shift
  run 0 "$TOP_BUILDDIR/models/$model_name" --strict "$@"
}

# result KEY: a figure that the last model printed, without its unit.
result() {
  sed -n "s/^$1: \([^ ]*\).*/\1/p" stdout | grep . || fail "the model printed no \"$1\""
}
