#!/bin/bash
# SPDX-License-Identifier: GPL-3.0-or-later
# The exact engine beside Cachegrind, with the same caches: whole-process wall time at -O2.
# Settings: KERNELS, ROUNDS, SHORTEN (each kernel runs that many times fewer repeats).
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"

rounds=${ROUNDS:-1}
shorten=${SHORTEN:-10}
# Cachegrind runs one thread at a time, and would spend most of it on a thread that spins.
cachegrind=(env OMP_WAIT_POLICY=passive valgrind --tool=cachegrind --cache-sim=yes --cachegrind-out-file=/dev/null
    "--I1=32768,8,64" "--D1=32768,8,64" "--LL=33554432,16,64")
exact=(env EAR_ENGINE=exact EAR_REGIONS=all "EAR_CACHE=L1=32K/8,L2=1M/16,L3=32M/16")

# Prints: kernel threads tool microseconds L1-misses
measure() {
    local threads time misses
    for threads in 1 2; do
        export OMP_NUM_THREADS=$threads
        time=$(timed "${cachegrind[@]}" "$work/plain")
        misses=$(awk '/D1 +misses/ { gsub(",", ""); print $4 }' "$work/stderr")
        echo "$kernel $threads cachegrind $time $misses"
        time=$(timed "${exact[@]}" "$work/traced")
        misses=$("$BUILD/bin/earview" report --format json "$trace" | jq 'map(.l1_misses) | add')
        echo "$kernel $threads exact $time $misses"
    done
}

selected=$(kernels)
echo "The exact engine beside Cachegrind, on 1/$shorten of each kernel's repeats: the best of $rounds runs"
for kernel in $selected; do
    read -ra sources <<<"$(kernel_sources "$kernel")"
    for side in plain traced; do
        compile "$side" -O2 -DSHORTEN="$shorten" "${sources[@]}" -o "$work/$side"
    done
    for ((round = 0; round < rounds; round++)); do
        measure
    done
done | tabulate
