# SPDX-License-Identifier: GPL-3.0-or-later
# Input: "time KIND SLOW FIXED" and "estimate KIND TRACED LOST_NS", in seconds but for the last;
# "obstacle KIND REASON"; "large SAMPLES SECONDS KIB".
$1 != "large" { note(kinds, $2) }
$1 == "time" {
    keep_least(slow, $2, $3)
    keep_least(fixed, $2, $4)
}
$1 == "estimate" { estimate[$2] = $4 ? sprintf("%.0f%%", $4 / 1e7 / $3) : "not found" }
$1 == "obstacle" { obstacle[$2] = substr($0, length($1 $2) + 3) }
$1 == "large" {
    samples = $2
    seconds = $3
    mebibytes = $4 / 1024
}

END {
    printf "  %-14s %8s %8s %9s %7s %10s\n", "kind", "slow, s", "fixed, s", "speed-up", "saved",
        "estimated"
    for (k = 1; k <= kinds["count"]; k++) {
        kind = kinds[k]
        if (kind in obstacle)
            printf "  %-14s this machine cannot show it: %s\n", kind, obstacle[kind]
        else
            printf "  %-14s %8.3f %8.3f %8.2fx %6.0f%% %10s\n", kind, slow[kind], fixed[kind],
                slow[kind] / fixed[kind], 100 * (1 - fixed[kind] / slow[kind]), estimate[kind]
    }
    if (samples) {
        target("findings on " samples " samples, s", seconds, 3, seconds <= 3)
        target("  peak memory, MiB", sprintf("%.0f", mebibytes), 200, mebibytes <= 200)
    }
}
