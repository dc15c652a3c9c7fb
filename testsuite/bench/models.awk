# SPDX-License-Identifier: GPL-3.0-or-later
# Input, between tabs: "call" name nanoseconds; "command" name microseconds KiB.
BEGIN {
    FS = "\t"
}

$1 == "call" {
    note(calls, $2)
    keep_least(best, $2, $3 + 0)
}

$1 == "command" {
    printf "  %-56s %8.0f ms %s\n", $2, $3 / 1000, $4 ? sprintf("%6.0f MiB", $4 / 1024) : ""
}

END {
    for (c = 1; c <= calls["count"]; c++)
        printf "  %-56s %8.1f ns\n", "one call: " calls[c], best[calls[c]]
}
