#!/bin/bash
# SPDX-License-Identifier: GPL-3.0-or-later
# The runtime's memory in a run and one ten times longer, the cost of a fork, and reports over many
# ranks. Settings: MILLISECONDS (of the shorter run), ROUNDS.
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"

short=${MILLISECONDS:-1000}
rounds=${ROUNDS:-3}
for side in plain traced; do
    compile "$side" -O2 "$bench/runs.c" -o "$work/$side"
done

measure_memory() {
    local plain first second
    plain=$(run "$work/plain" "$1" "$2" "$short")
    first=$(run "$work/traced" "$1" "$2" "$short")
    second=$(run "$work/traced" "$1" "$2" $((10 * short)))
    echo "memory $1 $2 $((first - plain)) $((second - plain))"
}

make_ranks() {
    mkdir "$work/ranks"
    for ((rank = 0; rank < 1024; rank++)); do
        PMI_RANK=$rank PMI_SIZE=1024 EAR_OUTPUT=$work/ranks/trace.ear \
            "$work/traced" steady 1 3 >/dev/null 2>&1
    done
}

measure_report() {
    local traces=("$work"/ranks/*) time
    traces=("${traces[@]:0:$1}")
    time=$(timed prlimit --nofile=256 time -f %M -o "$work/peak" \
        "$BUILD/bin/earview" report --by rank,object "${traces[@]}")
    echo "report $1 $(cat "${traces[@]}" | wc -c) $time $(cat "$work/peak")"
}

echo "Long runs, forks and many ranks"
{
    measure_memory steady 1
    measure_memory steady 8
    measure_memory churn 4
    make_ranks
    for ((round = 0; round < rounds; round++)); do
        echo "fork $(run "$work/plain" fork 200) $(run "$work/traced" fork 200)"
        for count in 64 256 1024; do
            measure_report "$count"
        done
    done
} | tabulate
rm -r "$work/ranks"
