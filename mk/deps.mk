# SPDX-License-Identifier: GPL-3.0-or-later
# `make deps GOAL...`. The other makefiles ask the compiler questions while they are read, so the
# remaining goals go to a second make that starts once the packages are there.
LATER_GOALS := $(filter-out deps,$(MAKECMDGOALS))
BUILD_GOALS := all plugin viewer demo install install-plugin uninstall dist clean

PACKAGE_SETS := build $(if $(filter deb,$(LATER_GOALS)),deb) $(if $(AARCH64),aarch64) \
    $(if $(filter-out $(BUILD_GOALS) deb,$(or $(LATER_GOALS),check)),tests)

.PHONY: deps after-deps $(LATER_GOALS)
deps:
	@GCC='$(GCC)' scripts/deps.sh $(PACKAGE_SETS)

after-deps: deps
	@$(MAKE) $(LATER_GOALS)

$(LATER_GOALS): after-deps
	@:
