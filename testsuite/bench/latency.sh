#!/bin/bash
# SPDX-License-Identifier: GPL-3.0-or-later
# The latency that earview reports for a pointer chase, against what a plain build measures.
# Settings: SIZES (KiB), ROUNDS.
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"

rounds=${ROUNDS:-3}

if [[ $(uname -m) != x86_64 ]]; then
    echo "Pointer-chase latency: not measured, as it needs the x86 time-stamp counter"
    exit
fi

last_level_kib() {
    cat /dev/null /sys/devices/system/cpu/cpu0/cache/index*/size |
        awk '$1 + 0 > most { most = $1 + 0 } END { print most ? most : 32768 }'
}

# An array four times the size of the last-level cache counts as coming from memory.
memory_kib=$((4 * $(last_level_kib)))
for side in plain traced; do
    compile "$side" -O2 "$bench/latency.c" -o "$work/$side"
done

echo "Pointer-chase latency in timer ticks a load: the median of $rounds runs"
for kib in ${SIZES:-16 256 4096 16384 $memory_kib $((2 * memory_kib))}; do
    for ((round = 0; round < rounds; round++)); do
        true_ticks=$(run "$work/plain" "$kib")
        EAR_ENGINE=probe run "$work/traced" "$kib" >/dev/null
        reported_ticks=$(cell object links latency)
        echo "$kib $((kib >= memory_kib)) $true_ticks $reported_ticks"
    done
done | tabulate
