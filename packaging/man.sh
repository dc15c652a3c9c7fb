#!/bin/bash
# SPDX-License-Identifier: GPL-3.0-or-later
# man.sh FOLDER PROGRAM..., with VERSION in the environment. Writes a page for each program and
# command from its --help, and eartrace(7) from the manual's page on recording.
set -euo pipefail
: "${VERSION:?}"
here=$(dirname "$0")
folder=$1
shift
pages=()
mkdir -p "$folder/man1" "$folder/man7"

# convert FORM NAME SECTION RELATED, from standard input.
convert() {
    awk -v name="$2" -v section="$3" -v related="$4" -v version="$VERSION" \
        -f "$here/man.awk" -f "$here/man-$1.awk" >"$folder/man$3/$2.$3"
}

# describe NAME RELATED WORD...: a command that was left out of the build gets no page.
describe() {
    local name=$1 related=$2 help command commands
    shift 2
    help=$(ARGP_HELP_FMT=rmargin=1000,opt-doc-col=40 LC_ALL=C "$@" --help 2>/dev/null) || return 0
    commands=$(sed -n '/^Commands:/,/^$/s/^  \([a-z-]*\) .*/\1/p' <<<"$help")
    for command in $commands; do
        describe "$name-$command" "$name.1" "$@" "$command"
        [[ ! -e $folder/man1/$name-$command.1 ]] || related+=" $name-$command.1"
    done
    convert help "$name" 1 "$related eartrace.7" <<<"$help"
}

for program; do
    describe "${program##*/}" '' "$program"
    pages+=("${program##*/}.1")
    test -s "$folder/man1/${pages[-1]}"
done
convert markdown eartrace 7 "${pages[*]}" <"$here/../doc/recording.md"
