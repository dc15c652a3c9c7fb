#!/bin/bash
# SPDX-License-Identifier: GPL-3.0-or-later
# one-test.sh SUITE/NAME, with BUILD, GCC, GCC_TESTS and RESULTS in the environment.
# Writes $RESULTS/SUITE/NAME.log, whose last line is the verdict: PASS, FAIL, or UNSUPPORTED for a
# test that fails without the plugin too.
set -uo pipefail

test=$1 suite=${1%%/*} name=${1#*/}
log=$RESULTS/$test.log
plugin=(-fplugin="$BUILD/lib/eartrace.so" -fchecking)
compiler=$GCC sources=() options=(-w -O2) expected=
settings=(OMP_NUM_THREADS=3 OMP_WAIT_POLICY=passive)

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p "${log%/*}"
cd "$work" || exit
exec >output 2>&1
ulimit -c 0

conclude() {
    { tail -n 60 output && echo "$1: $test${2:+ ($2)}"; } >"$log.new"
    mv "$log.new" "$log"
    exit 0
}

# Of DejaGnu's target selectors, these few decide whether a test builds and runs here.
selector_holds() {
    case $1 in
    '' | sse2_runtime | *x86_64*lp64*) true ;;
    avx_runtime) grep -qw avx /proc/cpuinfo ;;
    c) [[ $compiler == "$GCC" ]] ;;
    c++) [[ $suite == c++* ]] ;;
    *) false ;;
    esac
}

read_directives() {
    local line words selector
    while IFS= read -r line; do
        if [[ $line =~ dg-(additional-)?options[\ {]+\"([^\"]*)\"\ *(\{\ *target\ +(.*[^\ }])[\ }]*\})? ]]; then
            read -ra words <<<"${BASH_REMATCH[2]}"
            selector=${BASH_REMATCH[4]}
            selector_holds "$selector" && options+=("${words[@]}")
        elif [[ $line =~ dg-additional-sources\ +\"?([^\"}]*) ]]; then
            read -ra words <<<"${BASH_REMATCH[1]}"
            sources+=("${words[@]/#/${1%/*}/}")
        elif [[ $line =~ dg-set-target-env-var\ +([A-Z_]+)\ +\"([^\"]*)\" ]]; then
            settings+=("${BASH_REMATCH[1]}=${BASH_REMATCH[2]}")
        elif [[ $line =~ dg-do\ +(compile|assemble) ]]; then
            options+=(-c)
        fi
    done < <(grep -a '{ *dg-' "$1")
}

build() {
    local program=$1
    shift
    "$compiler" "${options[@]}" "$@" "${sources[@]}" -lm -o "$program"
}

# run SECONDS COMMAND... The limit is on CPU time, so that a loaded machine gives the same verdict.
run() (
    ulimit -t "$1"
    shift
    timeout 600 env "${settings[@]}" "$@" </dev/null
)

is_runnable() {
    [[ " ${options[*]} " != *' -c '* ]]
}

# passes SECONDS COMMAND...
passes() {
    run "$@" >printed && [[ -z $expected || $(<printed) == "$expected" ]]
}

fail_unless_plain_fails() {
    build plain && { ! is_runnable || passes 20 ./plain; } && conclude FAIL "$1"
    conclude UNSUPPORTED "fails without the plugin"
}

check_traced() {
    local engine
    build traced "${plugin[@]}" || fail_unless_plain_fails "building at ${options[1]}"
    is_runnable || return
    for engine in probe exact; do
        passes 200 EAR_REGIONS=all EAR_ENGINE=$engine EAR_OUTPUT="$work/$engine.ear" ./traced ||
            fail_unless_plain_fails "$engine at ${options[1]}"
        "$BUILD/bin/earview" info $engine.ear >/dev/null || conclude FAIL "no trace from $engine"
    done
}

check_file() {
    sources=("$1")
    read_directives "$1"
    check_traced
}

check_libgomp() {
    options+=(-fopenmp -foffload=disable -I"$GCC_TESTS/include" -I"$GCC_TESTS/libgomp")
    check_file "$GCC_TESTS/libgomp/testsuite/libgomp.$1/$name"
}

# The checksum that a program prints does not depend on how it is optimized.
check_csmith() {
    csmith --seed "$name" --output random.c || conclude FAIL "cannot run csmith"
    sources=(random.c)
    options+=(-I/usr/include/csmith)
    build plain -O0 || conclude FAIL "cannot build without the plugin"
    expected=$(run 1 ./plain) || conclude UNSUPPORTED "does not end within a second"
    check_traced
    options[1]=-O3
    check_traced
}

case $suite in
c++*) compiler=${GCC%gcc*}g++${GCC##*gcc} ;;
fortran) compiler=${GCC%gcc*}gfortran${GCC##*gcc} ;;
esac
command -v "$compiler" >/dev/null || conclude FAIL "there is no $compiler"

case $suite in
c | c++ | fortran) check_libgomp "$suite" ;;
c-common | c++-common) check_libgomp c-c++-common ;;
torture) check_file "$GCC_TESTS/gcc/testsuite/gcc.c-torture/execute/$name" ;;
csmith) check_csmith ;;
*) conclude FAIL "there is no such suite" ;;
esac
conclude PASS
