# SPDX-License-Identifier: GPL-3.0-or-later
# A row of charts for each matrix in NAMES, from the ratios that table.awk leaves in WORK.
names = system('echo "$NAMES"')
orders = system('echo "$ORDERS"')
ratios = system('echo "$WORK/ratios"')
array titles[5] = ["conflicts on x (exact)", "line conflicts (exact)", \
                   "L1 misses on x (modelled)", "imbalance (exact)", "time (measured)"]
array colours[3] = ["#e69f00", "#56b4e9", "#00553f"]
rows = words(names)
stats ratios index 0 using (column(1 + words(orders) * |titles|)) nooutput
timed = STATS_records
height = 165 * rows + 80.

set terminal pngcairo size 1050, height font "sans,9" noenhanced
set multiplot layout rows, |titles| margins 0.065, 0.99, 45 / height, 1 - 65 / height \
    spacing 0.04, 35 / height
set style fill solid noborder
set border 3
set tics nomirror scale 0.5
set boxwidth 0.26
set xtics ("1" 0, "2" 1, "4" 2, "8" 3, "16" 4)
set yrange [0:1.25<*]
do for [order = 1:words(orders)] {
    left = 0.66 + 0.08 * order
    set object order rectangle at screen left, 1 - 15 / height size screen 0.012, 12 / height \
        fillcolor rgb colours[order] fillstyle solid noborder
    set label order + 1 word(orders, order) at screen left + 0.011, 1 - 15 / height
}
unset key
set label 1 "Ratio to the original order; below the line is better. Time only up to the number of cores." \
    at screen 0.02, 1 - 15 / height

do for [row = 1:rows] {
    do for [measure = 1:|titles|] {
        set title (row == 1 ? titles[measure] : "")
        set ylabel (measure == 1 ? word(names, row) : "")
        set xlabel (row == rows ? "threads" : "") offset 0, 0.5
        set xrange [(measure == |titles| ? -0.5 : 0.5):(measure == |titles| ? timed - 0.5 : 4.5)]
        plot for [order = 1:words(orders)] ratios index (row - 1) \
                using ($0 + 0.26 * (order - 2)):(column(1 + words(orders) * (measure - 1) + order)) \
                with boxes linecolor rgb colours[order], \
            1 linecolor black dashtype 2
        unset object
        unset label
    }
}
unset multiplot
