#!/bin/bash
# SPDX-License-Identifier: GPL-3.0-or-later
# `make sweep`: runs the example over sizes and threads, stores the runs, fits a model of the
# runtime and ranks its counters. The exact engine supplies the counters, so it needs no PMU.
set -euo pipefail

earview=$BUILD/bin/earview
database=$SWEEP_OUTPUT/runs.db
cores=$(env -u OMP_NUM_THREADS nproc)
sizes=${SWEEP_ROWS:-16000 32000 64000 128000 256000 500000 1000000 1400000 2000000 2800000 4000000}
teams=${SWEEP_THREADS:-1 $((cores > 4 ? cores / 2 : 1)) $((cores > 1 ? cores : 2))}
work=${SWEEP_WORK:-4000000} # rows multiplied in each run, over all its products
rounds=${SWEEP_ROUNDS:-5}

# run ENGINE ROWS THREADS. Threads that spin while they wait would crawl on a busy machine.
run() {
    rm -f "$SWEEP_OUTPUT/$1.ear"
    EAR_ENGINE=$1 EAR_OUTPUT=${SWEEP_OUTPUT//%/%%}/$1.ear OMP_NUM_THREADS=$3 \
        OMP_WAIT_POLICY=${OMP_WAIT_POLICY:-passive} \
        "$BUILD/examples/spmv" -n $(((work + $2 - 1) / $2)) -r "$2" &>"$SWEEP_OUTPUT/log" ||
        { cat "$SWEEP_OUTPUT/log" >&2 && exit 1; }
}

# Other jobs only ever slow a run, so the fastest of each configuration is kept.
declare -A fastest
time_one() {
    local time
    run auto "$1" "$2"
    time=$("$earview" report --view calls --format csv "$SWEEP_OUTPUT/auto.ear" |
        awk -F, 'NR == 1 { while (++column < NF && $column != "time_ns"); } NR == 2 { print $column }')
    if ((time <= ${fastest[$1 $2]:-time})); then
        fastest[$1 $2]=$time
        mv "$SWEEP_OUTPUT/auto.ear" "$SWEEP_OUTPUT/fastest-$1-$2.ear"
    fi
}

count_one() {
    echo "counting $1 rows, OMP_NUM_THREADS=$2"
    run exact "$1" "$2"
    "$earview" db add "$database" "$SWEEP_OUTPUT/fastest-$1-$2.ear" \
        --counts "$SWEEP_OUTPUT/exact.ear" --param "rows=$1,threads=$2" >/dev/null
    rm "$SWEEP_OUTPUT/fastest-$1-$2.ear" "$SWEEP_OUTPUT/exact.ear"
}

each_configuration() {
    local rows threads
    for rows in ${sizes//,/ }; do
        for threads in $(tr -s ', ' '\n' <<<"$teams" | sort -nu); do
            "$1" "$rows" "$threads"
        done
    done
}

show() {
    printf '\n$ %s\n' "$*"
    "$@"
}

mkdir -p "$SWEEP_OUTPUT"
[[ ! -e $database ]] || mv --backup=numbered "$database" "$database.old"
for ((round = 1; round <= rounds; round++)); do
    echo "timing, round $round of $rounds"
    each_configuration time_one
done
each_configuration count_one

# Not page-faults: they are the first touches of y, and so would only stand in for the size. The
# linear form is the one whose terms read as costs.
model=("$database" --region spmv --group rows --form linear
    --counters "accesses,l1_misses,l2_misses,llc_misses,tlb_misses,page_walks,context-switches")
show "$earview" model fit "${model[@]}"
show "$earview" model rank "${model[@]}" --by contribution
