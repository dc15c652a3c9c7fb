# SPDX-License-Identifier: GPL-3.0-or-later
# What the drivers in this folder share.

# Runs make in the checkout, on the tree as it is already built.
proc run_make {args} {
    run_in $::top MAKEFLAGS= MAKELEVEL= make --assume-old=all BUILD=$::BUILD GCC=$::GCC {*}$args
}

proc check_succeeds {name result} {
    check $name {[dict get $result status] == 0} [dict get $result err]
}
