# SPDX-License-Identifier: GPL-3.0-or-later
# What the tests of findings share. They keep their files in $folder.

source $top/testsuite/eartrace.viewer/viewer.tcl

set modelled L1=32K/8,L2=1M/16,L3=8M/16,line=64,TLB=64/4,STLB=2048/16,page=4K

# The rows of `earview findings ARGS`.
proc findings {args} {
    csv_rows [view_text findings --format csv {*}$args]
}

# Records a command into trace.ear with that engine and number of threads.
proc record {engine threads args} {
    run_traced EAR_ENGINE=$engine OMP_NUM_THREADS=$threads OMP_WAIT_POLICY=passive \
        {*}[expr {$engine eq "exact" ? "EAR_CACHE=$::modelled" : ""}] {*}$args
}

# Checks that there is a finding of that kind, whose columns match the patterns.
proc check_found {name rows kind args} {
    set found [lindex [having $rows kind $kind] 0]
    set matches [expr {$found ne ""}]
    foreach {column pattern} $args {
        set matches [expr {$matches && [string match $pattern [dict get $found $column]]}]
    }
    check $name {$matches} "expected $kind with $args in:\n[join $rows \n]"
}

proc check_kinds {name rows expected} {
    check $name {[distinct kind $rows] eq [lsort $expected]} \
        "expected '$expected' in:\n[join $rows \n]"
}
