# SPDX-License-Identifier: GPL-3.0-or-later
# Input: what was run, and its microseconds; or "lost" and a run's lost samples.
$1 == "lost" {
    lost += $2
    next
}

{
    keep_least(best, $1, $2)
}

END {
    ours = best["faults-traced"] / best["faults-plain"]
    theirs = best["faults-perf"] / best["faults-plain"]
    target("every first touch, over a plain run", sprintf("%.2f", ours), sprintf("< %.2f", theirs),
           ours < theirs)
    print "    (that target is perf record's figure)"
    target("samples lost", lost, 0, lost == 0)
    region = (best["regions-traced"] - best["regions-plain"]) / 2000
    target("ns to enter and leave a region", sprintf("%.0f", region), "< 100", region < 100)
    choice = best["start-auto"] - best["start-probe"]
    target("microseconds that auto adds to a start", choice, "< 500", choice < 500)
    speed = best["script"] / best["import"]
    target("import, times as fast as perf script", sprintf("%.1f", speed), "> 1", speed > 1)
}
