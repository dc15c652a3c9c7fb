#!/bin/bash
# SPDX-License-Identifier: GPL-3.0-or-later
# ear-reorder's time and memory at a million entries and at ten million. Beside it, as a yardstick
# for how this machine's caches take the larger size, is loading the file and multiplying once.
# Settings: SHAPES, ENTRIES (the larger size).
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"

largest=${ENTRIES:-10000000}
matrix=$work/matrix.mtx
trap 'rm -f "$matrix" "$work/out.mtx"' EXIT

# measure WHAT COMMAND...: prints: shape what entries microseconds kilobytes
measure() {
    local microseconds
    microseconds=$(timed env time -f %M -o "$work/memory" "${@:2}")
    echo "$shape $1 $entries $microseconds $(cat "$work/memory")"
}

"$GCC" -O2 "$bench/make-matrix.c" -lm -o "$work/make-matrix"
"$GCC" -O2 -fopenmp "$bench"/../../examples/spmv/*.c -o "$work/spmv"
echo "ear-reorder: from file to file, with the summary"
for shape in ${SHAPES:-grid shuffled hubs random}; do
    for entries in $((largest / 10)) "$largest"; do
        "$work/make-matrix" "$shape" "$entries" >"$matrix"
        measure load "$work/spmv" -n 1 "$matrix"
        for method in partition windows; do
            rm -f "$work/out.mtx"
            measure "$method" "$BUILD/bin/ear-reorder" -m "$method" "$matrix" -o "$work/out.mtx"
        done
    done
done | tabulate
