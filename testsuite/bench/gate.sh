#!/bin/bash
# SPDX-License-Identifier: GPL-3.0-or-later
# The recipe for CI in doc/comparing.md: unchanged runs must pass, and a regression of 10% fail.
# Settings: ROUNDS.
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"

rounds=${ROUNDS:-100}
recipe=$bench/../../doc/comparing.md
read -ra settings <<<"$(sed -n 's/^export //p' "$recipe" | tr '\n' ' ')"
limits=$(sed -n 's/^earview diff --fail-above \([^ ]*\) .*/\1/p' "$recipe")

# Runs a program, and prints the gate's exit status and the largest change in a row that it watches.
judge() {
    local status=0
    run env "${settings[@]}" "$work/$1" >/dev/null
    "$BUILD/bin/earview" diff --fail-above "$limits" --format json "$work/baseline.ear" "$trace" \
        >"$work/changes" 2>/dev/null || status=$?
    echo "$1 $status $(jq '(map(.l1_misses_old) | add / 100) as $least
        | map(select(.l1_misses_old >= $least).l1_misses_change | fabs) | max' "$work/changes")"
}

echo "earview diff --fail-above $limits, against one baseline"
compile traced -O2 "$bench/gate.c" -o "$work/unchanged"
compile traced -O2 -DREGRESSION "$bench/gate.c" -o "$work/regression"
run env "${settings[@]}" "$work/unchanged" >/dev/null
"$BUILD/bin/earview" merge --summary-only -o "$work/baseline.ear" "$trace"
{
    for ((round = 0; round < rounds; round++)); do
        judge unchanged
    done
    judge regression
} | tabulate
