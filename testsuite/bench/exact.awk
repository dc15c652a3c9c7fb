# SPDX-License-Identifier: GPL-3.0-or-later
# One row for each kernel.
{
    note(kernels, $1)
    keep_least(seconds, $1 SUBSEP $2 SUBSEP $3, $4 / 1e6)
    misses[$1, $2, $3] = $5
}

function speed_up(kernel, threads) {
    return seconds[kernel, threads, "cachegrind"] / seconds[kernel, threads, "exact"]
}

END {
    printf "  %-16s %13s %9s %13s %9s %12s %7s\n", "kernel", "Cachegrind s", "1 thread", "Cachegrind s",
        "2 threads", "L1 misses", "of its"
    for (k = 1; k <= kernels["count"]; k++) {
        kernel = kernels[k]
        printf "  %-16s %13.2f %8.2fx %13.2f %8.2fx %12d %7.3f\n", kernel,
            seconds[kernel, 1, "cachegrind"], speed_up(kernel, 1), seconds[kernel, 2, "cachegrind"],
            speed_up(kernel, 2), misses[kernel, 1, "exact"],
            misses[kernel, 1, "exact"] / misses[kernel, 1, "cachegrind"]
        for (threads = 1; threads <= 2; threads++)
            logs[threads] += log(speed_up(kernel, threads))
    }
    for (threads = 1; threads <= 2; threads++) {
        mean = exp(logs[threads] / kernels["count"])
        least = threads == 1 ? 3 : 5
        target("geometric mean on " threads, sprintf("%.2fx", mean), ">= " least, mean >= least)
    }
}
