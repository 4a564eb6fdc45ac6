# shellcheck shell=sh
# What the adapters' tests share: an installation in a scratch folder, and programs built once against it.
. "${TOP_SRCDIR:?run this with make check}/tests/support/support.sh"

# shellcheck disable=SC2034 # for the scripts that read this one
here=$TOP_SRCDIR/tests/adapters simtrack=$TOP_BUILDDIR/simtrack
# A fixed name lets ccache help.
work=$TOP_BUILDDIR/$(basename "$0" .sh)-adapter.tmp
rm -rf "$work"
trap '[ -n "${KEEP:-}" ] || rm -rf "$work"' EXIT
mkdir "$work" || exit 1

MAKEFLAGS='' $MAKE -C "$TOP_BUILDDIR" install-data install-libLTLIBRARIES DESTDIR="$work/root" >"$work/log" 2>&1 ||
  fail "$(cat "$work/log")"
includedir=$(dirname "$(find "$work/root" -name simtrack.hpp)")
libdir=$(dirname "$(find "$work/root" -name libsimtrack.so)")
LIBS="-L$libdir -Wl,-rpath,$libdir -lsimtrack"
STRICT='-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wold-style-cast -Wundef -Werror'
# Optimising would triple the time that these tests take.
QUICK="$CXXFLAGS -O0 -g0"

# build NAME SOURCE [FLAG...]: makes the program $work/NAME, unless an earlier test has.
build() {
  [ ! -x "$work/$1" ] || return 0
  require_program "${CXX%% *}"
  program=$work/$1 source=$2
  shift 2
  # shellcheck disable=SC2086 # these hold lists of flags
  {
    $CXX -std=c++17 $QUICK $STRICT -I"$includedir" -c "$source" -o "$program.o" "$@"
    $CXX $LDFLAGS "$program.o" -o "$program" $LIBS
  }
}

require_systemc() {
  pkg-config --exists systemc || skip_for_lack_of libsystemc-dev
  LIBS="$LIBS $(pkg-config --libs systemc)"
  # SystemC's coroutines make ASan lose track of the stack, and its number types make undefined shifts.
  case $CXXFLAGS in *-fsanitize=*) QUICK="$QUICK --param asan-stack=0 -fno-sanitize=shift" ;; esac
}
