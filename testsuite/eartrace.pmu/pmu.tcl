# SPDX-License-Identifier: GPL-3.0-or-later
# What the drivers of this folder share.

set captures [file dirname $top]/shared/data/captures

proc describe {args} {
    dict get [run_in $::folder $::BUILD/check/pmu-describe {*}$args] out
}

proc write_bytes {name bytes} {
    set channel [open $::folder/$name wb]
    puts -nonewline $channel $bytes
    close $channel
    return $name
}

proc read_bytes {name} {
    set channel [open [file join $::folder $name] rb]
    set bytes [read $channel]
    close $channel
    return $bytes
}

proc perf_record {type misc body} {
    binary format issa* $type $misc [expr {8 + [string length $body]}] $body
}

# Checks that each dict of `rows` has the keys and values of the one at its place in `expected`.
proc check_rows {name rows expected} {
    set seen [lmap row $rows wanted $expected {
        expr {[catch {dict filter $row key {*}[dict keys $wanted]} part] ? $row
              : [lsort -stride 2 $part]}
    }]
    check_equal $name $seen [lmap wanted $expected {lsort -stride 2 $wanted}]
}

# Asks perf, so that a fault of ours cannot pass for a machine without the event.
proc can_count {event args} {
    set result [run_in $::folder {*}$args perf stat -x, -e $event true]
    expr {[dict get $result status] == 0 && [regexp -line {^[0-9]} [dict get $result err]]}
}

# The words that run a command without privilege, in a folder that it can write; or "none".
proc unprivileged {} {
    if {[exec id -u] != 0} {
        return {}
    }
    set words {setpriv --reuid=65534 --regid=65534 --clear-groups}
    file attributes $::folder -permissions 0777
    set can_read [expr {[dict get [run_in $::folder {*}$words test -x $::earview] status] == 0}]
    expr {$can_read && [can_count page-faults:u {*}$words] ? $words : "none"}
}

# Builds a tree to stand for /sys from PMU {FILE TEXT ...} pairs. Returns the setting that uses it.
proc sysfs_tree {name pmus} {
    dict for {pmu files} [dict merge {software {type 1}} $pmus] {
        dict for {file text} $files {
            set path $::folder/$name/bus/event_source/devices/$pmu/$file
            file mkdir [file dirname $path]
            write_file $path $text\n
        }
    }
    return EAR_SYSFS=$::folder/$name
}

proc intel_core {name loads stores args} {
    set files [dict create type 4 caps/pmu_name $name caps/max_precise 3 \
        format/event config:0-7 format/umask config:8-15 format/ldlat config1:0-15 \
        events/mem-loads $loads,ldlat=3 {*}$args]
    expr {$stores eq "" ? $files : [dict replace $files events/mem-stores $stores]}
}

set frontend {format/frontend config1:0-23}
set golden_cove [intel_core sapphire_rapids event=0xcd,umask=0x1 event=0xcd,umask=0x2 \
    events/mem-loads-aux event=0x03,umask=0x82 {*}$frontend]

# Returns the settings that put fake-pmu.c in the kernel's place.
proc fake_pmu {} {
    run_compiler $::GCC -D_GNU_SOURCE -O1 -shared -fPIC fake-pmu.c -o fake-pmu.so
    list [sysfs_tree golden-cove [list cpu $::golden_cove]] LD_PRELOAD=$::folder/fake-pmu.so
}
