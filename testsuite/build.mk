# SPDX-License-Identifier: GPL-3.0-or-later
# `make check TESTS=name.exp` runs the drivers of that name. Parts add their test programs to
# CHECK_PROGRAMS. Each folder is a run of its own, so that they can go side by side.
SUITE_NAMES ?= *
SUITES := $(sort $(patsubst testsuite/%/,%,$(dir \
    $(wildcard $(foreach name,$(SUITE_NAMES), \
    $(addprefix testsuite/eartrace.$(name)/,$(or $(TESTS),*.exp)))))))
SUITE_GOALS := $(SUITES:%=suite/%)

.PHONY: check $(SUITE_GOALS)
check: all $(CHECK_PROGRAMS)
	@$(if $(SUITES),,$(error no driver is named $(TESTS)))
	@rm -rf $(BUILD)/check/results $(BUILD)/check/eartrace.sum
	@$(MAKE) --output-sync $(if $(filter -j%,$(MAKEFLAGS)),,-j$$(nproc)) $(SUITE_GOALS)
	@cat $(BUILD)/check/results/*/eartrace.sum >$(BUILD)/check/eartrace.sum
	@scripts/tally.sh $(BUILD)/check/eartrace.sum

# runtest's exit status misses some errors, and its summary misses its own death.
$(SUITE_GOALS): suite/%:
	@mkdir -p $(BUILD)/check/results/$*
	@runtest --tool eartrace --srcdir testsuite --directory $* --outdir $(abspath $(BUILD))/check/results/$* \
	    BUILD=$(abspath $(BUILD)) GCC=$(GCC) $(TESTS) </dev/null >$(BUILD)/check/results/$*/output 2>&1 || \
	    grep -qE '^(FAIL|ERROR|UNRESOLVED):' $(BUILD)/check/results/$*/eartrace.sum || \
	    echo 'ERROR: runtest failed in $*' >>$(BUILD)/check/results/$*/eartrace.sum
	@sed '1,/^Using testsuite.config/d; /=== eartrace Summary/,$$d; /^$$/d' $(BUILD)/check/results/$*/output
