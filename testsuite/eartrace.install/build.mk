# SPDX-License-Identifier: GPL-3.0-or-later
# The slow trials of an install, which `make check` leaves out. doc/installing.md describes them.
.PHONY: check-install check-glibc
check-install: dist
	@BUILD='$(abspath $(BUILD))' testsuite/eartrace.install/fresh-root.sh $(BUILD)/$(RELEASE).tar.gz

check-glibc:
	@BUILD='$(abspath $(BUILD))' testsuite/eartrace.install/old-glibc.sh '$(TOOLCHAIN)'
