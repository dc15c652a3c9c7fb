# SPDX-License-Identifier: GPL-3.0-or-later
# `make check-aarch64` runs the tests of the plugin, the runtime and the exact engine under
# qemu-user, with this machine's viewer. TESTS chooses drivers, as for `make check`.
AARCH64_GCC ?= aarch64-linux-gnu-gcc
AARCH64_BUILD := $(BUILD)/aarch64

.PHONY: aarch64 check-aarch64
aarch64:
	@$(MAKE) GCC=$(AARCH64_GCC) BUILD=$(AARCH64_BUILD)
	@mkdir -p $(AARCH64_BUILD)/check
	@ln -sfn ../bin $(AARCH64_BUILD)/bin
	@ln -sf ../../check/list-samples $(AARCH64_BUILD)/check/

check-aarch64: aarch64 $(BUILD)/bin/earview $(BUILD)/bin/earview-tui $(BUILD)/check/list-samples
	@$(MAKE) GCC=$(AARCH64_GCC) BUILD=$(AARCH64_BUILD) SUITE_NAMES='plugin runtime exact' check
