# SPDX-License-Identifier: GPL-3.0-or-later
# The pattern of the matrix NAME in each of ORDERS, from the grids that density leaves in WORK.
name = system('echo "$NAME"')
orders = system('echo "$ORDERS"')
work = system('echo "$WORK"')

# A cell is a pixel, and four shades keep the file small.
cells = 200.
width = words(orders) * (cells + 16)
set terminal png size width, cells + 32 font "sans,9" noenhanced
set palette defined (0 "white", 1 "#a9c7e0", 2 "#4a86b8", 3 "#08306b") maxcolors 4
shade(entries) = (entries > 0) + (entries > 3) + (entries > 15)
set cbrange [0:3]
unset colorbox
unset tics
unset key
set border linecolor "gray"
set xrange [-0.5:cells - 0.5]
set yrange [cells - 0.5:-0.5]
set bmargin at screen 6 / (cells + 32)
set tmargin at screen (cells + 6) / (cells + 32)

set multiplot
do for [i = 1:words(orders)] {
    set lmargin at screen ((i - 1) * (cells + 16) + 8) / width
    set rmargin at screen (i * (cells + 16) - 8) / width
    set title name . ", " . word(orders, i) offset 0, -0.7
    plot work . "/" . word(orders, i) . ".density" matrix using 1:2:(shade($3)) with image
}
unset multiplot
