# shellcheck shell=bash disable=SC2034,SC2154
# SPDX-License-Identifier: GPL-3.0-or-later
# Traces of many shapes, for the parts that time the viewer.

all_shapes="small long sites objects threads regions ranks contended"

# make_shape NAME: sets the array `traces`.
make_shape() {
    local generate=$BUILD/check/make-shape rank
    traces=("$work/$1.ear")
    case $1 in
    small) "$generate" 50000 100 10 4 4 ;;
    long) "$generate" 10000000 100 10 4 4 ;;
    sites) "$generate" 2000000 100000 100 4 4 ;;
    objects) "$generate" 2000000 100 100000 4 4 ;;
    threads) "$generate" 2000000 1000 100 512 4 ;;
    regions) "$generate" 2000000 20000 100 4 5000 ;;
    ranks)
        for ((rank = 0; rank < 256; rank++)); do
            traces[rank]=$work/ranks.$rank.ear
            "$generate" 8000 1000 100 4 20 "$rank" >"${traces[rank]}"
        done
        ;;
    contended)
        compile traced -O2 "$bench/contended.c" -o "$work/contended"
        EAR_ENGINE=exact OMP_NUM_THREADS=16 run "$work/contended" 2000000
        cat "$trace"
        ;;
    *) die "there is no shape $1" ;;
    esac >"$work/$1.ear"
}
