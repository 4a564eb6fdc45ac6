#!/bin/sh
# usage: from-source.sh TARBALL
# Installs as a user would, deletes the sources, and builds programs against what was installed.
. "${TOP_SRCDIR:?run this with make check-install}/tests/support/support.sh"

tarball=$1
here=$TOP_SRCDIR/tests/install
unset CFLAGS CXXFLAGS LDFLAGS MAKEFLAGS MAKELEVEL

# install_from FOLDER CONFIGURE_FLAG...
install_from() {
  sources=$PWD/$1 prefix=$PWD/prefix
  shift
  (
    cd "$sources"
    run 0 ./configure --prefix="$prefix" CFLAGS=-O0 CXXFLAGS=-O0 "$@"
    run 0 make -j "$(nproc)"
    run 0 make install
  )
  rm -rf "$sources"
  export PKG_CONFIG_PATH="$prefix/lib/pkgconfig"
}

assert_writes_a_trace() {
  rm -f trace.pftrace
  run 0 "$@"
  assert_perfetto trace.pftrace 'SELECT path, name, ts, dur FROM timeline' top::queue::objects,packet,10,15
}

# The library must call its own `fail`, and the model its own.
assert_keeps_its_own_names() {
  run 3 env SIMTRACK='--perfetto-ring lots' "$@"
  assert_contains stderr 'model: '
  assert_contains stderr lots
}

needed_libraries() {
  objdump -p "$1" | sed -n '/NEEDED/p' >needed
}

# shellcheck disable=SC2046 # pkg-config's output is a list of words
use_pkg_config() {
  cc "$here/model.c" $(pkg-config --cflags --libs simtrack) -Wl,-rpath,"$prefix/lib" -o shared
  needed_libraries shared
  assert_contains needed libsimtrack.so.0
  assert_writes_a_trace ./shared

  run 0 cc -static "$here/model.c" $(pkg-config --static --cflags --libs simtrack) -o static
  needed_libraries static
  assert_lacks needed libsimtrack
  assert_writes_a_trace ./static
  assert_keeps_its_own_names ./static

  cc -DSIMTRACK_DISABLE "$here/every-call.c" $(pkg-config --cflags simtrack) -o disabled
  ./disabled

  cc -shared -fPIC '-DTABLE_SIZE=offsetof(simtrack_backend, object)' "$here/plugin.c" \
    $(pkg-config --cflags simtrack) -o older.so
  run 0 env SIMTRACK='--plugin ./older.so --echo' ./shared
  assert_equal "$(cat stdout)" 'top::queue 10 enter'
}

use_the_command() {
  run 0 "$prefix/bin/simtrack" --version
  assert_contains stdout "$(pkg-config --modversion simtrack)"
  run 0 "$prefix/bin/simtrack" verify trace.pftrace
}

use_cmake_after_moving_the_prefix() {
  mv "$prefix" moved
  run 0 cmake -S "$here" -B cmake -DCMAKE_PREFIX_PATH="$PWD/moved"
  run 0 cmake --build cmake
  needed_libraries cmake/model-simtrack
  assert_contains needed libsimtrack.so.0
  assert_writes_a_trace cmake/model-simtrack
  needed_libraries cmake/model-static
  assert_lacks needed libsimtrack
  assert_writes_a_trace cmake/model-static
  assert_keeps_its_own_names cmake/model-static
  rm trace.pftrace
  cmake/model-disabled
  [ ! -e trace.pftrace ] || fail "a disabled model wrote a trace"

  run 1 cmake -S "$here" -B too-new -DCMAKE_PREFIX_PATH="$PWD/moved" -DWANTED=99
  assert_contains stderr 'requested version "99"'
}

use_the_installation() {
  use_pkg_config
  use_the_command
  use_cmake_after_moving_the_prefix
}

the_tarball_holds_every_file_of_the_project() {
  [ -e "$TOP_SRCDIR/.git" ] || skip_for_lack_of "a git checkout"
  tar -tf "$tarball" | cut -d / -f 2- | LC_ALL=C sort >packed
  git -C "$TOP_SRCDIR" ls-files | grep -v -e '^\.ci/' -e '\.gitignore$' -e '\.gitattributes$' | LC_ALL=C sort >tracked
  assert_equal "$(LC_ALL=C comm -23 tracked packed)" ""
}

the_tarball_installs_and_serves_programs() {
  require_program cmake
  mkdir unpacked
  tar -xf "$tarball" -C unpacked --strip-components=1
  install_from unpacked --disable-dependency-tracking
  use_the_installation
}

a_clone_installs_and_serves_programs() {
  require_program cmake
  [ -e "$TOP_SRCDIR/.git" ] || skip_for_lack_of "a git checkout"
  run 0 git clone "file://$(cd "$TOP_SRCDIR" && pwd)" clone
  (cd clone && run 0 autoreconf -i)
  install_from clone
  use_the_installation
}

run_tests the_tarball_holds_every_file_of_the_project the_tarball_installs_and_serves_programs \
  a_clone_installs_and_serves_programs
