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

AC_SUBST([LIBRARY_PACKAGES], ["glib-2.0 >= 2.74 gmodule-no-export-2.0 libprotobuf-c libdeflate"])
PKG_CHECK_MODULES([LIBRARY], [$LIBRARY_PACKAGES])
PKG_CHECK_MODULES([COMMAND], [json-glib-1.0 libmicrohttpd])
AC_PATH_PROG([PROTOC_C], [protoc-c])
AS_IF([test -z "$PROTOC_C"], [AC_MSG_ERROR([protoc-c is missing: install protobuf-c-compiler])])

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

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat compiler warnings as errors])])
AS_IF([test "$enable_werror" = yes], [AC_SUBST([WERROR], [-Werror])])

AC_CONFIG_FILES([Makefile src/simtrack.pc])
AC_OUTPUT
