AC_INIT([simtrack], [0.1.0])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_PROG_CXX
AM_PROG_AR
LT_INIT([pic-only])
PKG_PROG_PKG_CONFIG
PKG_INSTALLDIR

AM_CONDITIONAL([BUILD_STATIC], [test "$enable_static" = yes])
AC_CHECK_TOOL([OBJCOPY], [objcopy], [objcopy])
# Under -flto, GCC would leave the static library as bytecode, whose names objcopy cannot hide.
AS_IF([$CC -flinker-output=nolto-rel -E -x c /dev/null >/dev/null 2>&1],
  [AC_SUBST([PARTIAL_LINK_FLAGS], [-flinker-output=nolto-rel])])
AC_CONFIG_FILES([src/install/simtrackConfig.cmake src/install/simtrackConfigVersion.cmake])

AC_CHECK_SIZEOF([void *])
AS_IF([test "$ac_cv_sizeof_void_p" -lt 8],
  [AC_MSG_ERROR([simtrack needs a 64-bit target, and $CC builds for one of $((8 * ac_cv_sizeof_void_p)) bits])])

dnl 2.56 is RHEL 8's. With these flags a newer GLib warns of any call that it lacks.
AC_SUBST([GLIB_VERSION_FLAGS],
  ["-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_56 -DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_56"])
AC_SUBST([LIBRARY_PACKAGES], ["glib-2.0 >= 2.56 gmodule-no-export-2.0 libprotobuf-c libdeflate"])
PKG_CHECK_MODULES([LIBRARY], [$LIBRARY_PACKAGES])

dnl Either takes --c_out; protoc hands it to protoc-gen-c.
AC_ARG_VAR([PROTOC], [protoc-c, or protoc with protobuf-c's plugin on PATH])
AC_PATH_PROGS([PROTOC], [protoc-c protoc])
AC_MSG_CHECKING([whether ${PROTOC:-protoc} takes --c_out])
echo 'syntax = "proto2";' >conftest.proto
AS_IF([test -n "$PROTOC" && $PROTOC --c_out=. conftest.proto >&AS_MESSAGE_LOG_FD 2>&1], [AC_MSG_RESULT([yes])],
  [AC_MSG_RESULT([no])
   AC_MSG_ERROR([protoc-c, or protoc with protoc-gen-c, is missing: install protobuf-c-compiler])])
rm -f conftest.proto conftest.pb-c.c conftest.pb-c.h

dnl COMMAND_PACKAGE(NAME, MODULE): one that only the command uses, and can do without. Sets have_NAME to 1 or 0.
AC_DEFUN([COMMAND_PACKAGE], [
  PKG_CHECK_MODULES([$1], [$2], [have_$1=1], [have_$1=0 $1_CFLAGS= $1_LIBS=])
  AC_DEFINE_UNQUOTED([HAVE_$1], [$have_$1], [1 if the command is built with this package, and 0 if not.])
  AM_CONDITIONAL([HAVE_$1], [test "$have_$1" = 1])])
m4_define([microhttpd_version], [0.9.73])
AC_DEFINE([MICROHTTPD_VERSION], ["microhttpd_version"], [The first libmicrohttpd that has MHD_run_wait.])
COMMAND_PACKAGE([JSON_GLIB], [json-glib-1.0 >= 1.2])
COMMAND_PACKAGE([MICROHTTPD], [libmicrohttpd >= microhttpd_version])
COMMAND_PACKAGE([SQLITE], [sqlite3 >= 3.12])
AC_SUBST([COMMAND_CFLAGS], ["$JSON_GLIB_CFLAGS $MICROHTTPD_CFLAGS $SQLITE_CFLAGS"])
AC_SUBST([COMMAND_LIBS], ["$JSON_GLIB_LIBS $MICROHTTPD_LIBS $SQLITE_LIBS"])

PKG_CHECK_MODULES([CMOCKA], [cmocka], [have_cmocka=yes],
  [have_cmocka=no; AC_MSG_WARN([cmocka is missing: make check needs libcmocka-dev])])
AM_CONDITIONAL([HAVE_CMOCKA], [test "$have_cmocka" = yes])

AC_ARG_WITH([mpi], [AS_HELP_STRING([--without-mpi], [do not build models/mesh-mpi])])
have_mpi=no
AS_IF([test "$with_mpi" != no], [PKG_CHECK_MODULES([MPI], [ompi-c], [have_mpi=yes],
  [AS_IF([test "$with_mpi" = yes], [AC_MSG_ERROR([--with-mpi needs libopenmpi-dev, or MPI_CFLAGS and MPI_LIBS])])])])
AM_CONDITIONAL([HAVE_MPI], [test "$have_mpi" = yes])

dnl The benchmark compares GTKWave's FST writer, if Verilator's copy of its source is there.
have_fst=no
PKG_CHECK_VAR([FST_INCLUDE], [verilator], [includedir])
AS_IF([test -f "$FST_INCLUDE/gtkwave/fstapi.c"], [PKG_CHECK_EXISTS([zlib],
  [have_fst=yes; AC_DEFINE([HAVE_FST], [1], [Whether the benchmark has GTKWave's FST writer.])])])
AM_CONDITIONAL([HAVE_FST], [test "$have_fst" = yes])

dnl The Python module needs no Python to install. If there is one that looks below the prefix, it goes there.
AM_CONDITIONAL([BUILD_SHARED], [test "$enable_shared" = yes])
AC_ARG_VAR([PYTHON], [the Python that should find the module])
AC_PATH_PROG([PYTHON], [python3], [false])
AC_ARG_WITH([pythondir], [AS_HELP_STRING([--with-pythondir=DIR], [where the Python module goes])])
AC_MSG_CHECKING([where the Python module goes])
AS_CASE([$with_pythondir],
  [/* | '$'*], [pythondir=$with_pythondir],
  [""], [AS_IF([test "$prefix" = NONE], [python_prefix=$ac_default_prefix], [python_prefix=$prefix])
    below_prefix=$("$PYTHON" "$srcdir/tools/python-site.py" "$python_prefix" 2>&AS_MESSAGE_LOG_FD)
    AS_IF([test -n "$below_prefix"], [pythondir='${prefix}'/$below_prefix], [pythondir='${datadir}/simtrack/python'])],
  [AC_MSG_ERROR([--with-pythondir needs an absolute folder, and not '$with_pythondir'])])
AC_MSG_RESULT([$pythondir])
AC_SUBST([pythondir])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat compiler warnings as errors])])
AS_IF([test "$enable_werror" = yes], [AC_SUBST([WERROR], [-Werror])])

AC_CONFIG_FILES([Makefile src/simtrack.pc])
AC_OUTPUT

AS_IF([test "$have_JSON_GLIB" = 0], [AC_MSG_WARN(m4_normalize([json-glib is missing, so this build leaves out
  the reading of JSON summaries by report and diff, and overhead --json. Writing summaries does not need it]))])
AS_IF([test "$have_MICROHTTPD" = 0],
  [AC_MSG_WARN([libmicrohttpd microhttpd_version or later is missing, so this build leaves out simtrack open])])
AS_IF([test "$have_SQLITE" = 0], [AC_MSG_WARN([SQLite is missing, so this build's simtrack export writes only CSV])])
