# SPDX-License-Identifier: GPL-3.0-or-later
# `make deps GOAL...`. The other makefiles ask the compiler and pkg-config questions while they are
# read, so the remaining goals go to a second make that starts once the packages are there.
LATER_GOALS := $(filter-out deps,$(MAKECMDGOALS))

.PHONY: deps after-deps $(LATER_GOALS)
deps:
	@GCC='$(GCC)' scripts/deps.sh

after-deps: deps
	@$(MAKE) $(LATER_GOALS)

$(LATER_GOALS): after-deps
	@:
