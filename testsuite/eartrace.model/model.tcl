# SPDX-License-Identifier: GPL-3.0-or-later
# What the tests of counters, energy, the database and the models share.

package require json

proc earview {args} {
    run_in $::folder $::earview {*}$args
}

proc json_of {args} {
    set out [dict get [earview {*}$args --format json] out]
    expr {$out eq "" ? {} : [json::json2dict $out]}
}

proc rows_of {args} {
    csv_rows [dict get [earview {*}$args --format csv] out]
}

proc check_refuses {name pattern args} {
    set result [earview {*}$args]
    check_match $name "[dict get $result status] [dict get $result out][dict get $result err]" \
        "^2 earview: .*$pattern"
}

proc check_between {name number low high} {
    check $name {[string is double -strict $number] && $low <= $number && $number <= $high} \
        "got '$number', expected $low to $high"
}

proc add_file {path text} {
    file mkdir [file dirname $::folder/$path]
    write_file $::folder/$path $text\n
}
