# SPDX-License-Identifier: GPL-3.0-or-later
# Drives earview-tui through tmux, in $folder.

source $srcdir/eartrace.viewer/viewer.tcl

proc tmux {args} {
    set channel [open |[list tmux -u -f /dev/null -L eartrace-[pid] {*}$args 2>@1]]
    fconfigure $channel -encoding utf-8
    set output [read $channel]
    close $channel
    return $output
}

# Runs `body` with a tmux server of its own.
proc with_tmux {body} {
    if {[auto_execok tmux] eq ""} {
        unsupported "the screens need tmux"
        return
    }
    try {
        uplevel 1 $body
    } finally {
        set socket [string trim [tmux display-message -p {#{socket_path}}]]
        tmux kill-server
        file delete $socket
    }
}

# Each start has a session of its own, which prints the viewer's exit status and stays open.
proc start {settings args} {
    set ::session viewer[incr ::sessions]
    tmux new-session -d -s $::session -x 80 -y 24 -c $::folder \
        sh -c {"$@"; echo "exit status $?"; read line} sh \
        env -u NO_COLOR -u VISUAL {*}$settings $::earview_tui {*}$args
}

proc screen {args} {
    tmux capture-pane -p -t $::session {*}$args
}

proc resize {columns rows} {
    tmux resize-window -t $::session -x $columns -y $rows
}

# tmux would take a word such as 0x40 for the code of one key.
proc press {keys} {
    if {$keys ne ""} {
        tmux send-keys -t $::session -- {*}[regsub -all {(^| )0x} $keys {\10 x}]
    }
}

# Evaluates `condition` in the caller's scope until it holds, or ten seconds have passed.
proc wait_for {condition} {
    set deadline [expr {[clock milliseconds] + 10000}]
    while {![uplevel 1 [list expr $condition]] && [clock milliseconds] < $deadline} {
        after 10
    }
}

# Presses the keys, and waits until the screen matches. In the pattern, . stops at a line's end.
# `args` are further options for capture-pane.
proc after_keys {name keys pattern args} {
    press $keys
    wait_for {[regexp -- "(?n)$pattern" [set text [screen {*}$args]]]}
    check_match $name $text "(?n)$pattern"
}

# The same for the whole screen, which must be as in screens/`name`.txt. What was seen is left in
# $folder under that name.
proc check_screen {name keys} {
    set expected [read_file [source_path screens/$name.txt]]
    press $keys
    wait_for {[set text [screen]] eq $expected}
    write_file $::folder/$name.txt $text
    check "the $name screen" {$text eq $expected} "got:\n$text\nexpected:\n$expected"
}
