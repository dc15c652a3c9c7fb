#!/bin/bash
# SPDX-License-Identifier: GPL-3.0-or-later
# install.sh install PATH... | uninstall. The paths are files or folders under BUILD. The
# environment also has GCC, VERSION, PREFIX, DESTDIR and, for a cross compiler, TRIPLET.
# An install lists each file and folder that it creates in a manifest, so an uninstall needs no
# build tree and leaves alone the folders that were there before.
set -euo pipefail
umask 022
: "${BUILD:?}" "${GCC:?}" "${VERSION:?}" "${PREFIX:?}"

packaging=$(dirname "$0")/../packaging
base=$(realpath --canonicalize-missing --no-symlinks "${PREFIX/#\~/$HOME}")
# A cross build's files have the same names as a native one's.
prefix=$base${TRIPLET:+/$TRIPLET}
root=${DESTDIR:-}
manifest=$prefix/lib/eartrace.manifest
created=()

# Only these prefixes are the system's own, known to its loader and shared with its compiler.
is_system_prefix() {
    [[ $base == /usr/local || $base == /usr ]]
}

can_create() {
    if [[ -e $1 ]]; then [[ -w $1 ]]; else can_create "$(dirname "$1")"; fi
}

require_access() {
    can_create "$root$prefix/lib" && return
    echo "eartrace: cannot write to $root$prefix. Use sudo, or: make $1 PREFIX=\$HOME/.local" >&2
    exit 1
}

make_folder() {
    [[ -z $1 || -d $root$1 ]] && return
    make_folder "${1%/*}"
    mkdir -p "$root$1"
    created+=("$1")
}

# place PATH COMMAND...: runs the command with the staged path as its last argument.
place() {
    local path=$1
    shift
    make_folder "${path%/*}"
    created+=("$path")
    "$@" "$root$path"
}

copy_built() {
    local file mode
    while IFS= read -r file; do
        file=${file#"$BUILD"/}
        [[ $file == bin/* ]] && mode=755 || mode=644
        # The loader's cache skips names that do not start with "lib", but files the rest under
        # their SONAME. That is how -fplugin=eartrace.so finds the plugin in /usr/local/lib.
        place "$prefix/${file/#lib\/eartrace.so/lib/libeartrace-plugin.so}" \
            install -m "$mode" "$BUILD/$file"
    done < <(find "$@" -type f)
    place "$prefix/lib/eartrace.so" ln -sfn libeartrace-plugin.so
}

# fill TEMPLATE PATH. pkg-config and Tcl both take a backslash before an odd character.
fill() {
    local text quoted
    text=$(<"$packaging/$1")
    quoted=$(printf %s "$prefix" | sed 's/[][ "#$;\\{}'\'']/\\&/g')
    text=${text//@VERSION@/$VERSION}
    printf '%s\n' "${text%%@PREFIX@*}$quoted${text#*@PREFIX@}" >"$2"
}

describe_to_other_tools() {
    place "$prefix/lib/pkgconfig/eartrace.pc" fill eartrace.pc.in
    place "$prefix/lib/cmake/eartrace/eartrace-config.cmake" \
        install -m 644 "$packaging/eartrace-config.cmake"
    is_system_prefix || place "$prefix/share/modulefiles/eartrace/$VERSION" fill modulefile.in
}

# -fplugin=eartrace looks only in GCC's own plugin folder.
link_from_gcc() {
    local link
    link=$(realpath --canonicalize-missing "$("$GCC" -print-file-name=plugin)")/eartrace.so
    if is_system_prefix && can_create "$root${link%/*}"; then
        place "$link" ln -sfn "$prefix/lib/eartrace.so"
    fi
}

# Runs even after a failure, so that a partial install can be removed too.
write_manifest() {
    ((${#created[@]} == 0)) || printf '%s\n' "${created[@]}" | awk '!seen[$0]++' >"$root$manifest"
}

# What an install of this release for another compiler added.
serves_a_compiler() {
    [[ $1 == "$prefix/lib/eartrace-$VERSION"/* || $1 == */plugin/eartrace.so ]]
}

outlasts_the_plugin() {
    serves_a_compiler "$1" || [[ $1 == "$prefix"/@(bin|share)/* && $1 != */modulefiles/* ]]
}

# remove_listed TEST: spares the files that pass the test. What remains is in `created`.
remove_listed() {
    local paths path
    mapfile -t paths < <(tac "$root$manifest")
    rm "$root$manifest"
    for path in "${paths[@]}"; do
        if [[ -d $root$path ]]; then
            rmdir --ignore-fail-on-non-empty "$root$path" || true
        elif ! "$1" "$path"; then
            rm -f "$root$path" || true
        fi
        [[ ! -e $root$path && ! -L $root$path ]] || created=("$path" "${created[@]}")
    done
}

refresh_loader_cache() {
    if is_system_prefix && [[ -z $root && $prefix == "$base" ]] && ((EUID == 0)); then
        PATH=$PATH:/sbin ldconfig
    fi
}

# Not every system's loader looks in /usr/local/lib.
is_found_by_name() {
    is_system_prefix && [[ $prefix == "$base" ]] && { [[ $root ]] ||
        env -u LD_LIBRARY_PATH "$GCC" -fplugin=eartrace.so -fsyntax-only -x c /dev/null 2>/dev/null; }
}

install_all() {
    local spared=outlasts_the_plugin plugin=eartrace.so
    [[ $* != *"$BUILD/bin/"* ]] || spared=serves_a_compiler
    require_access install
    trap write_manifest EXIT
    [[ ! -e $root$manifest ]] || remove_listed "$spared"
    make_folder "$prefix/lib"
    copy_built "$@"
    describe_to_other_tools
    link_from_gcc
    refresh_loader_cache
    is_found_by_name || printf -v plugin %q "$prefix/lib/eartrace.so"
    echo "Installed in $root$prefix. Compile with: $GCC -fopenmp -fplugin=$plugin app.c"
}

uninstall_all() {
    local path
    if [[ ! -e $root$manifest ]]; then
        echo "Nothing is installed in $root$prefix."
        return
    fi
    require_access uninstall
    remove_listed false
    refresh_loader_cache
    for path in "${created[@]}"; do
        [[ -d $root$path ]] || exit 1
    done
    echo "Removed from $root$prefix."
}

case ${1:-} in
install) install_all "${@:2}" ;;
uninstall) uninstall_all ;;
*)
    echo "usage: $0 install PATH... | uninstall" >&2
    exit 2
    ;;
esac
