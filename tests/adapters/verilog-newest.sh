#!/bin/sh
# The same tests, on a recent Verilator.
newest=$("${TOP_SRCDIR:?run this with make check}/tools/newest-verilator" --installed) || {
  . "$TOP_SRCDIR/tests/support/support.sh"
  skip_for_lack_of 'a recent Verilator'
}
PATH=$newest/bin:$PATH
# A warning that the older one does not know.
MORE_WAIVED=PROCASSINIT
# It exits where the older one aborts.
STOPPED=1
. "$TOP_SRCDIR/tests/adapters/verilog.sh"
