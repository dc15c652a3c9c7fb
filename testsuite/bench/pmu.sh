#!/bin/bash
# SPDX-License-Identifier: GPL-3.0-or-later
# The pmu engine with page faults beside perf record, and earview import beside perf script.
# Settings: ROUNDS.
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"

rounds=${ROUNDS:-5}
record=(perf record -q -N --no-bpf-event -d -e page-faults:u -c 1 -o "$work/perf.data")
for side in plain traced; do
    compile "$side" -O2 -D_GNU_SOURCE "$bench/pmu.c" -o "$work/$side"
done
if ! "${record[@]}" true; then
    echo "The pmu engine: not measured, since perf cannot sample page faults here"
    exit
fi

measure() {
    local time
    time=$(timed "${@:2}")
    echo "$1 $time"
}

echo "The pmu engine, with page faults: the best of $rounds runs"
for ((round = 0; round < rounds; round++)); do
    measure faults-plain "$work/plain" faults
    measure faults-traced env EAR_EVENT=faults "$work/traced" faults
    "$BUILD/bin/earview" info --format json "$trace" | jq -r '"lost \(.lost)"'
    measure faults-perf "${record[@]}" "$work/plain" faults
    measure import "$BUILD/bin/earview" import -o "$trace" "$work/perf.data"
    measure script perf script -i "$work/perf.data" -F tid,time,addr,ip,sym
    measure regions-plain "$work/plain" regions
    measure regions-traced env EAR_EVENT=faults "$work/traced" regions
    for ((start = 0; start < 20; start++)); do
        measure start-auto env EAR_ENGINE=auto "$work/traced"
        measure start-probe env EAR_ENGINE=probe "$work/traced"
    done
done | tabulate
