#!/bin/bash
# SPDX-License-Identifier: GPL-3.0-or-later
# The exact engine's memory: at ten times the data, at ten times the length, and on more threads.
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"

for side in plain traced; do
    compile "$side" -O2 "$bench/footprint.c" -o "$work/$side"
done
echo "Memory that the exact engine adds, where every thread reads all the data"
for case in "2 1 1" "2 100 1" "2 100 10" "2 1000 1" "16 1 1" "16 100 1" "16 1000 1"; do
    read -r OMP_NUM_THREADS size passes <<<"$case"
    echo "$case $(run "$work/plain" "$size" "$passes")" \
        "$(run env EAR_ENGINE=exact "$work/traced" "$size" "$passes")"
done | tabulate
