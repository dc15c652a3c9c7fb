#!/bin/bash
# SPDX-License-Identifier: GPL-3.0-or-later
# deps.sh SET...: installs the missing Debian packages of the sets build, deb, tests and aarch64.
# Without apt or root it names them, and a build can go on with what is there.
# deps.sh --list prints the set build.
set -euo pipefail

gcc=${GCC:-gcc}
sets=" $* "
packages=(
    gcc g++ make libgmp-dev libzstd-dev
    libncurses-dev libjansson-dev libcsv-dev libdw-dev libiberty-dev libsqlite3-dev libgsl-dev
    libmetis-dev
)
if [[ $sets == ' --list ' ]]; then
    echo "${packages[@]:3}"
    exit
fi
# The runtime opens it to name events.
packages+=(libpfm4)
[[ $sets != *' deb '* ]] || packages+=(build-essential debhelper)
# For the tests, the benchmarks, the study and lint.
[[ $sets != *' tests '* ]] || packages+=(
    libxxhash-dev libpfm4-dev pkg-config cmake man-db procps
    dejagnu tcllib tmux chromium xz-utils jq sqlite3 time gnuplot-nox
    linux-perf strace valgrind qemu-user mpich libmpich-dev clang libclang-rt-dev
    libeigen3-dev gfortran gcc-12-source csmith libcsmith-dev ccache lld
    clang-format clang-tidy libomp-dev shellcheck
)
# Either module command will do, and their packages conflict.
[[ $sets != *' tests '* || -e /usr/share/lmod ]] || packages+=(environment-modules)
# To build for AArch64 on x86-64, and run the result under qemu-user.
cross_packages=(
    gcc-aarch64-linux-gnu g++-aarch64-linux-gnu libzstd-dev:arm64 libgomp1:arm64 libstdc++6:arm64
    libpfm4:arm64 libubsan1:arm64
)
lists_updated=false

is_installed() {
    [[ $(dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>/dev/null) =~ (^|$'\n')installed ]]
}

# On a shared machine, a vain try of sudo is reported to its keepers.
can_be_root() {
    ((EUID == 0)) || { command -v sudo >/dev/null &&
        { id -Gn | grep -qwE 'sudo|wheel|admin' || sudo -n true 2>/dev/null; }; }
}

as_root() {
    if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

apt_get() {
    as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq "$@"
}

install_missing() {
    local package missing=()
    for package; do
        is_installed "$package" || missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0

    if ! can_be_root; then
        echo "make deps: without root, going on without these packages: ${missing[*]}" >&2
        return
    fi
    echo "Installing ${missing[*]}"
    # One unreachable source fails the update, though the others may have all that we need.
    $lists_updated || apt_get update || true
    lists_updated=true
    apt_get install --yes --no-remove --no-install-recommends "${missing[@]}"
}

install_cross_packages() {
    if ! dpkg --print-foreign-architectures | grep -qx arm64; then
        echo "Adding the arm64 architecture to dpkg"
        as_root dpkg --add-architecture arm64 || return
        lists_updated=false
    fi
    install_missing "${cross_packages[@]}" &&
        install_missing "gcc-$(aarch64-linux-gnu-gcc -dumpversion)-plugin-dev-aarch64-linux-gnu"
}

if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
    echo "This system has no apt. Fedora and its kin call what the build needs gcc-c++,"
    echo "libstdc++-static, gcc-plugin-devel, gmp-devel, libzstd-devel and ncurses-devel."
    echo "On Debian, it would be GCC's plugin headers and: ${packages[*]}"
    exit 0
fi

# The plugin headers must match the compiler, which may itself have to be installed first.
install_missing "${packages[@]}"
if ! version=$("$gcc" -dumpversion); then
    echo "make deps: cannot run GCC=$gcc; install that compiler first" >&2
    exit 1
fi
plugins=$("$gcc" -print-file-name=plugin)
if [[ ! -e $plugins/include/gcc-plugin.h && $(command -v "$gcc") == @(/usr|)/bin/* ]]; then
    install_missing "gcc-${version%%.*}-plugin-dev"
fi

# Only on request, as it changes dpkg's set-up. Other distributions keep arm64 in another archive.
if [[ $sets == *' aarch64 '* && $(dpkg --print-architecture) == amd64 ]] && grep -qx ID=debian /etc/os-release; then
    (install_cross_packages) || echo "make deps: going on without the packages for AArch64" >&2
fi
