#!/bin/bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Access totals estimated under default sampling, against counts that are known by construction.
# Settings: PROGRAMS (names in totals/), ROUNDS.
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"

rounds=${ROUNDS:-3}

echo "Access totals under default sampling: each of $rounds runs must be within the target"
for program in ${PROGRAMS:-$(basename -s .c "$bench"/totals/*.c)}; do
    compile traced -O2 -fno-tree-vectorize "$bench/totals/$program.c" -o "$work/$program"
    for ((round = 0; round < rounds; round++)); do
        expected=$(run "$work/$program")
        while IFS=, read -r key name accesses; do
            estimate=$(cell "$key" "$name" accesses)
            echo "$program $name $accesses $estimate"
        done <<<"$expected"
    done
done | tabulate
