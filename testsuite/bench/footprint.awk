# SPDX-License-Identifier: GPL-3.0-or-later
# The run on one MiB gives the fixed amount for its number of threads.
BEGIN {
    printf "  %7s %9s %7s %10s %s\n", "threads", "data MiB", "passes", "added MiB", "beyond the fixed amount"
}

{
    added = ($5 - $4) / 1024
    printf "  %7d %9d %7d %10.1f", $1, $2, $3, added
    if ($2 == 1)
        fixed = added
    else
        printf " %5.1f%% of the data, target <= 50%%: %s", 100 * (added - fixed) / $2,
            verdict(added - fixed <= $2 / 2)
    print ""
}
