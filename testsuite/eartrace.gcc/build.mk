# SPDX-License-Identifier: GPL-3.0-or-later
# `make check-gcc TESTS="fortran csmith/7"` runs only those suites or tests.
.PHONY: check-gcc
check-gcc: all
	@BUILD='$(BUILD)' GCC='$(GCC)' testsuite/eartrace.gcc/check-gcc.sh $(TESTS)
