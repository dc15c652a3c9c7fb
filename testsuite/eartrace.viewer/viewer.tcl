# SPDX-License-Identifier: GPL-3.0-or-later
# What the viewer's tests share. They keep their files in $folder.

package require json

# Writes trace `name` from the generator's arguments, which may start with NAME=VALUE words.
proc make_trace {name args} {
    set settings [lsearch -all -inline $args *=*]
    exec env {*}$settings $::BUILD/check/make-trace {*}[lrange $args [llength $settings] end] \
        >$::folder/$name
}

proc view {args} {
    run_in $::folder $::earview {*}$args
}

proc view_text {args} {
    dict get [view {*}$args] out
}

# The given columns of a report, as a list of rows.
proc table {columns args} {
    lmap row [report_rows $::folder {*}$args] {
        lmap column $columns {dict get $row $column}
    }
}

proc check_table {name columns arguments expected} {
    check_equal $name [table $columns {*}$arguments] [lmap row $expected {list {*}$row}]
}

proc check_refused {name arguments pattern} {
    set result [view {*}$arguments]
    check_match $name "[dict get $result status] [dict get $result err]" "^2 earview: .*$pattern"
}
