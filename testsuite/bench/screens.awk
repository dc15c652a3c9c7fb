# SPDX-License-Identifier: GPL-3.0-or-later
# Times are in microseconds, and memory in KiB.

function ms(microseconds) {
    return microseconds == "-" ? "-" : sprintf("%.0f ms", microseconds / 1000)
}

BEGIN { printf "  %-28s %9s %9s\n", "key", "answered", "finished" }

$1 == "key" {
    name = $0
    sub(/^[^ ]+ [^ ]+ [^ ]+ /, "", name)
    printf "  %-28s %9s %9s\n", name, ms($2), ms($3)
    if ($2 > slowest)
        slowest = $2
    next
}

{ figure[$1] = $2 }

END {
    printf "  %-44s %9s\n", "overview with its findings", ms(figure["findings"])
    target("first screen", ms(figure["first"]), "1000 ms", figure["first"] <= 1e6)
    target("slowest answer to a key", ms(slowest), "100 ms", slowest <= 1e5)
    target("peak memory", sprintf("%.0f MiB", figure["memory"] / 1024), "1024 MiB",
           figure["memory"] <= 1024 * 1024)
}
