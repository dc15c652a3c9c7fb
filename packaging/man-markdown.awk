# SPDX-License-Identifier: GPL-3.0-or-later
# A man page from the little Markdown that the manual uses. A table becomes a list of its rows.

function styled(text,    parts, count, i, link) {
    text = escaped(text)
    while (match(text, /\]\([^)]*\)/)) {
        link = substr(text, RSTART + 2, RLENGTH - 3)
        sub(/#.*/, "", link)
        for (i = RSTART; i > 1 && substr(text, i, 1) != "["; i--)
            ;
        text = substr(text, 1, i - 1) substr(text, i + 1, RSTART - i - 1) \
            (link == "" ? "" : " (" link ")") substr(text, RSTART + RLENGTH)
    }
    count = split(text, parts, "`")
    text = ""
    for (i = 1; i <= count; i++)
        text = text (i % 2 ? parts[i] : "\\fB" parts[i] "\\fR")
    return text
}

NR == 1 {
    begin_page("record the memory accesses of an OpenMP program")
    print ".SH DESCRIPTION"
    next
}

/^```/ {
    in_code = !in_code
    print in_code ? ".RS 4\n.nf" : ".fi\n.RE"
    next
}

in_code { print escaped($0); next }
/^$/ { print ".PP"; rows = 0; next }
/^\|[-| ]*$/ { next }

/^#/ {
    sub(/^#+ /, "")
    print ".SH " styled(toupper($0))
    next
}

/^\|/ {
    count = split($0, cells, / *\| */)
    if (!rows++) {
        gsub(/^\| *| *\|$|`/, "")
        gsub(/ *\| */, ": ")
        print ".I " escaped($0)
        next
    }
    print ".TP\n" styled(cells[2])
    for (cell = 3; cell < count; cell++)
        print (cell > 3 ? ".br\n" : "") styled(cells[cell])
    next
}

sub(/^- /, "") { print ".IP \\(bu 2" }

{
    sub(/^ +/, "")
    print styled($0)
}

END { end_page() }
