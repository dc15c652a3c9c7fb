# SPDX-License-Identifier: GPL-3.0-or-later
# `make lint LINT_PATHS=viewer` checks only the given folders or files.
LINT_PATHS ?= $(wildcard plugin runtime viewer examples testsuite scripts .ci)
lint_files = $(sort $(shell find $(LINT_PATHS) -type f \( $(1) \)))
LINT_SOURCES := $(call lint_files,-name '*.c' -o -name '*.cc')
LINT_HEADERS := $(call lint_files,-name '*.h')
LINT_SCRIPTS := $(call lint_files,-name '*.sh' -o -path .ci/run)
TIDY_GOALS := $(LINT_SOURCES:%=tidy/%)

.PHONY: lint lint-format lint-shell $(TIDY_GOALS)
lint:
	@$(MAKE) --keep-going --output-sync $(if $(filter -j%,$(MAKEFLAGS)),,-j$$(nproc)) \
	    lint-format lint-shell $(TIDY_GOALS)

lint-format:
	@$(if $(LINT_SOURCES)$(LINT_HEADERS), \
	    clang-format --dry-run --Werror $(LINT_SOURCES) $(LINT_HEADERS))

lint-shell:
	@$(if $(LINT_SCRIPTS),shellcheck --external-sources --source-path=SCRIPTDIR $(LINT_SCRIPTS))

tidy/%.c: TIDY_FLAGS = $(EAR_CFLAGS) -fopenmp -Wno-unknown-pragmas
tidy/%.cc: TIDY_FLAGS = $(WARNINGS) -fopenmp -Wno-unknown-pragmas
tidy/plugin/%.cc: TIDY_FLAGS = $(WARNINGS) $(PLUGIN_FLAGS)

# Without carets, clang does not count aloud the warnings that it hid in system headers.
$(TIDY_GOALS): tidy/%:
	@clang-tidy --quiet $* -- $(EAR_CPPFLAGS) $(TIDY_FLAGS) -fno-caret-diagnostics
