# SPDX-License-Identifier: GPL-3.0-or-later
# Input: shape, samples, and the microseconds of import, perf, the usual report and one like perf's.
{
    note(shapes, $1)
    samples[$1] = $2
    for (field = 3; field <= 6; field++)
        keep_least(best, $1 SUBSEP field, $field / 1000)
}

END {
    printf "  %-12s %9s %9s %9s %18s %18s  %s\n", "pages:rounds", "samples", "import ms", "perf ms",
        "report ms", "by address ms", "target 10x"
    for (s = 1; s <= shapes["count"]; s++) {
        shape = shapes[s]
        peer = best[shape, 4]
        printf "  %-12s %9d %9.0f %9.0f %9.1f (%5.1fx) %9.1f (%5.1fx)  %s\n", shape, samples[shape],
            best[shape, 3], peer, best[shape, 5], peer / best[shape, 5], best[shape, 6],
            peer / best[shape, 6], verdict(peer >= 10 * best[shape, 5] && peer >= 10 * best[shape, 6])
    }
}
