#!/bin/bash
# SPDX-License-Identifier: GPL-3.0-or-later
# tally.sh SUMMARY...: prints "N passed, N failed" for DejaGnu summaries. Errors and unresolved
# tests count as failures. Fails if there is one, or if no test ran.
exec awk '
    /^(PASS|XFAIL|KFAIL):/ { passed++ }
    /^(FAIL|XPASS|KPASS|UNRESOLVED|ERROR):/ { failed++ }
    /^UNSUPPORTED:/ { skipped++ }
    END {
        printf "%d passed, %d failed\n", passed, failed
        exit failed > 0 || passed + skipped == 0
    }' "$@"
