# `make check TESTS=name.exp` runs one driver. Parts add their test programs to CHECK_PROGRAMS.
.PHONY: check
check: all $(CHECK_PROGRAMS)
	@mkdir -p $(BUILD)/check
	runtest --tool eartrace --srcdir testsuite --outdir $(BUILD)/check \
	    BUILD=$(abspath $(BUILD)) GCC=$(GCC) $(TESTS)
