#!/bin/sh
# What programs are compiled and linked against: the headers and the libraries' symbols.
. "${TOP_SRCDIR:?run this with make check}/tests/support/support.sh"

here=$TOP_SRCDIR/tests/install
include=$TOP_SRCDIR/src/include

# AddressSanitizer adds a symbol beside each variable.
defined_symbols() {
  nm --defined-only "$@" | awk 'NF == 3 && $3 !~ /^__odr_asan/ { print $3 }' | LC_ALL=C sort
}

declared_functions() {
  cat "$@" | tr '\n' ' ' | grep -o 'SIMTRACK_API [^;(#]*simtrack_[a-z_0-9]*(' |
    sed 's/.*[ *]\(simtrack_[a-z_0-9]*\)(/\1/' | grep -vx simtrack_plugin | LC_ALL=C sort -u
}

strictly() {
  "$@" -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wundef -Wcast-qual -Werror -I"$include"
}

# each_compiler FUNCTION: calls it with a compiler and its flags for a language.
each_compiler() {
  require_program clang
  # shellcheck disable=SC2086 # CC and CXX may hold flags
  {
    "$1" $CC -x c -std=c99 -Wstrict-prototypes
    "$1" $CXX -x c++ -std=c++11 -Wold-style-cast
  }
  "$1" clang -x c -std=c99
  "$1" clang++ -x c++ -std=c++11
}

the_shared_library_exports_the_listed_names() {
  [ -f "$TOP_BUILDDIR/.libs/libsimtrack.so" ] || skip_for_lack_of "the shared library"
  defined_symbols -D "$TOP_BUILDDIR/.libs/libsimtrack.so" | diff -u "$here/exported-symbols.txt" -
}

the_static_library_exposes_only_the_listed_names() {
  [ -f "$TOP_BUILDDIR/src/install/libsimtrack.a" ] || skip_for_lack_of "the static library"
  defined_symbols -g "$TOP_BUILDDIR/src/install/libsimtrack.a" | diff -u "$here/exported-symbols.txt" -
}

the_headers_declare_the_listed_names() {
  declared_functions "$include/simtrack.h" "$include"/simtrack/*.h "$include/simtrack/detail/rtl.h" |
    diff -u "$here/exported-symbols.txt" -
}

the_library_links_no_simulator_and_no_mpi() {
  [ -f "$TOP_BUILDDIR/.libs/libsimtrack.so" ] || skip_for_lack_of "the shared library"
  objdump -p "$TOP_BUILDDIR/.libs/libsimtrack.so" | grep NEEDED >needed
  assert_contains needed libglib
  for library in mpi systemc stdc++ json microhttpd sqlite; do
    assert_lacks needed "$library"
  done
}

compile_each_header() {
  for header in "$include/simtrack.h" "$include"/simtrack/*.h; do
    printf '#include <%s>\n#include <%s>\n' "${header#"$include"/}" "${header#"$include"/}" >alone
    strictly "$@" -fsyntax-only alone
    strictly "$@" -fsyntax-only -DSIMTRACK_DISABLE alone
  done
  strictly "$@" -fsyntax-only "$here/every-call.c"
}

each_header_compiles_alone_as_c99_and_cxx11() {
  each_compiler compile_each_header
}

the_sample_model_makes_every_call() {
  declared_functions "$include/simtrack.h" >functions
  assert_contains functions simtrack_begin_named
  while read -r function; do
    assert_contains "$here/every-call.c" "$function("
  done <functions
}

run_disabled() {
  strictly "$@" -DSIMTRACK_DISABLE "$here/every-call.c" -o model
  run 0 env SIMTRACK=--text ./model
  assert_equal "$(cat stdout stderr)" ""
  assert_equal "$(find . -name '*.pftrace')" ""
}

a_disabled_model_needs_no_library_and_writes_nothing() {
  each_compiler run_disabled
}

disabled_calls_leave_no_code() {
  cat >calls.c <<'END'
#include <simtrack.h>
int expensive(void);
void step(simtrack_entity *entity, simtrack_lane *lane)
{
    simtrack_enter(entity, simtrack_object_new(entity, "packet", 64));
    simtrack_end(lane, simtrack_begin(lane, "work"));
    SIMTRACK_ERROR(entity, "%d", expensive());
}
END
  # shellcheck disable=SC2086 # CC may hold flags
  strictly $CC -O2 -DSIMTRACK_DISABLE -c calls.c
  assert_equal "$(nm calls.o | awk '{ print $NF }')" step
}

every_call_works_together() {
  perfetto_allow_groups
  run 0 "$TOP_BUILDDIR/tests/install/every-call"
  assert_perfetto trace.pftrace \
    "SELECT count(*) FROM timeline WHERE path = 'top::work'" 7 \
    "SELECT count(*) FROM timeline WHERE path = 'top::log' AND name != 'prefetch dropped'" 8 \
    "SELECT group_concat(name || '@' || ts, ' ') FROM timeline WHERE path = 'top::noc::link::objects'" \
    'request@10 reply@20'
}

run_tests the_shared_library_exports_the_listed_names the_static_library_exposes_only_the_listed_names \
  the_headers_declare_the_listed_names the_library_links_no_simulator_and_no_mpi \
  each_header_compiles_alone_as_c99_and_cxx11 the_sample_model_makes_every_call \
  a_disabled_model_needs_no_library_and_writes_nothing disabled_calls_leave_no_code every_call_works_together
