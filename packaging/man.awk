# SPDX-License-Identifier: GPL-3.0-or-later
# What the two converters share. Variables: name, section, version, and related pages as NAME.N.

function escaped(text) {
    gsub(/\\/, "\\e", text)
    gsub(/-/, "\\-", text)
    gsub(/'/, "\\(aq", text)
    return text ~ /^\./ ? "\\&" text : text
}

function begin_page(summary) {
    printf ".TH %s %s \"\" \"eartrace %s\" \"eartrace manual\"\n", toupper(name), section, version
    printf ".nh\n.ad l\n.SH NAME\n%s \\- %s\n", name, escaped(summary)
}

function end_page(    pages, count, i) {
    print ".SH SEE ALSO"
    count = split(related, pages, " ")
    for (i = 1; i <= count; i++) {
        sub(/\./, " (", pages[i])
        printf ".BR %s)%s\n", escaped(pages[i]), i < count ? "," : ""
    }
    print ".PP\nThe whole manual is in\n.I share/doc/eartrace\nunder the prefix of the install."
}
