# SPDX-License-Identifier: GPL-3.0-or-later
# shellcheck shell=bash
# Completes earview, earview-tui and ear-reorder. It lists nothing itself: commands and options come
# from --help, and an option's values from the message that refuses a wrong one.

_eartrace_commands() {
    "$@" --help 2>/dev/null | sed -n '/^Commands:/,/^$/s/^  \([a-z-]*\) .*/\1/p'
}

_eartrace() {
    local command=("${1/#\~/$HOME}") word=$2 option=${COMP_WORDS[COMP_CWORD - 1]}
    local choices listed='' depth=1
    # Bash makes a word of the = in --by=line.
    [[ $option == = ]] && option=${COMP_WORDS[COMP_CWORD - 2]}
    [[ $word == = ]] && word=

    [[ ${COMP_WORDS[1]} == help ]] && ((COMP_CWORD > 1)) && depth=2
    while choices=$(_eartrace_commands "${command[@]}") && [[ $choices ]] && ((depth < COMP_CWORD)); do
        grep -qxF -- "${COMP_WORDS[depth]}" <<<"$choices" || return
        command+=("${COMP_WORDS[depth++]}")
    done

    if [[ $word == -* && $choices ]]; then
        choices='--help --version'
    elif [[ $word == -* ]]; then
        choices=$("${command[@]}" --help 2>/dev/null |
            sed -nE 's/^ {2,6}(-., )?(--[a-z-]+).*/\2/p')
    elif [[ $option == -?* && $option != -- ]]; then
        # With --help, a command does no work whatever else it is given.
        choices=$("${command[@]}" "$option" '?' --help 2>&1 | sed -n 's/.*; choose from: //p')
        listed=${word%"${word##*,}"}
    fi
    mapfile -t COMPREPLY < <(compgen -P "$listed" -W "$choices" -- "${word#"$listed"}")
}

complete -o default -F _eartrace earview earview-tui ear-reorder
