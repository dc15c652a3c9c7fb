#!/bin/bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Reorders each matrix in the folder MATRICES, measures the product with eartrace, and leaves
# results.csv, table.txt, chart.png and a picture of each pattern in STUDY_OUTPUT.
# Settings: ROUNDS (timings of each order, of which the best counts), TIMED_ENTRIES, EAR_CACHE.
set -euo pipefail
shopt -s nullglob nocaseglob nocasematch inherit_errexit
export LC_ALL=C
cache=${EAR_CACHE:+EAR_CACHE=$EAR_CACHE}
unset "${!EAR_@}" "${!OMP_@}" "${!GOMP_@}"

here=$(dirname "$0")
programs=${BUILD:?run this through make study}/examples
output=${STUDY_OUTPUT:?}
rounds=${ROUNDS:-7}
cores=$(nproc)
orders=(original w=1 variable partition)
declare -A reorder_option=(["w=1"]=--window=1 [variable]=--window=variable [partition]=--threads=16)
thread_counts=(1 2 4 8 16)
# Enough that the first product, which finds the caches empty, does not rule the misses.
modelled_products=10
# About 20 ms of work for each timing.
timed_entries=${TIMED_ENTRIES:-40000000}

die() {
    echo "study: $*" >&2
    exit 2
}

unpack() {
    case $1 in
    *.xz) xz --decompress --stdout ;;
    *.gz) gzip --decompress --stdout ;;
    *) cat ;;
    esac <"$1"
}

# Fails if the matrix cannot be read. Ends the study if a product changes.
make_orders() {
    local order
    for order in "${orders[@]:1}"; do
        "$BUILD/bin/ear-reorder" --quiet "${reorder_option[$order]}" - -o "$work/$order.mtx" \
            --row-permutation "$work/rows" --column-permutation "$work/columns" \
            <"$work/original.mtx" 2>"$work/error" || return
        "$programs/compare" "$work"/{original.mtx,"$order.mtx",rows,columns} ||
            die "$name: the order $order changed the product"
    done
}

# multiply PROGRAM ORDER PRODUCTS NAME=VALUE...: prints all that the program says.
multiply() {
    env "${@:4}" "$programs/$1" -n "$3" "$work/$2.mtx" >"$work/said" 2>&1 ||
        die "$name: $(cat "$work/said")"
    cat "$work/said"
}

report() {
    "$BUILD/bin/earview" report --format json "$@" "$work/trace.ear"
}

# Prints x's conflicts, line conflicts and misses, and the busiest thread's accesses over the mean.
count() {
    local order=$1 threads=$2
    rm -f "$work/trace.ear"
    multiply spmv "$order" "$modelled_products" OMP_NUM_THREADS="$threads" OMP_WAIT_POLICY=passive \
        EAR_ENGINE=exact EAR_OUTPUT="$work/trace.ear" ${cache:+"$cache"} >/dev/null
    [[ -e $work/trace.ear ]] || die "$name: no trace was written: $(cat "$work/said")"
    { report --by object && report --by thread; } | jq --raw-output --slurp '
        (.[0] | map(select(.object == "x"))[0] | [.conflicts, .line_conflicts, .l1_misses, .l2_misses])
        + [.[1] | map(.accesses) | max * length / add * 100 | round / 100]
        | map(. // error("the trace has no counts for x")) | @csv'
}

# Fills `best` with the milliseconds of a product. The orders take turns, to meet the same noise.
time_orders() {
    local threads=$1 products=$2 round order time
    for ((round = 0; round < rounds; round++)); do
        for order in "${orders[@]}"; do
            time=$(multiply spmv-plain "$order" "$products" OMP_NUM_THREADS="$threads" \
                OMP_PROC_BIND=spread | awk '/ ms each$/ { print $(NF - 2) }')
            best[$order]=$(printf '%s\n' "$time" ${best[$order]:+"${best[$order]}"} | sort -g | sed 1q)
        done
    done
}

measure() {
    local entries threads order counts
    entries=$(multiply spmv-plain original 1 | awk '/ entries, / { print $4 }')
    for threads in "${thread_counts[@]}"; do
        local -A best=()
        # Threads that share a core only wait for each other, so their time would mean nothing.
        ((threads > cores)) || time_orders "$threads" $((timed_entries / (entries + 5000) + 3))
        for order in "${orders[@]}"; do
            counts=$(count "$order" "$threads")
            echo "$name,$order,$threads,$counts,${best[$order]:-}"
        done
    done
}

draw_patterns() {
    local order
    for order in "${orders[@]}"; do
        "$programs/density" "$work/$order.mtx" >"$work/$order.density"
    done
    NAME=$name ORDERS=${orders[*]} WORK=$work gnuplot "$here/pattern.gp" >"$work/pattern.png"
    mv "$work/pattern.png" "$output/pattern-$name.png"
}

# Sets `name` to one that is unique, and plain enough for a table, a spreadsheet and a plot.
choose_name() {
    name=${1##*/}
    name=${name%.[mM][tT][xX]*}
    name=${name//[^A-Za-z0-9._-]/_}
    [[ $name == [A-Za-z0-9]* ]] || name=_$name
    while [[ " ${names[*]} " == *" $name "* ]]; do
        name+=_
    done
}

folder=${MATRICES:-}
folder=${folder/#\~/$HOME}
[[ -d $folder ]] || die "name a folder of Matrix Market files: make study MATRICES=DIR"
[[ $rounds,$timed_entries =~ ^[1-9][0-9]*,[1-9][0-9]*$ ]] ||
    die "ROUNDS and TIMED_ENTRIES must be positive numbers"
files=("$folder"/*.mtx{,.xz,.gz})
((${#files[@]} > 0)) || die "there is no .mtx, .mtx.xz or .mtx.gz file in $folder"
hash gnuplot jq || die "run make deps first"
mkdir -p "$output"
work=$(mktemp -d "$output/work.XXXXXX")
trap 'rm -rf "$work"' EXIT

names=()
status=0
echo matrix,order,threads,conflicts,line_conflicts,l1_misses,l2_misses,imbalance,ms \
    >"$work/results.csv"
for file in "${files[@]}"; do
    choose_name "$file"
    if ! unpack "$file" >"$work/original.mtx" 2>"$work/error" || ! make_orders; then
        echo "$name: cannot be read: $(sed 's/^-:/line /' "$work/error")" >&2
        status=2
    elif [[ $(sed 1q "$work/partition.mtx") == *" array "* ]]; then
        echo "$name: left out, as it is dense"
    elif [[ $(sed '/^%/d; q' "$work/partition.mtx") == *" 0" ]]; then
        echo "$name: left out, as it has no entries"
    else
        echo "$name: the product is unchanged; measuring"
        names+=("$name")
        measure >>"$work/results.csv"
        draw_patterns
    fi
done
((${#names[@]} > 0)) || die "no sparse matrix could be read"

awk -v cores="$cores" -v plot="$work/ratios" -f "$here/table.awk" "$work/results.csv" \
    >"$work/table.txt"
NAMES=${names[*]} ORDERS=${orders[*]:1} WORK=$work gnuplot "$here/chart.gp" >"$work/chart.png"
mv "$work"/{results.csv,table.txt,chart.png} "$output"
echo
cat "$output/table.txt"
printf '\nIn %s: results.csv, table.txt, chart.png and pattern-*.png\n' "$output"
exit "$status"
