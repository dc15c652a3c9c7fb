# SPDX-License-Identifier: GPL-3.0-or-later
# What the tables share.

function verdict(met) {
    return met ? "met" : "MISSED"
}

function within(measured, expected, tolerance) {
    return measured >= expected * (1 - tolerance) && measured <= expected * (1 + tolerance)
}

function keep_least(array, key, value) {
    if (!(key in array) || value < array[key])
        array[key] = value
}

# Lists each distinct value once, in order of arrival, as list[1] to list[list["count"]].
function note(list, value) {
    if (!(("has", value) in list)) {
        list["has", value] = 1
        list[++list["count"]] = value
    }
}

function target(name, measured, limit, met) {
    printf "  %-44s %9s  target %-9s %s\n", name, measured, limit, verdict(met)
}
