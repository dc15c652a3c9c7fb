# SPDX-License-Identifier: GPL-3.0-or-later
# One row for each group of files at each level.
{
    group = sprintf("%-8s %-10s", $1, $2)
    note(groups, group)
    note(files, $3)
    keep_least(best, group SUBSEP $3 SUBSEP $4, $5 / 1e6)
}

function print_group(group,    i, file, plain, traced, ratio, worst, worst_file) {
    for (i = 1; i <= files["count"]; i++) {
        file = files[i]
        if (!((group, file, "traced") in best))
            continue
        plain += best[group, file, "plain"]
        traced += best[group, file, "traced"]
        ratio = best[group, file, "traced"] / best[group, file, "plain"]
        if (ratio > worst) {
            worst = ratio
            worst_file = file
        }
    }
    printf "  %s %8.2f %7.2f  %-14s %.2f %s\n", group, plain, traced / plain,
        verdict(traced / plain <= 1.5), worst, worst_file
}

END {
    printf "  %-8s %-10s %8s %7s  %-14s %s\n", "files", "level", "plain s", "traced",
        "target <= 1.5", "worst file"
    for (g = 1; g <= groups["count"]; g++)
        print_group(groups[g])
}
