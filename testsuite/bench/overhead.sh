#!/bin/bash
# SPDX-License-Identifier: GPL-3.0-or-later
# The cost of default recording: whole-process wall time against a plain build.
# Settings: KERNELS, LEVELS, ROUNDS (runs of each binary), PLACEMENTS.
#
# Where a loop falls in a cache line can move its speed by half, so each side is built with its
# functions at every eighth offset from a 64-byte boundary, which is as finely as GCC aligns loops.
# A third side, the control, is the plain code at other offsets again: its ratio shows what noise
# and placement do on their own.
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"

rounds=${ROUNDS:-1}
placements=${PLACEMENTS:-0 8 16 24 32 40 48 56}
sides=(plain traced control)

# The padding lies before each function's entry, and is never executed.
build() {
    local side=$1 offset=$2 flags sources
    read -ra flags <<<"$(level_flags "$level")"
    read -ra sources <<<"$(kernel_sources "$kernel")"
    [[ $side != control ]] || offset=$((offset + 4))
    compile "$side" "${flags[@]}" -falign-functions=64 \
        -fpatchable-function-entry="$offset,$offset" "${sources[@]}" -o "$work/$side-$2"
}

build_all() {
    local placement side job jobs
    for placement in $placements; do
        jobs=()
        for side in "${sides[@]}"; do
            build "$side" "$placement" &
            jobs+=($!)
        done
        for job in "${jobs[@]}"; do
            wait "$job"
        done
    done
}

# Prints: kernel level side placement microseconds output-hash [samples threads bytes]
measure() {
    local side=$1 placement=$2 time output recorded=
    time=$(timed "$work/$side-$placement")
    output=$(cksum <"$work/stdout")
    if [[ $side == traced ]]; then
        recorded=$("$BUILD/bin/earview" info --format json "$trace" |
            jq -r '"\(.samples) \(.threads)"')
        recorded+=" $(stat -c %s "$trace")"
    fi
    echo "$kernel $level $side $placement $time ${output// /-} $recorded"
}

# The sides take turns, and take turns to go first, so that drift falls on all alike.
measure_all() {
    local round placement i turn=0
    for ((round = 0; round < rounds; round++)); do
        for placement in $placements; do
            for i in "${!sides[@]}"; do
                measure "${sides[(i + turn) % ${#sides[@]}]}" "$placement"
            done
            turn=$((turn + 1))
        done
    done
}

selected=$(kernels)
echo "Overhead of default recording on $OMP_NUM_THREADS threads: the best of $rounds runs at each" \
    "code offset ($placements), then their geometric mean"
for level in $(levels); do
    for kernel in $selected; do
        build_all
        measure_all
        echo "$kernel $level done"
    done
done | tabulate
