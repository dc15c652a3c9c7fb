# SPDX-License-Identifier: GPL-3.0-or-later
# Prints the table of results.csv, and writes the ratios to the file `plot`: a block for each
# matrix, with a line for each thread count and, in it, every order of each charted measure.
BEGIN {
    FS = ","
    CONFLICTS = 4; LINE_CONFLICTS = 5; MISSES = 6; IMBALANCE = 8; TIME = 9
    label[CONFLICTS] = "conflicts"; label[LINE_CONFLICTS] = "line conflicts"
    label[MISSES] = "L1 misses"; label[IMBALANCE] = "imbalance"; label[TIME] = "time"
    measure_count = split(CONFLICTS "," LINE_CONFLICTS "," MISSES "," IMBALANCE "," TIME, measures)
    # Any rise in conflicts counts. The others need a margin: time is noisy.
    for (k = 1; k <= measure_count; k++)
        hurts_above[measures[k]] = measures[k] == CONFLICTS ? 1.005 : 1.05
}

NR > 1 {
    if (!(("matrix", $1) in seen))
        matrices[++matrix_count] = $1
    if (!(("order", $2) in seen))
        orders[++order_count] = $2
    if (!(("threads", $3) in seen))
        teams[++team_count] = $3
    seen["matrix", $1] = seen["order", $2] = seen["threads", $3] = 1
    for (column = CONFLICTS; column <= TIME; column++)
        value[$1, $2, $3, column] = $column
}

function is_shown(threads, measure) {
    return measure == TIME ? threads <= cores : threads > 1
}

# Against the original order; empty where there is nothing to divide by.
function ratio(matrix, order, threads, measure,    base) {
    base = value[matrix, orders[1], threads, measure]
    return base + 0 > 0 ? value[matrix, order, threads, measure] / base : ""
}

function format(number) {
    return number == "" ? "n/a" : sprintf(number < 0.0995 ? "%.3f" : "%.2f", number)
}

function geometric_mean(order, threads, measure,    m, r, sum, count) {
    for (m = 1; m <= matrix_count; m++) {
        if ((r = ratio(matrices[m], order, threads, measure)) == "")
            continue
        # A figure that fell to 0 counts as 1, or it would decide the mean alone.
        sum += log(r ? r : 1 / value[matrices[m], orders[1], threads, measure])
        count++
    }
    return count ? exp(sum / count) : ""
}

# With no order this is the heading, and with no matrix the mean of all.
function cell(matrix, order, threads, measure) {
    if (order == "")
        return threads
    if (matrix == "")
        return format(geometric_mean(order, threads, measure))
    if (order == orders[1])
        return value[matrix, order, threads, measure] + 0
    return format(ratio(matrix, order, threads, measure))
}

function cells(matrix, order, measure,    t, text) {
    for (t = 1; t <= team_count; t++)
        if (is_shown(teams[t], measure))
            text = text sprintf(measure == TIME ? " %8s" : " %7s", cell(matrix, order, teams[t], measure))
    return text
}

function print_row(title, matrix, order) {
    printf "%-11s%s |%s |%s\n", title, cells(matrix, order, CONFLICTS), cells(matrix, order, MISSES),
        cells(matrix, order, TIME)
}

function print_block(matrix,    o) {
    print matrix == "" ? "geometric mean" : matrix
    for (o = matrix == "" ? 2 : 1; o <= order_count; o++)
        print_row("  " orders[o], matrix, orders[o])
}

# The worst rise of one measure, in words, if there is any.
function harm(matrix, order, measure,    t, r, worst, threads) {
    worst = hurts_above[measure]
    for (t = 1; t <= team_count; t++) {
        if (!is_shown(teams[t], measure))
            continue
        r = ratio(matrix, order, teams[t], measure)
        if (r == "" && value[matrix, order, teams[t], measure] + 0 > 0)
            return sprintf(", %s from none at %d", label[measure], teams[t])
        if (r != "" && r > worst) {
            worst = r
            threads = teams[t]
        }
    }
    return threads ? sprintf(", %s %.2f at %d", label[measure], worst, threads) : ""
}

function print_harm(    m, o, k, text, found) {
    print "\nWhere reordering hurts (the worst ratio, and at how many threads;"
    print "imbalance is the busiest thread's accesses over the mean):"
    for (m = 1; m <= matrix_count; m++)
        for (o = 2; o <= order_count; o++) {
            text = ""
            for (k = 1; k <= measure_count; k++)
                text = text harm(matrices[m], orders[o], measures[k])
            if (text != "")
                printf "  %s, %s:%s\n", matrices[m], orders[o], substr(text, 2)
            found += text != ""
        }
    if (!found)
        print "  nowhere"
}

function write_ratios(matrix,    t, k, o, r) {
    for (t = 1; t <= team_count; t++) {
        printf "%d", teams[t] >plot
        for (k = 1; k <= measure_count; k++)
            for (o = 2; o <= order_count; o++) {
                r = ratio(matrix, orders[o], teams[t], measures[k])
                printf " %s", r == "" ? "NaN" : r >plot
            }
        print "" >plot
    }
    print "\n" >plot
}

END {
    print "The original order's figures, and each other order's ratio to them."
    printf "%-12s%31s |%32s | %s\n", "", "conflicts on x (exact)", "L1 misses on x (modelled)",
        "ms (measured)"
    print_row("threads", "", "")
    for (m = 1; m <= matrix_count; m++) {
        print_block(matrices[m])
        write_ratios(matrices[m])
    }
    print_block("")
    printf "\nEach thread has its own modelled caches, so counts hold for any number of threads.\n"
    printf "Time is measured only up to this machine's number of cores, which is %d.\n", cores
    print_harm()
}
