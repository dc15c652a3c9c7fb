#!/bin/bash
# SPDX-License-Identifier: GPL-3.0-or-later
# The viewer's queries on a large generated trace, which is in the page cache.
# Settings: SAMPLES, ROUNDS; or TRACE, to use that one.
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"

rounds=${ROUNDS:-3}
large=${TRACE:-$work/large.ear}
[[ -e $large ]] || "$BUILD/check/make-trace" mixed "${SAMPLES:-100000000}" >"$large"

echo "Queries on a trace of $(($(stat -c %s "$large") / 1000000)) MB: the best of $rounds runs"
for ((round = 0; round < rounds; round++)); do
    run time -f 'memory %M' -o "$work/memory" "$BUILD/check/queries" "$large"
    cat "$work/memory"
done | tabulate
rm -f "$work/large.ear"
