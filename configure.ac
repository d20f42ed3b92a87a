AC_INIT([Riffle], [1.1.0], [], [riffle])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIR([m4])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
: "${AR_FLAGS=cr}"
AC_SUBST([ARFLAGS], [$AR_FLAGS])
AM_PROG_AR
LT_INIT([dlopen disable-static])
m4_ifndef([PKG_PROG_PKG_CONFIG], [m4_fatal([install the Debian package pkg-config])])
PKG_PROG_PKG_CONFIG
PKG_INSTALLDIR

dnl RIFFLE_LACK(name, Debian packages)
AC_DEFUN([RIFFLE_LACK], [lacking="${lacking:+$lacking, }$1" packages="$packages $2"])
dnl RIFFLE_NEED(VARIABLE, pkg-config module, Debian packages)
AC_DEFUN([RIFFLE_NEED], [PKG_CHECK_MODULES([$1], [$2], [], [RIFFLE_LACK([$2], [$3])])])
lacking= packages= advice=

RIFFLE_NEED([OPENCL], [OpenCL], [ocl-icd-opencl-dev opencl-headers])
RIFFLE_NEED([CLBLAST], [clblast], [libclblast-dev])
RIFFLE_NEED([XXHASH], [libxxhash], [libxxhash-dev])
RIFFLE_NEED([GLIB], [glib-2.0 >= 2.68], [libglib2.0-dev])
RIFFLE_NEED([LAPACKE], [lapacke], [liblapacke-dev])

dnl Debian's plain hdf5.pc turns into the MPI build when that is installed.
PKG_CHECK_MODULES([HDF5], [hdf5-serial], [], [RIFFLE_NEED([HDF5], [hdf5], [libhdf5-dev])])

AC_CHECK_LIB([metis], [METIS_PartGraphKway], [AC_SUBST([METIS_LIBS], [-lmetis])],
  [RIFFLE_LACK([METIS], [libmetis-dev])])

AC_ARG_WITH([mpi], [AS_HELP_STRING([--without-mpi], [build for one process only])],
  [], [with_mpi=yes])
AS_IF([test "$with_mpi" != no],
  [RIFFLE_NEED([MPI], [ompi-c], [libopenmpi-dev])
   test -n "$MPI_LIBS" || advice=" (or configure --without-mpi)"
   AC_DEFINE([WITH_MPI], [1], [Built with MPI.])])
AM_CONDITIONAL([WITH_MPI], [test "$with_mpi" != no])

AC_ARG_ENABLE([tests], [AS_HELP_STRING([--disable-tests], [do without cmocka, and so make check])])
AS_IF([test "$enable_tests" != no], [RIFFLE_NEED([CMOCKA], [cmocka], [libcmocka-dev])])

AS_IF([test -n "$lacking"], [AC_MSG_ERROR([missing $lacking; on Debian, install$packages$advice])])

AC_CONFIG_FILES([Makefile riffle.pc riffle-flow.pc])
AC_OUTPUT
