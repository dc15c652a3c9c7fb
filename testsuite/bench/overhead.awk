# SPDX-License-Identifier: GPL-3.0-or-later
# Prints a row as soon as overhead.sh says that a kernel is done, and the targets at the end.
BEGIN {
    row = "  %-16s %-10s %8s %7s %8s %17s %13s  %s\n"
    printf row, "kernel", "level", "plain s", "traced", "control", "samples/s/thread",
        "bytes/sample", "output"
}

function seconds(side,    i, sum) {
    for (i = 1; i <= placements["count"]; i++)
        sum += log(best[side, placements[i]] / 1e6)
    return exp(sum / placements["count"])
}

function add_ratio(side, ratio) {
    log_sum[side, $2] += log(ratio)
    if (ratio > worst[side, $2])
        worst[side, $2] = ratio
    return sprintf("%.3f", ratio)
}

function finish_kernel(    plain, rate, size) {
    plain = seconds("plain")
    rate = samples ? samples / thread_seconds : 0
    size = bytes / (samples ? samples : 1)
    printf row, $1, $2, sprintf("%.3f", plain), add_ratio("traced", seconds("traced") / plain),
        add_ratio("control", seconds("control") / plain), sprintf("%.0f", rate),
        sprintf("%.2f", size), outputs["count"] == 1 ? "same" : "DIFFERS"
    fflush()

    note(levels, $2)
    kernels[$2]++
    keep_least(least, "rate", rate)
    if (size > largest_size)
        largest_size = size
    differing += outputs["count"] != 1
    delete best
    delete outputs
    samples = thread_seconds = bytes = 0
}

function ratio_target(name, level, traced, control, limit) {
    target(sprintf("%s, %s (control %.3f)", name, level, control), sprintf("%.3f", traced),
        sprintf("<= %.2f", limit), traced <= limit)
}

$3 == "done" {
    finish_kernel()
    next
}

{
    note(placements, $4)
    note(outputs, $6)
    keep_least(best, $3 SUBSEP $4, $5)
    samples += $7
    thread_seconds += $8 * $5 / 1e6
    bytes += $9
}

END {
    if (!levels["count"])
        exit 1
    print ""
    for (i = 1; i <= levels["count"]; i++) {
        level = levels[i]
        ratio_target("geometric mean", level, exp(log_sum["traced", level] / kernels[level]),
            exp(log_sum["control", level] / kernels[level]), 1.03)
        ratio_target("worst", level, worst["traced", level], worst["control", level], 1.10)
    }
    target("fewest samples a second a thread", sprintf("%.0f", least["rate"]), ">= 20000",
        least["rate"] >= 20000)
    target("most bytes a sample", sprintf("%.2f", largest_size), "<= 8", largest_size <= 8)
    target("kernels whose output differs", differing, "0", !differing)
}
