# SPDX-License-Identifier: GPL-3.0-or-later
# Input: program, the gate's exit status, and the largest change in l1_misses of a watched row.
{
    runs[$1]++
    ended[$1, $2]++
    if ($3 > largest[$1])
        largest[$1] = $3
}

END {
    passed = ended["unchanged", 0] + 0
    failed = ended["regression", 1] + 0
    target("unchanged runs that pass", passed, runs["unchanged"], passed == runs["unchanged"])
    target("regressions that fail", failed, runs["regression"], failed == runs["regression"])
    printf "  l1_misses moved by at most %.3f%% unchanged, and by %.1f%% in the regression\n",
        largest["unchanged"], largest["regression"]
}
