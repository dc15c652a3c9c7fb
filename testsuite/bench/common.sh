# shellcheck shell=bash
# SPDX-License-Identifier: GPL-3.0-or-later
# What the parts of the benchmark share. `make bench` sets BUILD and GCC. A part fails only when it
# cannot measure; a missed target is a row of its table.
set -euo pipefail
shopt -s nullglob inherit_errexit
export LC_ALL=C
unset "${!EAR_@}" "${!OMP_@}" "${!GOMP_@}"
export OMP_NUM_THREADS=2

bench=$(dirname "${BASH_SOURCE[0]}")
work=${BUILD:?run this through make bench}/bench/$(basename "$0" .sh)
trace=$work/trace.ear
rm -rf "$work"
mkdir -p "$work"

die() {
    echo "bench: $*" >&2
    exit 1
}

# compile SIDE GCC_ARGUMENT...: with the plugin if the side is "traced".
compile() {
    local plugin=()
    [[ $1 != traced ]] || plugin=("-fplugin=$BUILD/lib/eartrace.so")
    "${GCC:?}" -fopenmp "${plugin[@]}" "${@:2}"
}

# The optimization levels that are compared, by their short names.
levels() {
    echo "${LEVELS:-O2 O3-native}"
}

level_flags() {
    echo "-${1/-native/ -march=native}"
}

# The names in KERNELS, or all of them.
kernels() {
    local kernel
    for kernel in ${KERNELS:-$(basename -s .c "$bench"/kernels/*.c)}; do
        [[ -e $bench/kernels/$kernel.c ]] || die "there is no $bench/kernels/$kernel.c"
        echo "$kernel"
    done
}

# A kernel is NAME.c, and any C files in the folder NAME.
kernel_sources() {
    echo "$bench/kernels/$1.c" "$bench/kernels/$1"/*.c
}

# Prints a command's wall time in microseconds, and leaves its output in $work/stdout.
timed() {
    # ext4 writes a file that was truncated to the disk as it is closed.
    rm -f "$trace" "$work/stdout"
    local start=${EPOCHREALTIME/./}
    EAR_OUTPUT=$trace "$@" >"$work/stdout" 2>"$work/stderr" ||
        die "$* failed: $(cat "$work/stderr")"
    echo $((${EPOCHREALTIME/./} - start))
}

# Prints a program's output.
run() {
    timed "$@" >/dev/null
    cat "$work/stdout"
}

# cell KEY NAME COLUMN: from the last trace, summed over the rows of that name; 0 if there are none.
cell() {
    "$BUILD/bin/earview" report --format json --by "$1" "$trace" |
        jq --arg key "$1" --arg name "$2" --arg column "$3" \
            'map(select(.[$key] == $name)[$column]) | add // 0'
}

# Keeps the measurements that arrive on stdin, and prints this part's table of them.
tabulate() {
    tee "$work/measurements" |
        awk -f "$bench/common.awk" -f "$bench/$(basename "$work").awk"
    echo
}
