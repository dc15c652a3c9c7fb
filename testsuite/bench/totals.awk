# SPDX-License-Identifier: GPL-3.0-or-later
# Input: program, object or line, true accesses, estimated accesses.
{
    row = sprintf("%-12s %-18s %12.0f", $1, $2, $3)
    error = 100 * ($4 / $3 - 1)
    note(rows, row)
    runs[row]++
    error_sum[row] += error
    if (error * error > worst[row] * worst[row])
        worst[row] = error
    missed[row] += !within($4, $3, 0.10)
}

END {
    printf "  %-12s %-18s %12s %11s %12s  %s\n", "program", "object or line", "accesses",
        "mean error", "worst error", "target within 10%"
    for (r = 1; r <= rows["count"]; r++) {
        row = rows[r]
        printf "  %s %+10.1f%% %+11.1f%%  %s\n", row, error_sum[row] / runs[row], worst[row],
            verdict(!missed[row])
    }
}
