# SPDX-License-Identifier: GPL-3.0-or-later
# `make lint LINT_PATHS=viewer` checks only the given folders or files.
LINT_PATHS ?= $(wildcard plugin runtime viewer examples testsuite scripts packaging .ci)
lint_files = $(sort $(shell find $(LINT_PATHS) -type f \( $(1) \)))
LINT_SOURCES := $(call lint_files,-name '*.c' -o -name '*.cc')
LINT_HEADERS := $(call lint_files,-name '*.h')
LINT_SCRIPTS := $(call lint_files,-name '*.sh' -o -name '*.bash' -o -path .ci/run)
AARCH64_HEADERS := $(wildcard \
    $(shell $(AARCH64_GCC) -print-file-name=plugin 2>/dev/null)/include/gcc-plugin.h)
AARCH64_SOURCES := plugin/aarch64/% runtime/aarch64/% testsuite/eartrace.aarch64/%
TIDY_GOALS := $(addprefix tidy/, \
    $(filter-out $(if $(AARCH64_HEADERS),,$(AARCH64_SOURCES)),$(LINT_SOURCES)))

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
tidy/testsuite/eartrace.languages/%.cc: TIDY_FLAGS = $(WARNINGS) -fopenmp -Wno-unknown-pragmas \
    -Wno-sign-conversion -std=c++20 -isystem /usr/include/eigen3
tidy/plugin/%.cc: TIDY_FLAGS = $(WARNINGS) $(PLUGIN_FLAGS)
tidy/plugin/aarch64/%.cc: TIDY_FLAGS = $(WARNINGS) -isystem $(dir $(AARCH64_HEADERS)) $(PLUGIN_FLAGS)
tidy/runtime/aarch64/%.c tidy/testsuite/eartrace.aarch64/%.c: TIDY_FLAGS = $(EAR_CFLAGS) \
    --target=aarch64-linux-gnu -Wno-unknown-pragmas

# Without carets, clang does not count aloud the warnings that it hid in system headers.
$(TIDY_GOALS): tidy/%:
	@clang-tidy --quiet $* -- $(EAR_CPPFLAGS) $(TIDY_FLAGS) -fno-caret-diagnostics
