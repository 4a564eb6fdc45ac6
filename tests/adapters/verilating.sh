# shellcheck shell=sh
# What the tests on Verilator share.
. "${TOP_SRCDIR:?run this with make check}/tests/adapters/staging.sh"

# verilate NAME TOP ARGUMENT...: builds $work/NAME/VTOP with the installed simtrack.f, unless an earlier test has.
# Only our own files must pass all of -Wall.
verilate() {
  folder=$work/$1 top=$2
  shift 2
  [ ! -x "$folder/V$top" ] || return 0
  require_program verilator
  sed "/^\/\//!s|/|$work/root/|" "$(find "$work/root" -name simtrack.f)" >"$work/simtrack.f"
  printf '`verilator_config\n' >"$work/designs.vlt"
  for files in '*/examples/*' '*/tests/adapters/*'; do
    printf 'lint_off -rule %s -file "%s"\n' DECLFILENAME "$files" UNUSEDSIGNAL "$files" ${MORE_WAIVED:+"$MORE_WAIVED" "$files"}
  done >>"$work/designs.vlt"
  verilator --exe --timing --assert -Wall "$work/designs.vlt" -f "$work/simtrack.f" --top-module "$top" \
    --Mdir "$folder" "$@"
  # Verilator's run-time library and our C++ half take longer to compile than the designs, and are the same for each.
  for object in "$work"/*/verilated*.o "$work"/*/simtrack_dpi.o; do
    [ "$1" = --sc ] || [ ! -f "$object" ] || [ -f "$folder/${object##*/}" ] || cp "$object" "$folder"
  done
  # The generated prototypes must agree with the functions in simtrack_dpi.cpp.
  run 0 env MAKEFLAGS= "$MAKE" -C "$folder" -f "V$top.mk" CXX="$CXX" LINK="$CXX" AR=ar USER_LDFLAGS="$LDFLAGS" \
    CXXFLAGS="$QUICK" OPT_GLOBAL= OPT_FAST="-include V${top}__Dpi.h"
}
