#!/bin/bash
# SPDX-License-Identifier: GPL-3.0-or-later
# earview report against perf report, on the same samples of page faults.
# Settings: SHAPES (PAGES:ROUNDS for each of two threads), ROUNDS.
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"

rounds=${ROUNDS:-3}
earview=$BUILD/bin/earview
data=$work/perf.data
imported=$work/imported.ear

echo "earview report against perf report --mem-mode --stdio: the best of $rounds runs"
compile plain -O2 -g "$bench/faults.c" -o "$work/faults"
for shape in ${SHAPES:-64:3000 4096:250 200000:1}; do
    rm -f "$data" "$imported"
    run perf record -N -q -e page-faults -c 1 -d -W -o "$data" "$work/faults" "${shape%:*}" "${shape#*:}"
    import=$(timed "$earview" import -o "$imported" "$data")
    samples=$(run "$earview" info --format json "$imported" | jq .samples)
    for ((round = 0; round < rounds; round++)); do
        peer=$(timed perf report --mem-mode --stdio -i "$data")
        usual=$(timed "$earview" report "$imported")
        # As perf's table has: a row for each function and data address.
        alike=$(timed "$earview" report --by function,module,address --bin-size 1 --sort samples \
            --columns share,samples --format csv "$imported")
        echo "$shape $samples $import $peer $usual $alike"
    done
done | tabulate
rm -f "$data"
