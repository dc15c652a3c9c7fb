# SPDX-License-Identifier: GPL-3.0-or-later
# `make check TESTS=name.exp` runs one driver. Parts add their test programs to CHECK_PROGRAMS.
# runtest's own exit status misses some errors, so the summary is tallied as well.
.PHONY: check
check: all $(CHECK_PROGRAMS)
	@mkdir -p $(BUILD)/check && rm -f $(BUILD)/check/eartrace.sum
	@runtest --tool eartrace --srcdir testsuite --outdir $(BUILD)/check \
	    BUILD=$(abspath $(BUILD)) GCC=$(GCC) $(TESTS); \
	status=$$?; scripts/tally.sh $(BUILD)/check/eartrace.sum && exit $$status
