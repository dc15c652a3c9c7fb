#!/bin/bash
# SPDX-License-Identifier: GPL-3.0-or-later
# What each fix in examples/findings gains in plain builds, beside the loss that earview estimated;
# and what findings take on a large trace.
# Settings: KINDS, ROUNDS, SAMPLES.
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"

examples=$bench/../../examples/findings
rounds=${ROUNDS:-5}
samples=${SAMPLES:-100000000}
export OMP_PROC_BIND=spread OMP_PLACES=cores
OMP_NUM_THREADS=$(nproc)

# Prints why this machine cannot show a fix, if it cannot.
obstacle() {
    local nodes=(/sys/devices/system/node/node[0-9]*)
    case $1 in
    first-touch) ((${#nodes[@]} > 1)) || echo "one NUMA node" ;;
    *-sharing | imbalance) ((OMP_NUM_THREADS > 1)) || echo "one core" ;;
    tlb)
        grep -qsE '\[(always|madvise)\]' /sys/kernel/mm/transparent_hugepage/enabled ||
            echo "no huge pages"
        ;;
    esac
}

seconds() {
    run "$1" | awk '$1 == "seconds" { print $2 }'
}

estimate_ns() {
    "$BUILD/bin/earview" findings --format json "$trace" 2>/dev/null |
        jq --arg kind "$1" 'map(select(.kind == $kind).time_lost_ns) | add // 0'
}

echo "Fixes for findings, on $OMP_NUM_THREADS threads: the best of $rounds runs of plain builds"
{
    for kind in ${KINDS:-$(basename -s .c "$examples"/*.c)}; do
        reason=$(obstacle "$kind")
        if [[ $reason ]]; then
            echo "obstacle $kind $reason"
            continue
        fi
        compile plain -O2 "$examples/$kind.c" -o "$work/slow"
        compile plain -O2 -DFIXED "$examples/$kind.c" -o "$work/fixed"
        compile traced -O2 "$examples/$kind.c" -o "$work/traced"
        for ((round = 0; round < rounds; round++)); do
            echo "time $kind $(seconds "$work/slow") $(seconds "$work/fixed")"
        done
        echo "estimate $kind $(seconds "$work/traced") $(estimate_ns "$kind")"
    done

    if ((samples > 0)); then
        "$BUILD/check/make-trace" mixed "$samples" >"$work/large.ear"
        /usr/bin/time -f "large $samples %e %M" -o "$work/usage" \
            "$BUILD/bin/earview" findings "$work/large.ear" >/dev/null
        cat "$work/usage"
        rm "$work/large.ear"
    fi
} | tabulate
