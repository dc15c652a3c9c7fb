# SPDX-License-Identifier: GPL-3.0-or-later
# Input: KiB, whether that comes from memory, true ticks, reported ticks.
{
    note(sizes, $1)
    from_memory[$1] = $2
    runs[$1]++
    ticks[$1, "true", runs[$1]] = $3
    ticks[$1, "reported", runs[$1]] = $4
}

function median(size, kind,    sorted, n, i, value) {
    for (n = 1; n <= runs[size]; n++) {
        value = ticks[size, kind, n]
        for (i = n; i > 1 && sorted[i - 1] > value; i--)
            sorted[i] = sorted[i - 1]
        sorted[i] = value
    }
    return (sorted[int(n / 2)] + sorted[int((n + 1) / 2)]) / 2
}

END {
    printf "  %10s %8s %9s %8s  %s\n", "KiB", "true", "reported", "error", "target within 15%"
    for (s = 1; s <= sizes["count"]; s++) {
        actual = median(sizes[s], "true")
        reported = median(sizes[s], "reported")
        printf "  %10d %8.1f %9.1f %+7.1f%%  %s\n", sizes[s], actual, reported,
            100 * (reported / actual - 1),
            from_memory[sizes[s]] ? verdict(within(reported, actual, 0.15)) : "none (cached)"
    }
}
