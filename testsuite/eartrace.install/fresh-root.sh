#!/bin/bash
# SPDX-License-Identifier: GPL-3.0-or-later
# fresh-root.sh TARBALL: as root, installs from the tarball, a clone and the Debian package, in a
# fresh Debian of this machine's release. BASE names a debootstrap root to copy, or else MIRROR
# where to get one. With CHECK set, it ends with `make deps check $CHECK` there.
set -euo pipefail
# shellcheck source=common.sh
. "$(dirname "$0")/common.sh"
[[ ${UNSHARED:-} ]] || UNSHARED=1 exec unshare --mount "$0" "$@"
tarball=$(realpath "$1")
release=$(basename "$tarball" .tar.gz)
work=${BUILD:?}/check-install
begin

if [[ ! ${BASE:-} ]]; then
    BASE=$work/base
    debootstrap --variant=minbase "$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)" "$BASE" \
        ${MIRROR:+"$MIRROR"} >"$work/log"
fi

# as USER SCRIPT: runs it in the current root, in the user's home, with a login's environment.
as() {
    chroot "$root" env -i DEBIAN_FRONTEND=noninteractive su --login \
        --whitelist-environment DEBIAN_FRONTEND "$1" --command "$2"
}

enter() {
    root=$work/$1
    cp -a "$BASE" "$root"
    mount --types proc proc "$root/proc"
    mount --rbind /dev "$root/dev"
    mount --rbind --options ro /sys "$root/sys"
    cp /etc/hosts /etc/resolv.conf "$root/etc/"
    cp "$here/app.c" "$root/root/"
    cp "$here/app.c" "$tarball" "$root/etc/skel/"
    printf '#!/bin/sh\nexit 101\n' | install /dev/stdin "$root/usr/sbin/policy-rc.d"
    echo force-unsafe-io >"$root/etc/dpkg/dpkg.cfg.d/unsafe-io"
    as root 'useradd --create-home --shell /bin/bash user && apt-get -qq update'
}

system_files() {
    (cd "$root" && find etc opt usr | sort)
}

is_as_before() {
    system_files | diff "$work/before" -
}

typed='gcc -fopenmp -fplugin=eartrace.so app.c'
# shellcheck disable=SC2016
at_home='export PATH=$HOME/.local/bin:$PATH; LD_LIBRARY_PATH=$HOME/.local/lib'

# try_source NAME SCRIPT: the script makes the folder `source` in the user's home.
try_source() {
    check "$1: unpacks" as user "$2"
    check "$1: make deps installs enough" as root 'make -C ~user/source deps clean'
    system_files >"$work/before"
    check "$1: a user installs at home" \
        as user "make -C source -j$(nproc) install PREFIX=\$HOME/.local"
    check "$1: with every part" as user '.local/bin/earview --help | { ! grep "Not built"; }'
    check "$1: a user is told why not under the default prefix" \
        as user 'make -C source install 2>&1 | grep "cannot write to /usr/local.*PREFIX="'
    check "$1: root installs" as root 'make -C ~user/source install && rm -r ~user/source'
    check "$1: root's install does the main job" as root "$typed && $main_job"
    check "$1: for a user too, and by its short name" as user "${typed/.so/} && $main_job"
    check "$1: root uninstalls" as user "$2"
    check "$1: with no build" as root 'make -C ~user/source uninstall'
    check "$1: and leaves nothing" is_as_before
    check "$1: the user's install does the main job" as user "$at_home $typed && $main_job"
    check "$1: and leaves nothing" \
        as user 'make -C source uninstall PREFIX=~/.local && test ! -e .local && rm -rf source'
}

enter sources
check "make is all that it takes to start" as root 'apt-get -qq install --no-install-recommends make'
unpack="tar xf $release.tar.gz && mv $release source"
try_source tarball "$unpack"

git clone --quiet --bare --no-hardlinks "$top" "$root/home/user/eartrace.git"
check "git installs" as root \
    'apt-get -qq install --no-install-recommends git && chown -R user ~user/eartrace.git'
try_source clone 'git clone file:///home/user/eartrace.git source'

check "make deps deb" as root "cd /tmp && cp ~user/$release.tar.gz . && $unpack && make -C source deps deb"
package=$(echo "$root"/tmp/source/build/*.deb)
if command -v lintian >/dev/null; then
    check "lintian has no complaint" lintian --allow-root --fail-on error,warning "$package"
fi

enter package
cp "$package" "$root/tmp/eartrace.deb"
check "package: brings all that it needs" \
    as root 'apt-get -qq install --no-install-recommends /tmp/eartrace.deb'
check "package: does the main job" as root "$typed && $main_job"
check "package: for a user too, and by its short name" as user "${typed/.so/} && $main_job"
check "package: passes the self-test" as user 'earview doctor --self-test'
check "package: leaves nothing" as root \
    'dpkg --purge eartrace && ! find /usr -iname "*eartrace*" -o -name "earview*" | grep .'
check "package: a user unpacks it at home" as user \
    "dpkg --extract /tmp/eartrace.deb unpacked && mv unpacked/usr .local && $at_home $typed && $main_job"

root=$work/sources
if [[ ${CHECK:-} ]]; then
    check "make deps check $CHECK" as root "make -C /tmp/source -j$(nproc) deps check $CHECK"
fi
finish
