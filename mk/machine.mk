# SPDX-License-Identifier: GPL-3.0-or-later
# The processor that $(GCC) compiles for. plugin/ and runtime/ have a folder for each.
MACHINES := x86_64 aarch64
machine_of = $(firstword $(subst -, ,$(shell $(1) -dumpmachine 2>/dev/null)))
HOST_MACHINE := $(call machine_of,$(CXX))
MACHINE := $(or $(call machine_of,$(GCC)),$(HOST_MACHINE))
IS_CROSS := $(filter-out $(HOST_MACHINE),$(MACHINE))

# The given files, less those of other machines.
for_machine = $(filter-out $(foreach other,$(filter-out $(MACHINE),$(MACHINES)), \
    plugin/$(other)/% runtime/$(other)/%),$(1))
