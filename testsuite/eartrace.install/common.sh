# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash
# What the two trials share. Each sets `work`, its scratch folder, and then calls begin.
here=$(realpath "$(dirname "${BASH_SOURCE[0]}")")
top=$(realpath "$here/../..")

begin() {
    rm -rf --one-file-system "${work:?}"
    mkdir -p "$work"
}

# check NAME COMMAND...
check() {
    local name=$1 verdict=PASS
    shift
    "$@" >"$work/output" 2>&1 </dev/null || verdict=FAIL
    echo "$verdict: $name" | tee -a "$work/summary"
    [[ $verdict == PASS ]] || tail -n 20 "$work/output"
    cat "$work/output" >>"$work/log"
}

finish() {
    "$top/scripts/tally.sh" "$work/summary"
}

# A script for the main job: the exact engine counts every store, and the default one names the
# array. RUN goes before each of our programs.
# shellcheck disable=SC2016,SC2034
main_job='
    rm -f trace.ear* && EAR_ENGINE=exact $RUN ./a.out &&
    $RUN "$(command -v earview)" report --format csv --columns stores | grep "^cells,.*,100000," &&
    $RUN ./a.out && $RUN "$(command -v earview-tui)" | grep cells'
