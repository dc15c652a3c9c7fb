# SPDX-License-Identifier: GPL-3.0-or-later
# Input: shape, microseconds, KiB, command.
{
    command = $0
    sub(/^[^ ]+ [^ ]+ [^ ]+ /, "", command)
    sub(/ -o [^ ]+/, "", command)
    note(shapes, $1)
    note(commands, command)
    keep_least(best, $1 SUBSEP command, $2 / 1000)
    if ($3 > memory[$1])
        memory[$1] = $3
}

END {
    printf "  %-48s", ""
    for (s = 1; s <= shapes["count"]; s++)
        printf " %9s", shapes[s]
    for (c = 1; c <= commands["count"]; c++) {
        printf "\n  %-48s", commands[c]
        for (s = 1; s <= shapes["count"]; s++) {
            key = shapes[s] SUBSEP commands[c]
            printf " %9s", key in best ? sprintf("%.0f", best[key]) : "-"
        }
    }
    printf "\n  %-48s", "the most memory that one took, MiB"
    for (s = 1; s <= shapes["count"]; s++)
        printf " %9.0f", memory[shapes[s]] / 1024
    print ""
}
