#!/bin/bash
# SPDX-License-Identifier: GPL-3.0-or-later
# deb.sh TARBALL, with VERSION and GCC in the environment: leaves a Debian package beside it.
# DEBFULLNAME and DEBEMAIL name its maintainer, and DEB_BUILD_OPTIONS is heeded.
set -euo pipefail
: "${VERSION:?}" "${GCC:?}"
folder=$(dirname "$1")
full_version=$("$GCC" -dumpfullversion)
major=${full_version%%.*}

if ! command -v dh >/dev/null; then
    echo "make deb: debhelper is missing; run: make deps deb" >&2
    exit 1
fi
if ! dpkg-query --search "$("$GCC" -print-prog-name=cc1)" &>/dev/null; then
    echo "make deb: a package cannot depend on GCC=$GCC, which is not Debian's" >&2
    exit 1
fi

rm -rf "$folder/deb"
mkdir "$folder/deb"
tar --extract --file "$1" --directory "$folder/deb"
cd "$folder/deb/eartrace-$VERSION"
cp -r packaging/debian debian

maintainer="${DEBFULLNAME:-eartrace maintainers} <${DEBEMAIL:-eartrace@packages.debian.invalid}>"
needed=$(scripts/deps.sh --list)
control=$(<debian/control)
control=${control//@MAINTAINER@/"$maintainer"}
control=${control//@BUILD_DEPENDS@/"${needed// /, }"}
control=${control//@GCC_MAJOR@/$major}
control=${control//@GCC_VERSION@/$full_version}
echo "$control" >debian/control
cat >debian/changelog <<EOF
eartrace ($VERSION-1) unstable; urgency=medium

  * Release $VERSION.

 -- $maintainer  $(date --rfc-email --date "@${SOURCE_DATE_EPOCH:-$(date +%s)}")
EOF

# The settings of the make that called this are not the package's.
env -u MAKEFLAGS -u MAKELEVEL -u BUILD -u PREFIX -u DESTDIR -u WITH -u WITHOUT -u LIBRARY_PATH \
    -u CPPFLAGS -u LDFLAGS GCC="gcc-$major" dpkg-buildpackage --build=binary --no-sign
mv ../eartrace_*.deb ../..
cd ../..
rm -rf deb
ls "$PWD/eartrace_$VERSION-1_"*.deb
