#!/bin/bash
# SPDX-License-Identifier: GPL-3.0-or-later
# old-glibc.sh PREFIX: builds and installs as a cluster's user would, with PREFIX as the module. Its
# GCC has a sysroot with an old glibc, whose loader then runs everything.
set -euo pipefail
# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
if [[ ! -x ${1:-}/bin/gcc ]]; then
    echo "usage: make check-glibc TOOLCHAIN=PREFIX; see doc/installing.md" >&2
    exit 2
fi
toolchain=$(realpath "$1")
work=${BUILD:?}/check-glibc
begin

unset MAKEFLAGS MAKELEVEL BUILD GCC CC CXX
PATH=$work/prefix/bin:$toolchain/bin:$PATH
libraries=$(gcc -print-sysroot)/lib64
export RUN="$libraries/ld-linux-x86-64.so.2 --library-path $libraries:$toolchain/lib"
glibc=$(basename "$libraries"/libc-*.so .so)
glibc=${glibc#libc-}
cd "$work"

runs() {
    LD_LIBRARY_PATH=prefix/lib gcc "$@" -fplugin=eartrace.so "$here/app.c" &&
        sh -c "$main_job" >job && grep -Fx "$glibc" job
}

check "builds against glibc $glibc" \
    make -C "$top" -j"$(nproc)" WERROR=1 BUILD="$work/build" PREFIX="$work/prefix" install
rm -rf build
check "the typed command runs on it" runs -fopenmp
check "as a position-independent program" runs -fopenmp -fPIE -pie
check "without OpenMP, and so without libdl" runs
check "the same, position-independent" runs -fPIE -pie
mv prefix/lib/libeartrace-runtime.so .
check "with no runtime it says so, and runs" \
    sh -c "$RUN ./a.out 2>said && grep 'not tracing: cannot load' said"
finish
