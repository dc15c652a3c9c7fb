# SPDX-License-Identifier: GPL-3.0-or-later
# One row for each shape and method. Time goes as entries to the power shown: 1 is linear.
{
    row = sprintf("%-9s %-10s", $1, $2)
    if (!(row in seconds)) {
        seconds[row] = $4 / 1e6
        entries[row] = $3
        next
    }
    if (!rows++)
        printf "  %-9s %-10s %8s %8s %13s %6s  %s\n", "shape", "method", "small s", "large s",
            "bytes/entry", "power", "target <= 1.3"
    power = log($4 / 1e6 / seconds[row]) / log($3 / entries[row])
    printf "  %s %8.2f %8.2f %13.0f %6.2f  %s\n", row, seconds[row], $4 / 1e6, $5 * 1024 / $3, power,
        $2 == "load" ? "" : verdict(power <= 1.3)
}
