# SPDX-License-Identifier: GPL-3.0-or-later
# What the drivers of this folder share.

# Settings under which each engine counts every store of work.h.
set engines {probe {EAR_ENGINE=probe EAR_PERIOD=1} exact EAR_ENGINE=exact faults EAR_EVENT=faults}
set scenario_flags {-O2 -D_GNU_SOURCE -rdynamic}

# A sanitizer brings its own malloc and dlopen, and needs more address space than a limit leaves.
set allocators [expr {$is_sanitized ? "app" : "app own-malloc"}]

# Leaves out page faults where the kernel does not let us sample them.
proc check_engines {args} {
    if {[string match "*cannot work here*" \
             [dict get [run_traced EAR_EVENT=faults {*}$args] err]]} {
        unsupported "the pmu engine: page faults cannot be sampled here"
        dict unset ::engines faults
    }
}

proc traces {{pattern {*.ear *.ear.*}}} {
    lsort -dictionary [glob -nocomplain -tails -directory $::folder {*}$pattern]
}

# The accesses to an object, or under `faults` its faults; 0 if it has none.
proc count_of {object args} {
    set count 0
    foreach row [report_rows $::folder --by object {*}$args] {
        if {[dict get $row object] eq $object} {
            incr count [dict get $row [expr {[dict exists $row faults] ? "faults" : "accesses"}]]
        }
    }
    return $count
}

# For each trace: its counts of the objects, and whether it is complete. Sorted.
proc contents {args} {
    lsort [lmap trace [traces] {
        concat [lmap object $args {count_of $object $trace}] [trace_info complete $trace]
    }]
}

# Starts a command in the background, and returns a channel to its input and output.
proc start_run {args} {
    open [list |env -C $::folder {*}$args 2>>$::folder/background.err] r+
}

# The same, once it has said "ready".
proc start_waiting {args} {
    set run [start_run {*}$args]
    while {[gets $run line] >= 0 && $line ne "ready"} {}
    return $run
}

# Ends its input, and returns its exit status or the signal that ended it.
proc finish_run {run} {
    if {[catch {close $run} - options]} {
        return [lindex [dict get $options -errorcode] 2]
    }
    return 0
}

# Waits up to 20 seconds for an expression of the caller's.
proc eventually {condition} {
    set deadline [expr {[clock seconds] + 20}]
    while {![uplevel 1 [list expr $condition]] && [clock seconds] < $deadline} {
        after 10
    }
}

# The runtime must hold no copy of it.
proc check_pipe_closes {args} {
    set run [start_run EAR_REGIONS=all {*}$args ./app closes_output]
    fconfigure $run -blocking 0
    eventually {[read $run] eq "" && [eof $run]}
    check "a pipe that the program closes is closed" {[eof $run]}
    fconfigure $run -blocking 1
    finish_run $run
}

proc remove_traces {} {
    file delete {*}[lmap name [traces] {file join $::folder $name}]
}

proc opens {trace} {
    expr {[dict get [run_in $::folder $::earview report $trace] status] == 0}
}
