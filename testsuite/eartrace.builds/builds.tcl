# SPDX-License-Identifier: GPL-3.0-or-later
# What the drivers in this folder share.

set app $top/testsuite/eartrace.plugin/app.c
set kernel $top/testsuite/eartrace.plugin/app-kernel.c

# Compiles with the plugin, and returns what the compiler said.
proc compile {args} {
    run_compiler $::GCC -fplugin=$::plugin {*}$args
}

# Runs ./app under the exact engine. Returns a dict from the values of `key` to their loads.
proc loads_by {key filters args} {
    run_traced EAR_ENGINE=exact LD_LIBRARY_PATH=. {*}$args ./app
    set loads {}
    foreach row [report_rows $::folder --by $key {*}$filters trace.ear] {
        dict incr loads [dict get $row $key] [dict get $row loads]
    }
    lsort -stride 2 $loads
}

proc check_counts {name args} {
    check_equal $name [loads_by region {--object picks} {*}$args] {work 2000}
}

proc same_bytes {first second} {
    expr {[dict get [run_in $::folder cmp $first $second] status] == 0}
}
