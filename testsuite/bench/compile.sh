#!/bin/bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Compile time with the plugin against without, on the kernels and the project's largest C files.
# Settings: KERNELS, LEVELS, ROUNDS, LARGEST (how many files of each folder).
# shellcheck source=common.sh
source "$(dirname "$0")/common.sh"

rounds=${ROUNDS:-3}
read -ra project_flags <<<"${PROJECT_FLAGS:?}"

sources_of() {
    local kernel
    if [[ $1 == kernels ]]; then
        for kernel in $selected; do
            kernel_sources "$kernel"
        done
    else
        find "$1" -name '*.c' -printf '%s %p\n' | sort -rn |
            awk -v most="${LARGEST:-4}" 'NR <= most { print $2 }'
    fi
}

# Prints: group level file side microseconds
measure() {
    local group=$1 level=$2 source=$3 flags round side time
    read -ra flags <<<"$(level_flags "$level")"
    for ((round = 0; round < rounds; round++)); do
        for side in plain traced; do
            time=$(timed compile "$side" "${flags[@]}" "${project_flags[@]}" -w -c "$source" \
                -o "$work/object.o")
            echo "$group $level ${source##*/} $side $time"
        done
    done
}

selected=$(kernels)
echo "Compile time: the best of $rounds runs of each file, summed"
for level in $(levels); do
    for group in kernels viewer runtime; do
        for source in $(sources_of "$group"); do
            measure "$group" "$level" "$source"
        done
    done
done | tabulate
