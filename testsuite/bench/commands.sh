#!/bin/bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Each earview command on traces of many shapes.
# Settings: SHAPES, ROUNDS, ONLY (a pattern that the commands must match).
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"
# shellcheck source=shapes.sh
source "$bench/shapes.sh"

commands=(
    info
    report
    "report --by "{field,memory,function,line,instruction,module,region,thread,core,rank}
    "report --by "{level,address,time,bucket,object\,thread\,line}
    "report --by line --"{"cutoff 0","format csv","format json","buckets default"}
    "report --by address --bin-size 4K --format csv"
    "report --thread 1 --loads"
    "report --view "{curve,sharing,contention,first-touch,calls}
    findings
    "diff --by "{object,line}
    "merge -o /dev/null"{""," --summary-only"}
    "export -o /dev/null --to "{callgrind,html,events,"events --format json"}
)

# Prints microseconds and KiB. The views are for traces of real runs, and a diff for single files.
measure() {
    local words operands=("${traces[@]}")
    read -ra words <<<"$1"
    case $1 in
    *--view*) [[ $shape == contended ]] || return 0 ;;
    diff*) operands=("${traces[0]}" "${traces[-1]}") ;;
    esac
    echo "$shape $(timed env time -f %M -o "$work/memory" "$BUILD/bin/earview" "${words[@]}" \
        "${operands[@]}") $(cat "$work/memory") $1"
}

echo "earview: milliseconds, the best of ${ROUNDS:=2} runs"
for shape in ${SHAPES:-$all_shapes}; do
    make_shape "$shape"
    for command in "${commands[@]}"; do
        for ((round = 0; round < ROUNDS; round++)); do
            [[ ! $command =~ ${ONLY:-.} ]] || measure "$command"
        done
    done
done | tabulate
rm -f "$work"/*.ear "$work/stdout"
