# SPDX-License-Identifier: GPL-3.0-or-later
# `make deps GOAL...`. The other makefiles ask the compiler and pkg-config questions while they are
# read, so the remaining goals go to a second make that starts once the packages are there.
LATER_GOALS := $(filter-out deps,$(MAKECMDGOALS))

BUILD_ONLY := $(if $(LATER_GOALS),$(if $(filter-out all demo install,$(LATER_GOALS)),,1))

.PHONY: deps after-deps $(LATER_GOALS)
deps:
	@GCC='$(GCC)' BUILD_ONLY=$(BUILD_ONLY) AARCH64='$(AARCH64)' scripts/deps.sh

after-deps: deps
	@$(MAKE) $(LATER_GOALS)

$(LATER_GOALS): after-deps
	@:
