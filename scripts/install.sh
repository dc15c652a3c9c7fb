#!/bin/bash
# SPDX-License-Identifier: GPL-3.0-or-later
# install.sh install|uninstall, with BUILD, GCC, PLUGIN_LIBRARY, PREFIX and DESTDIR in the
# environment.
# An install lists each file and folder that it creates in a manifest, so an uninstall needs no
# build tree and leaves alone the folders that were there before.
set -euo pipefail
umask 022
: "${BUILD:?}" "${GCC:?}" "${PLUGIN_LIBRARY:?}" "${PREFIX:?}"

prefix=$(realpath --canonicalize-missing --no-symlinks "${PREFIX/#\~/$HOME}")
root=${DESTDIR:-}
manifest=$prefix/lib/eartrace.manifest
created=()

# Only these prefixes are the system's own, known to its loader and shared with its compiler.
is_system_prefix() {
    [[ $prefix == /usr/local || $prefix == /usr ]]
}

make_folder() {
    [[ $1 == / || -d $root$1 ]] && return
    make_folder "$(dirname "$1")"
    mkdir -p "$root$1"
    created+=("$1")
}

# place PATH COMMAND...: runs the command with the staged path as its last argument.
place() {
    local path=$1
    shift
    make_folder "$(dirname "$path")"
    "$@" "$root$path"
    created+=("$path")
}

copy_build() {
    local file mode
    while IFS= read -r file; do
        # The passes for another compiler may be left from older sources.
        [[ $file == lib/eartrace-*/* && $file != "$PLUGIN_LIBRARY" ]] && continue
        mode=644
        [[ -x $BUILD/$file ]] && mode=755
        # The loader's cache skips names that do not start with "lib", but files the rest under
        # their SONAME. That is how -fplugin=eartrace.so finds the plugin in /usr/local/lib.
        place "$prefix/${file/#lib\/eartrace.so/lib/libeartrace-plugin.so}" \
            install -m "$mode" "$BUILD/$file"
    done < <(cd "$BUILD" && find bin lib include share ! -type d 2>/dev/null)
    place "$prefix/lib/eartrace.so" ln -sfn libeartrace-plugin.so
}

# Runs even after a failure, so that a partial install can be removed too.
write_manifest() {
    ((${#created[@]} == 0)) || printf '%s\n' "${created[@]}" | awk '!seen[$0]++' >"$root$manifest"
}

# What an install of this release for another compiler added.
serves_a_compiler() {
    [[ $1 == "$prefix/${PLUGIN_LIBRARY%/*}"/* || $1 == */plugin/eartrace.so ]]
}

# remove_listed TEST: spares the files that pass the test. What remains is in `created`.
remove_listed() {
    local paths path
    mapfile -t paths < <(tac "$root$manifest")
    rm "$root$manifest"
    for path in "${paths[@]}"; do
        if [[ -d $root$path ]]; then
            rmdir --ignore-fail-on-non-empty "$root$path"
        elif ! "$1" "$path"; then
            rm -f "$root$path"
        fi
        [[ ! -e $root$path && ! -L $root$path ]] || created=("$path" "${created[@]}")
    done
}

refresh_loader_cache() {
    if is_system_prefix && [[ -z $root ]]; then
        PATH=$PATH:/sbin ldconfig
    fi
}

install_all() {
    local usage="$GCC -fopenmp -fplugin=eartrace.so app.c"
    [[ ! -e $root$manifest ]] || remove_listed serves_a_compiler
    trap write_manifest EXIT
    make_folder "$prefix/lib"
    copy_build
    if is_system_prefix; then
        # -fplugin=eartrace looks only in GCC's own plugin folder.
        place "$("$GCC" -print-file-name=plugin)/eartrace.so" ln -sfn "$prefix/lib/eartrace.so"
    else
        usage="LD_LIBRARY_PATH=$prefix/lib $usage"
    fi
    refresh_loader_cache
    echo "Installed in $root$prefix. Compile with: $usage"
}

uninstall_all() {
    if [[ ! -e $root$manifest ]]; then
        echo "Nothing is installed in $root$prefix."
        return
    fi
    remove_listed false
    refresh_loader_cache
    echo "Removed from $root$prefix."
}

case ${1:-} in
install) install_all ;;
uninstall) uninstall_all ;;
*)
    echo "usage: $0 install|uninstall" >&2
    exit 2
    ;;
esac
