# SPDX-License-Identifier: GPL-3.0-or-later
# Input: the lines of queries.c, and "memory KIB".
$1 == "memory" {
    memory = $2 > memory ? $2 : memory
    next
}

{
    note(names, $1)
    kind[$1] = $2
    samples[$1] = $3
    keep_least(time, $1, $4)
    keep_least(wait, $1, $5)
}

END {
    printf "  %-18s %11s %8s %21s\n", "query", "samples", "ms", "longest unanswered ms"
    for (n = 1; n <= names["count"]; n++) {
        name = names[n]
        printf "  %-18s %11d %8.0f %21.0f\n", name, samples[name], time[name], wait[name]
        figure = kind[name] == "scan" ? wait[name] : time[name]
        if (figure > worst[kind[name]])
            worst[kind[name]] = figure
    }
    target("first screen, ms", int(worst["first"]), 1000, worst["first"] <= 1000)
    target("a key that sums answer, ms", int(worst["sums"]), 100, worst["sums"] <= 100)
    target("progress or cancelling in a scan, ms", int(worst["scan"]), 100, worst["scan"] <= 100)
    target("peak memory, MiB", int(memory / 1024), 1024, memory <= 1024 * 1024)
}
