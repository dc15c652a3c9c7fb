#!/bin/bash
# SPDX-License-Identifier: GPL-3.0-or-later
# Installs the Debian packages that are missing. Where there is no apt, names them.
set -euo pipefail

gcc=${GCC:-gcc}
packages=(
    gcc g++ make binutils pkg-config libgmp-dev
    libzstd-dev libxxhash-dev libncurses-dev libjansson-dev libcsv-dev libiberty-dev
    libgsl-dev libsqlite3-dev libdw-dev libpfm4-dev libmetis-dev
)
# For the tests, the benchmarks, the study and lint.
[[ ${BUILD_ONLY:-} ]] || packages+=(
    dejagnu tcllib tmux chromium xz-utils jq sqlite3 time gnuplot-nox
    linux-perf strace valgrind qemu-user mpich libmpich-dev clang libclang-rt-dev
    libeigen3-dev gfortran gcc-12-source csmith libcsmith-dev ccache lld
    clang-format clang-tidy libomp-dev shellcheck
)
# To build for AArch64 on x86-64, and run the result under qemu-user.
cross_packages=(
    gcc-aarch64-linux-gnu g++-aarch64-linux-gnu libzstd-dev:arm64 libgomp1:arm64 libstdc++6:arm64
    libpfm4:arm64 libubsan1:arm64
)
lists_updated=false

is_installed() {
    [[ $(dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>/dev/null) =~ (^|$'\n')installed ]]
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

    if ((EUID != 0)) && ! command -v sudo >/dev/null; then
        echo "make deps: there is no sudo here. As root, run: apt-get install ${missing[*]}" >&2
        exit 1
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
    echo "This system has no apt. Install GCC's plugin headers (often gcc-plugin-devel) and its"
    echo "equivalents of these Debian packages: ${packages[*]}"
    exit 0
fi

# The plugin headers must match the compiler, which may itself have to be installed first.
install_missing "${packages[@]}"
if ! version=$("$gcc" -dumpversion); then
    echo "make deps: cannot run GCC=$gcc; install that compiler first" >&2
    exit 1
fi
if [[ ! -e $("$gcc" -print-file-name=plugin)/include/gcc-plugin.h ]]; then
    install_missing "gcc-${version%%.*}-plugin-dev"
fi

# Only on request, as it changes dpkg's set-up. Other distributions keep arm64 in another archive.
if [[ ${AARCH64:-} && $(dpkg --print-architecture) == amd64 ]] && grep -qx ID=debian /etc/os-release; then
    (install_cross_packages) || echo "make deps: going on without the packages for AArch64" >&2
fi
