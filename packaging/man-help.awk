# SPDX-License-Identifier: GPL-3.0-or-later
# A man page from --help: a usage line, a summary, then lists under headings that end in a colon.

summary == "" && sub(/^(Usage:| ) */, "") {
    usage = usage (usage == "" ? "" : ".br\n") ".B " escaped($0) "\n"
    next
}

summary == "" {
    summary = $0
    sub(/[.;]( .*)?$/, "", summary)
    begin_page(tolower(substr(summary, 1, 1)) substr(summary, 2))
    printf ".SH SYNOPSIS\n%s.SH DESCRIPTION\n", usage
}

/^  +--fail-above / { has_gate = 1 }

/^$/ {
    print ".PP"
    next
}

/^[A-Z].*:$/ {
    heading = $0
    sub(/( \(.*)?:$/, "", heading)
    print ".SH " toupper(heading)
    if (match($0, /\(.*\)/))
        print toupper(substr($0, RSTART + 1, 1)) substr($0, RSTART + 2, RLENGTH - 3) "."
    next
}

/^  +-/ || (heading == "Commands" && /^  /) {
    if (heading == "")
        print ".SH " toupper(heading = "Options")
    sub(/^ +/, "")
    match($0, heading == "Commands" ? " +" : "  +")
    printf ".TP\n.B %s\n", escaped(substr($0, 1, RSTART - 1))
    $0 = substr($0, RSTART + RLENGTH)
}

{
    sub(/^ +/, "")
    print escaped($0)
}

END {
    print ".SH EXIT STATUS\n" (has_gate ? "1 if a limit is passed; " : "") "2 after an error."
    end_page()
}
