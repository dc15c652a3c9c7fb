#!/bin/bash
# SPDX-License-Identifier: GPL-3.0-or-later
# How soon earview-tui answers on a large trace, as seen through tmux, whose own delay is included.
# Settings: SAMPLES; or SHAPE, from shapes.sh; or TRACE for a trace of your own.
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"
# shellcheck source=shapes.sh
source "$bench/shapes.sh"

terminal() {
    tmux -f /dev/null -S "$work/tmux" "$@"
}

now() {
    echo "${EPOCHREALTIME/./}"
}

# await INTERVAL TEST...: looks at the screen every so many seconds until the test passes on it.
await() {
    local deadline=$((SECONDS + 120))
    until screen=$(terminal capture-pane -p) && "${@:2}"; do
        ((SECONDS < deadline)) || die "earview-tui is stuck at: $screen"
        sleep "$1"
    done
}

shows() {
    [[ $screen == *$1* ]]
}

# The bottom row is left out, as a progress bar moves by itself.
differs_from() {
    [[ ${screen%$'\n'*} != "${1%$'\n'*}" ]]
}

# press NAME KEY [leave]: prints when the screen changed, and when it was finished, unless told to
# leave it running.
press() {
    local before start answered
    before=$(terminal capture-pane -p)
    start=$(now)
    terminal send-keys "$2"
    await 0.002 differs_from "$before"
    answered=$(($(now) - start))
    if [[ ${3:-} == leave ]]; then
        sleep 0.2
        echo "key $answered - $1"
    else
        shows "q quit" || await 0.02 shows "q quit"
        echo "key $answered $(($(now) - start)) $1"
    fi
}

tour() {
    local start
    terminal new-session -d -x 120 -y 40 sh
    start=$(now)
    terminal respawn-pane -k "$BUILD/bin/earview-tui" -- "${traces[@]}"
    await 0.005 shows Objects
    echo "first $(($(now) - start))"
    await 0.02 shows "q quit"
    echo "findings $(($(now) - start))"

    press "move the cursor" Down
    press "change the weight" m
    press "a table of objects" v
    press "a table of lines" v
    press "sort it" s
    press "go back" Escape
    press "source" 4
    press "addresses" 2
    press "zoom to an object" Enter
    press "zoom to a part of it" Enter
    press "a hot cache line" d
    press "go back" Escape
    press "go back" Escape
    press "go back" Escape
    press "heat map by time" 3
    press "heat map by thread" x
    press "latency" 5
    press "shared lines" 6
    press "events" 7
    press "back to a screen" 3
    # The scans of the shapes are over too soon.
    if [[ -z ${SHAPE:-} ]]; then
        press "start a scan" r leave
        press "help, during the scan" '?'
        press "back to the scan" Escape leave
        press "stop the scan" Escape
    fi
    echo "memory $(awk '/^VmHWM/ { print $2 }' "/proc/$(terminal display-message -p '#{pane_pid}')/status")"
}

trap 'terminal kill-server; rm -f "$work"/*.ear' EXIT
if [[ -n ${TRACE:-} ]]; then
    traces=("$(realpath "$TRACE")")
elif [[ -n ${SHAPE:-} ]]; then
    make_shape "$SHAPE"
else
    traces=("$trace")
    "$BUILD/check/make-trace" mixed "${SAMPLES:-100000000}" >"$trace"
fi
echo "earview-tui on $("$BUILD/bin/earview" info --format json "${traces[@]}" | jq .samples) samples," \
    "in the page cache"
tour | tabulate
