#!/bin/bash
# SPDX-License-Identifier: GPL-3.0-or-later
# check-gcc.sh [SUITE/NAME | SUITE]..., with BUILD and GCC in the environment.
# Runs GCC's own tests and Csmith's programs with the plugin, JOBS at a time, each through the
# command in WRAPPER. A verdict stands until the build changes, so a run can be stopped and resumed.
set -euo pipefail
: "${BUILD:?}" "${GCC:?}"

archives=(/usr/src/gcc-12/gcc-12*.tar.xz)
BUILD=$(realpath "$BUILD")
export BUILD GCC
export GCC_TESTS=${GCC_TESTS:-${XDG_CACHE_HOME:-$HOME/.cache}/eartrace/gcc-12-tests}
export RESULTS=${RESULTS:-$BUILD/check-gcc/$("$GCC" -dumpfullversion)}
# About one program in eight does not end, so this leaves over 500.
csmith_seeds=600

unpack() {
    [[ ! -d $GCC_TESTS ]] || return 0
    if [[ ! -e ${archives[0]} ]]; then
        echo "check-gcc: Debian's gcc-12-source is not installed; run make deps" >&2
        exit 2
    fi
    mkdir -p "$GCC_TESTS.$$"
    tar --extract --file "${archives[0]}" --directory "$GCC_TESTS.$$" --strip-components=1 \
        --no-same-owner --wildcards '*/libgomp/testsuite/*' '*/libgomp/*.h' '*/include/gomp-constants.h' \
        '*/gcc/testsuite/gcc.c-torture/execute/*' '*/gcc/testsuite/gcc.dg/*.h'
    mv --no-target-directory "$GCC_TESTS.$$" "$GCC_TESTS"
}

# files SUITE FOLDER PATTERN. The tests in `builtins` need a harness of their own.
files() {
    find "$GCC_TESTS/$2" -name builtins -prune -o -name "$3" -printf "$1/%P\n"
}

list() {
    case $1 in
    c) files c libgomp/testsuite/libgomp.c '*.c' ;;
    c++) files c++ libgomp/testsuite/libgomp.c++ '*.C' ;;
    c-common | c++-common) files "$1" libgomp/testsuite/libgomp.c-c++-common '*.c' ;;
    fortran) files fortran libgomp/testsuite/libgomp.fortran '*.[fF]*' ;;
    torture) files torture gcc/testsuite/gcc.c-torture/execute '*.c' ;;
    csmith) seq -f csmith/%g $csmith_seeds ;;
    *) echo "$1" ;;
    esac
}

has_verdict() {
    [[ $RESULTS/$1.log -nt $BUILD/lib/eartrace.so && $RESULTS/$1.log -nt $BUILD/lib/libeartrace-runtime.so ]]
}

(($# > 0)) || set -- c c++ c-common c++-common fortran torture csmith
unpack
# In a fixed shuffle, any part of a run is a fair sample of the whole.
mapfile -t tests < <(for choice; do list "$choice"; done | sort | shuf --random-source="${archives[0]}")
read -ra wrapper <<<"${WRAPPER:-}"
for test in "${tests[@]}"; do
    has_verdict "$test" || echo "$test"
done | xargs --no-run-if-empty --delimiter='\n' --max-args=1 --max-procs="${JOBS:-$(nproc)}" \
    "${wrapper[@]}" "$(dirname "$(realpath "$0")")/one-test.sh"

cd "$RESULTS"
tail --quiet --lines=1 "${tests[@]/%/.log}" | sort >summary
awk -F '[: /]+' '$1 == "FAIL"; { count[$2 " " $1]++ } END { for (key in count) print key, count[key] | "sort" }' summary
echo "Each test's log is in $RESULTS."
! grep -q ^FAIL summary
