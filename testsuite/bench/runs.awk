# SPDX-License-Identifier: GPL-3.0-or-later
# Input: "memory" shape threads KiB KiB; "fork" plain traced; "report" ranks bytes microseconds KiB.
$1 == "memory" {
    name = $2 ", " $3 " thread" ($3 > 1 ? "s" : "")
    target(name ": MiB a thread", sprintf("%.2f", $5 / 1024 / $3), "2", $5 <= 2048 * $3)
    target(name ": 10 times longer", sprintf("%+.0f KiB", $5 - $4), "+512 KiB", $5 - $4 <= 512)
}

$1 == "fork" {
    keep_least(best, "plain", $2)
    keep_least(best, "traced", $3)
}

$1 == "report" {
    note(counts, $2)
    bytes[$2] = $3
    keep_least(best, $2, $4)
    keep_least(peak, $2, $5)
}

END {
    printf "  fork and exec: %d us plain, %d us traced\n", best["plain"], best["traced"]
    for (c = 1; c <= counts["count"]; c++) {
        ranks = counts[c]
        printf "  report over %4d ranks: %5.1f MB, %6.0f ms, %5.1f MiB\n", ranks, bytes[ranks] / 1e6,
            best[ranks] / 1000, peak[ranks] / 1024
    }
    growth = best[1024] / bytes[1024] / (best[256] / bytes[256])
    target("time a byte, 1,024 ranks to 256", sprintf("%.2fx", growth), "1.25x", growth <= 1.25)
    target("memory at 1,024 ranks", sprintf("%.0f MiB", peak[1024] / 1024), "100 MiB",
        peak[1024] <= 102400)
}
