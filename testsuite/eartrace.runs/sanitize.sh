#!/bin/bash
# SPDX-License-Identifier: GPL-3.0-or-later
# sanitize.sh address|thread [DRIVER...]: runs the runtime's tests with the runtime that make has
# built in $BUILD/address or $BUILD/thread. Fails if a test does, or if a sanitizer reports.
set -euo pipefail
shopt -s nullglob

export SANITIZER=$1
tree=${BUILD:?run this through make}/$SANITIZER
if [[ $SANITIZER == address ]]; then
    library=asan
    suites=(runs runtime exact pmu)
    drivers=()
else
    library=tsan
    suites=(runs)
    drivers=(races.exp)
fi
(($# == 1)) || drivers=("${@:2}")

rm -rf "$tree/reports" "$tree/results"
mkdir -p "$tree/reports" "$tree/check"
ln -sfn "$BUILD/bin" "$tree/bin"
ln -sf "$BUILD/check/list-samples" "$tree/check/"
cp -r "$BUILD"/lib/eartrace* "$tree/lib/"

# A sanitizer's library must be among the first that a program loads.
cat >"$tree/gcc" <<END
#!/bin/sh
exec ${GCC:?} -Wl,--push-state,--no-as-needed -l$library -Wl,--pop-state "\$@"
END
chmod +x "$tree/gcc"

options=log_path=$tree/reports/report:handle_segv=0:allocator_may_return_null=1
export ASAN_OPTIONS=$options:detect_leaks=0:verify_asan_link_order=0
export UBSAN_OPTIONS=$options:print_stacktrace=1
export TSAN_OPTIONS=$options:die_after_fork=0:exitcode=0:suppressions=$PWD/testsuite/eartrace.runs/known-races.txt

# On recent kernels, random placement can put a library where the sanitizer's own memory goes.
# Of the drivers left out, one reads the runtime's machine code, and two put the sanitizer into Valgrind
# or the compiler.
for suite in "${suites[@]}"; do
    mkdir -p "$tree/results/$suite"
    setarch -R runtest --tool eartrace --srcdir testsuite --directory "eartrace.$suite" \
        --outdir "$tree/results/$suite" --ignore 'hooks.exp cachegrind.exp doctor.exp' \
        BUILD="$tree" GCC="$tree/gcc" "${drivers[@]}" </dev/null | sed '1,/^Using testsuite.config/d' || true
done
cat "$tree"/results/*/eartrace.sum >"$tree/check/eartrace.sum"

# Two of the test programs draw a warning by design.
mapfile -t reports < <(grep -rlvE "WARNING: .*(failed to allocate 0x7f+ bytes|support makecontext)" "$tree/reports")
echo "${#reports[@]} sanitizer reports in $tree/reports"
((${#reports[@]} == 0)) || grep -hE '^SUMMARY|runtime error' "${reports[@]}" | sort | uniq -c
scripts/tally.sh "$tree/check/eartrace.sum" && ((${#reports[@]} == 0))
