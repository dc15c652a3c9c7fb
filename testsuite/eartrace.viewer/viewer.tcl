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

proc wide_text {args} {
    dict get [run_in $::folder COLUMNS=999 $::earview {*}$args] out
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

# A dict from the names in one enum of the format, less their prefix, to their numbers.
proc format_numbers {enum prefix} {
    regexp "enum $enum \\{(\[^\}\]*)\\}" [read_file $::top/runtime/trace/format.h] - body
    set numbers {}
    foreach {- name} [regexp -all -inline -line "^ +$prefix\(\\w+)" $body] {
        dict set numbers [string tolower $name] [expr {[dict size $numbers] + 1}]
    }
    return $numbers
}

# Writes trace `name` from rows such as {objects id 1 name x}.
proc script_trace {name rows} {
    set tables [format_numbers ear_table EAR_TABLE_]
    set columns [format_numbers ear_column_id EAR_COLUMN_]
    set script ""
    foreach row $rows {
        append script [dict get $tables [lindex $row 0]]
        foreach {column value} [lrange $row 1 end] {
            set mark [expr {$column in {name text function file directory field} ? "'" : ""}]
            append script \t[dict get $columns $column]\t$mark$value
        }
        append script \n
    }
    exec $::BUILD/check/make-trace script <<$script >$::folder/$name
}

proc info_rows {args} {
    lmap {name text} $args {list info name $name text $text}
}

# The given columns of any command's CSV.
proc columns_of {columns args} {
    lmap row [csv_rows [view_text {*}$args --format csv]] {
        lmap column $columns {dict get $row $column}
    }
}

proc status_of {args} {
    dict get [view {*}$args] status
}
