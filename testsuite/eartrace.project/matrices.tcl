# SPDX-License-Identifier: GPL-3.0-or-later
# What the tests of ear-reorder and of the study share. All of it works in $folder.

source $srcdir/$subdir/project.tcl

# Writes a coordinate file with these entry lines.
proc write_matrix {name kind rows cols entries} {
    write_file $::folder/$name "%%MatrixMarket matrix coordinate $kind\n$rows $cols\
        [llength $entries]\n[join $entries \n]\n"
}

proc random_below {limit} {
    expr {int(rand() * $limit)}
}

# The numbers from 1 to `count` in a random order.
proc shuffled {count} {
    set pairs {}
    for {set i 1} {$i <= $count} {incr i} {
        lappend pairs [list $i [expr {rand()}]]
    }
    lmap pair [lsort -real -index 1 $pairs] {lindex $pair 0}
}

# Entries of `blocks` dense blocks of size x size on the diagonal, with rows and columns shuffled.
proc hidden_blocks {blocks size} {
    set rows [shuffled [expr {$blocks * $size}]]
    set cols [shuffled [expr {$blocks * $size}]]
    for {set i 0} {$i < $blocks * $size} {incr i} {
        set first [expr {$i - $i % $size}]
        foreach col [lrange $cols $first $first+[expr {$size - 1}]] {
            lappend entries [list [lindex $rows $i] $col [expr {1 + rand()}]]
        }
    }
    return $entries
}

# Reorders into out.mtx, with the permutations in `rows` and `columns`.
proc reorder {name args} {
    run_in $::folder $::BUILD/bin/ear-reorder $name -o out.mtx --row-permutation rows \
        --column-permutation columns {*}$args
}

# Of a run's summary: `before`, `after` or `ratio` in each line that starts with `label`.
proc summary {result label column} {
    set lines [regexp -all -inline -line "^$label.*" [dict get $result err]]
    lmap line $lines {lindex $line end-[lsearch {ratio after before} $column]}
}

proc same_product {name} {
    run_in $::folder $::BUILD/examples/compare $name out.mtx rows columns
}
