# SPDX-License-Identifier: GPL-3.0-or-later
# Each part keeps its own rules in a build.mk. Everything that is built lands under $(BUILD), laid
# out as an install is: bin/, lib/, include/ and share/. doc/installing.md lists the targets.
VERSION := 0.1.0
include mk/compilers.mk
BUILD ?= build$(IS_CROSS:%=/%)
MAKEFLAGS += --no-print-directory
comma := ,

ifneq ($(filter deps,$(MAKECMDGOALS)),)
include mk/deps.mk
else

CFLAGS ?= -O2 -g
CXXFLAGS ?= -O2 -g
WARNINGS := -Wall -Wextra -Wconversion $(if $(WERROR),-Werror)
EAR_CPPFLAGS := -I. -D_GNU_SOURCE -DEAR_VERSION='"$(VERSION)"' -DEAR_GCC='"$(GCC)"'
EAR_CFLAGS := -std=c11 $(WARNINGS)

# `plugin` is all that recording needs, and `viewer` all that reading a trace does.
.PHONY: all plugin viewer clean
.DELETE_ON_ERROR:
all: plugin

include mk/libraries.mk

# PART_FLAGS is set per target by each part.
define COMPILE_C
@mkdir -p $(@D)
$(CC) $(EAR_CPPFLAGS) $(CPPFLAGS) $(EAR_CFLAGS) $(CFLAGS) $(PART_FLAGS) -MMD -MP -c $< -o $@
endef
$(BUILD)/obj/%.o: %.c | need-zstd
	$(COMPILE_C)

# $(call link,FLAGS)
define link
@mkdir -p $(@D)
$(CC) $(CFLAGS) $(LDFLAGS) $(filter %.o,$^) $(1) -o $@
endef

objects = $(sort $(patsubst %,$(BUILD)/obj/%.o,$(basename $(1))))

include include/build.mk plugin/build.mk runtime/build.mk
# A cross build has no viewer. Any machine's viewer reads its traces.
ifeq ($(IS_CROSS),)
all: viewer
include viewer/build.mk $(wildcard examples/*/build.mk) packaging/build.mk
include $(wildcard testsuite/*/build.mk) mk/lint.mk
endif
include testsuite/build.mk mk/install.mk

clean:
	rm -rf $(BUILD)

-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)

endif
