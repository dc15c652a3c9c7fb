#!/bin/bash
# SPDX-License-Identifier: GPL-3.0-or-later
# `make sweep`: runs the example over sizes and threads, stores the runs, fits a model of the
# runtime and ranks its counters. The exact engine supplies the counters, so it needs no PMU.
set -euo pipefail

earview=$BUILD/bin/earview
database=$SWEEP_OUTPUT/runs.db
cores=$(env -u OMP_NUM_THREADS nproc)
sizes=${SWEEP_ROWS:-16000 32000 64000 128000 256000 512000 1000000 2000000 4000000}
teams=${SWEEP_THREADS:-1 $((cores > 4 ? cores / 2 : 1)) $((cores > 1 ? cores : 2))}
work=${SWEEP_WORK:-4000000} # rows multiplied in each run, over all its products

# run ENGINE ROWS THREADS. Threads that spin while they wait would crawl on a busy machine.
run() {
    rm -f "$SWEEP_OUTPUT/$1.ear"
    EAR_ENGINE=$1 EAR_OUTPUT=${SWEEP_OUTPUT//%/%%}/$1.ear OMP_NUM_THREADS=$3 \
        OMP_WAIT_POLICY=${OMP_WAIT_POLICY:-passive} \
        "$BUILD/examples/spmv" -n $(((work + $2 - 1) / $2)) -r "$2" &>"$SWEEP_OUTPUT/log" ||
        { cat "$SWEEP_OUTPUT/log" >&2 && exit 1; }
}

show() {
    printf '\n$ %s\n' "$*"
    "$@"
}

mkdir -p "$SWEEP_OUTPUT"
[[ ! -e $database ]] || mv --backup=numbered "$database" "$database.old"
for rows in ${sizes//,/ }; do
    for threads in $(tr -s ', ' '\n' <<<"$teams" | sort -nu); do
        echo "$rows rows, OMP_NUM_THREADS=$threads"
        run auto "$rows" "$threads"
        run exact "$rows" "$threads"
        "$earview" db add "$database" "$SWEEP_OUTPUT/auto.ear" --counts "$SWEEP_OUTPUT/exact.ear" \
            --param "rows=$rows,threads=$threads" >/dev/null
    done
done

model=("$database" --region spmv --target runtime_s --group rows --threads threads
    --counters "accesses,l1_misses,l2_misses,llc_misses,tlb_misses,page_walks")
show "$earview" model fit "${model[@]}"
show "$earview" model rank "${model[@]}" --by contribution
