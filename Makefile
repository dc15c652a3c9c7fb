# SPDX-License-Identifier: GPL-3.0-or-later
# Each part keeps its own rules in a build.mk. Everything that is built lands under $(BUILD), laid
# out as an install is: bin/, lib/ and include/.
VERSION := 0.1.0
GCC ?= gcc
include mk/machine.mk
BUILD ?= build$(IS_CROSS:%=/%)
MAKEFLAGS += --no-print-directory

ifneq ($(filter deps,$(MAKECMDGOALS)),)
include mk/deps.mk
else

CFLAGS ?= -O2 -g
CXXFLAGS ?= -O2 -g
WARNINGS := -Wall -Wextra -Wconversion $(if $(WERROR),-Werror)
EAR_CPPFLAGS := -I. -D_GNU_SOURCE -DEAR_VERSION='"$(VERSION)"' -DEAR_GCC='"$(GCC)"'
EAR_CFLAGS := -std=c11 $(WARNINGS)

.PHONY: all clean
.DELETE_ON_ERROR:
all:

# PART_FLAGS is set per target by each part.
define COMPILE_C
@mkdir -p $(@D)
$(CC) $(EAR_CPPFLAGS) $(CPPFLAGS) $(EAR_CFLAGS) $(CFLAGS) $(PART_FLAGS) -MMD -MP -c $< -o $@
endef
$(BUILD)/obj/%.o: %.c
	$(COMPILE_C)

objects = $(patsubst %,$(BUILD)/obj/%.o,$(basename $(1)))

include include/build.mk plugin/build.mk runtime/build.mk
# A cross build is only the plugin and the runtime. Any machine's viewer reads its traces.
ifeq ($(IS_CROSS),)
include viewer/build.mk $(wildcard examples/*/build.mk)
include $(wildcard testsuite/*/build.mk) testsuite/build.mk
include mk/install.mk mk/lint.mk
else
override CC := $(GCC)
include testsuite/build.mk
endif

clean:
	rm -rf $(BUILD)

-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)

endif
