#!/bin/sh
# usage: from-source.sh TARBALL
# Installs as users would, on this system and on one as old as RHEL 8, and builds programs against the result.
. "${TOP_SRCDIR:?run this with make check-install}/tests/support/support.sh"

tarball=$1
here=$TOP_SRCDIR/tests/install
unset CC CXX CFLAGS CXXFLAGS LDFLAGS MAKEFLAGS MAKELEVEL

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

  cc -DSIMTRACK_DISABLE "$here/every-call.c" $(pkg-config --cflags simtrack) -o disabled
  ./disabled

  cc -shared -fPIC '-DTABLE_SIZE=offsetof(simtrack_backend, object)' "$here/plugin.c" \
    $(pkg-config --cflags simtrack) -o older.so
  run 0 env SIMTRACK='--plugin ./older.so --echo' ./shared
  assert_equal "$(cat stdout)" 'top::queue 10 enter'
}

# shellcheck disable=SC2046
use_no_shared_library() {
  run 0 cc -static "$here/model.c" $(pkg-config --static --cflags --libs simtrack) -o static
  needed_libraries static
  assert_lacks needed libsimtrack
  assert_writes_a_trace ./static
  assert_keeps_its_own_names ./static
}

use_the_command() {
  run 0 "$prefix/bin/simtrack" --version
  assert_contains stdout "$(pkg-config --modversion simtrack)"
  run 0 "$prefix/bin/simtrack" verify trace.pftrace
}

# It runs as a user's would, so it leaves compiled files beside the module.
use_python() {
  require_program python3
  module_folder=$(find "$1" -name py.typed | sed 's|/simtrack/py.typed$||')
  run 0 env -u PYTHONDONTWRITEBYTECODE PYTHONPATH="$module_folder" python3 -c 'if True:
    import simtrack
    with simtrack.Tracker("--text") as tracker:
        tracker.root.at("version").info(simtrack.__version__)'
  assert_equal "$(cat stdout)" "0 INFO version: $("$TOP_BUILDDIR/simtrack" --version | sed 's/.* //')"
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

the_tarball_holds_the_files_of_the_project_and_no_others() {
  [ -e "$TOP_SRCDIR/.git" ] || skip_for_lack_of "a git checkout"
  tar -tf "$tarball" | cut -d / -f 2- | grep -v -e '/$' -e '^$' | LC_ALL=C sort >packed
  git -C "$TOP_SRCDIR" ls-files | grep -v -e '^\.ci/' -e '\.gitignore$' -e '\.gitattributes$' | LC_ALL=C sort >tracked
  assert_equal "$(LC_ALL=C comm -23 tracked packed)" ""
  # A clone must have all that the build needs, so the rest is what autoreconf makes.
  LC_ALL=C comm -13 tracked packed >untracked
  assert_equal "$(git -C "$TOP_SRCDIR" check-ignore --stdin <untracked)" "$(cat untracked)"
}

this_build_installs_and_serves_programs() {
  require_program cmake
  run 0 "$MAKE" -C "$TOP_BUILDDIR" install DESTDIR="$PWD/root"
  package=$(find "$PWD/root" -name simtrack.pc)
  prefix=$PWD/root$(sed -n 's/^prefix=//p' "$package")
  sed -i "s|^prefix=.*|prefix=$prefix|" "$package"
  export PKG_CONFIG_PATH="${package%/*}"
  use_pkg_config
  use_no_shared_library
  use_the_command
  use_cmake_after_moving_the_prefix
  use_python "$PWD/moved"
  mv moved "$prefix"
  run 0 "$MAKE" -C "$TOP_BUILDDIR" uninstall DESTDIR="$PWD/root"
  assert_equal "$(find root ! -type d -o -path "*/${module_folder##*/}/simtrack")" ""
}

unpack() {
  mkdir unpacked
  tar -xf "$tarball" -C unpacked --strip-components=1
}

# From here on `cc` is gcc 8, pkg-config sees only the old libraries, and there is a protoc but no protoc-c.
use_the_old_system() {
  old=$("$TOP_SRCDIR/tools/old-toolchain") || skip_for_lack_of "the old toolchain"
  mkdir bin
  for folder in $(echo "$PATH" | tr : ' '); do
    ln -s "$folder"/* bin 2>/dev/null || true
  done
  libraries=$old/system/lib:$old/protobuf/lib
  rm -f bin/protoc-c bin/cc bin/gcc
  ln -sf "$old"/protobuf/bin/protoc "$old"/protobuf/bin/protoc-gen-c bin
  printf '#!/bin/sh\nexec %s "$@" -Wl,-rpath,%s,-rpath-link,%s\n' "$old"/system/bin/x86_64-conda-linux-gnu-gcc \
    "$libraries" "$libraries" >bin/gcc
  chmod +x bin/gcc
  ln -s gcc bin/cc
  export PATH="$PWD/bin" PKG_CONFIG_LIBDIR="$old/system/lib/pkgconfig:$old/protobuf/lib/pkgconfig"
  assert_equal "$(cc -dumpversion | cut -d . -f 1) $(pkg-config --modversion glib-2.0 | cut -d . -f 1-2)" '8 2.56'
}

# record_with MODEL FOLDER
record_with() {
  mkdir "$2"
  run 0 "$1" --packets 50 --output-dir "$2" --perfetto --stats-file s.json --text-level trace --text-file t.log \
    --text-filter 'source=off'
}

use_the_command_without_its_optional_packages() {
  run 0 "$prefix/bin/simtrack" report --json old/trace.pftrace
  cmp stdout old/s.json
  run 2 "$prefix/bin/simtrack" report old/s.json
  assert_contains stderr 'reading a summary needs json-glib'
  run 2 "$prefix/bin/simtrack" overhead --json -- true
  assert_contains stderr '--json needs json-glib'
  run 2 "$prefix/bin/simtrack" open old/trace.pftrace
  assert_contains stderr 'open needs libmicrohttpd 0.9.73 or later'
  run 2 "$prefix/bin/simtrack" export old/trace.pftrace -o tables.sqlite
  assert_contains stderr 'needs libsqlite3'
  run 0 "$prefix/bin/simtrack" export old/trace.pftrace -o tables
  assert_contains tables/stays.csv mesh::node_1_1::memory
}

# An old glibc lacks the call by which the stats backend saves its summary in a signal handler.
survive_a_signal() {
  run 143 env SIMTRACK='--stats-file killed.json' ./shared kill
  assert_contains killed.json '"path":"top::queue"'
}

the_tarball_installs_on_an_old_system_and_serves_programs() {
  require_program cmake
  record_with "$TOP_BUILDDIR/models/mesh" new
  unpack
  use_the_old_system
  prefix=$PWD/prefix
  cd unpacked
  run 0 ./configure --prefix="$prefix" --enable-werror --disable-dependency-tracking CFLAGS=-O2 \
    PYTHON=/no/python
  assert_contains stdout '/protoc takes --c_out... yes'
  assert_contains stderr 'json-glib is missing, so this build leaves out'
  assert_contains stderr 'leaves out simtrack open'
  run 0 make -j "$(nproc)"
  run 0 make install
  cd ..
  record_with unpacked/models/mesh old
  diff -r new old
  rm -rf unpacked

  export PKG_CONFIG_PATH="$prefix/lib/pkgconfig"
  use_pkg_config
  use_the_command
  use_the_command_without_its_optional_packages
  survive_a_signal
  use_python "$prefix/share/simtrack/python"
  use_cmake_after_moving_the_prefix
}

configure_refuses_a_32_bit_target() {
  unpack
  cd unpacked
  run 1 ./configure ac_cv_sizeof_void_p=4
  assert_contains stderr 'simtrack needs a 64-bit target, and gcc builds for one of 32 bits'
}

run_tests the_tarball_holds_the_files_of_the_project_and_no_others this_build_installs_and_serves_programs \
  the_tarball_installs_on_an_old_system_and_serves_programs configure_refuses_a_32_bit_target
